import { BlockList, isIP } from "node:net"
import type { Environment } from "./ClusterConfig.ts"
import type { Entry } from "./Entry.ts"

const PROXY_SCHEMES = new Set(["http:", "https:", "socks5:", "socks5h:"])

/** Without the brackets of an IPv6 address. */
export const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$/g, "")

export const portOf = (url: URL): number =>
  Number(url.port) || (url.protocol === "https:" ? 443 : url.protocol === "http:" ? 80 : 1080)

function isInRange(host: string, range: string): boolean {
  const [address = "", bits] = range.split("/")
  const version = isIP(address)
  if (version === 0 || isIP(host) !== version) return false
  const [family, width] = version === 4 ? (["ipv4", 32] as const) : (["ipv6", 128] as const)
  const prefix = Number(bits ?? width)
  if (!Number.isInteger(prefix) || prefix < 0 || prefix > width) return false
  const list = new BlockList()
  list.addSubnet(address, prefix, family)
  return list.check(host, family)
}

/** One item of NO_PROXY, as Go reads it: `*`, an address or range, or a domain and maybe a port. */
function exempts(pattern: string, server: URL): boolean {
  const host = hostOf(server)
  if (pattern === "*" || isInRange(host, pattern)) return true
  const [, name = "", port] = /^\[?(.*?)\]?(?::(\d+))?$/.exec(pattern.replace(/^\*\./, ".")) ?? []
  if (name === "" || (port !== undefined && Number(port) !== portOf(server))) return false
  return name.startsWith(".") ? host.endsWith(name) : host === name || host.endsWith(`.${name}`)
}

function proxyFromEnvironment(server: URL, { variables }: Environment): string | undefined {
  const variable = (name: string) => variables[name] || variables[name.toLowerCase()]
  const exemptions = ["localhost", "127.0.0.0/8", "::1", ...(variable("NO_PROXY") ?? "").split(",")]
  const proxy = variable(server.protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY")
  if (!proxy || exemptions.some((item) => exempts(item.trim().toLowerCase(), server))) {
    return undefined
  }
  return proxy.includes("://") ? proxy : `http://${proxy}`
}

export function chooseProxy(
  cluster: Entry,
  server: URL,
  environment: Environment,
): URL | undefined {
  const configured = cluster.text("proxy-url")
  const text = configured ?? proxyFromEnvironment(server, environment)
  if (text === undefined) return undefined
  const proxy = URL.canParse(text) ? new URL(text) : undefined
  if (proxy && PROXY_SCHEMES.has(proxy.protocol)) return proxy
  const source = configured ? "proxy-url" : "the proxy named in the environment"
  throw cluster.error(`${source} must be an http, https or socks5 URL`)
}
