// URLs as Go reads them. The URL class repairs what Go refuses, and drops a default port.
import { utf8Bytes } from "#core"

export interface GoUrl {
  readonly scheme: string
  readonly user: string | undefined
  /** The host includes the port. */
  readonly host: string
  /** The path is percent-encoded. */
  readonly path: string
  readonly query: string
  readonly fragment: string
}

const BAD_ESCAPE = /%(?![\da-f]{2}).{0,2}/i
const UNESCAPED = /[^\w\-.~!$&'()*+,;=:@[\]/%]/gu

function hostProblem(host: string): string | undefined {
  if (host.startsWith("[") && !host.includes("]")) return "missing ']' in host"
  const port = host.startsWith("[")
    ? host.slice(host.lastIndexOf("]") + 1)
    : /:[^:]*$/.exec(host)?.[0]
  if (port && !/^:\d*$/.test(port)) return `invalid port "${port}" after host`
  const escape = /%(?!25|[89a-f][\da-f]).{0,2}/i.exec(host)?.[0]
  if (escape) return `invalid URL escape "${escape}"`
  const odd = /[ #\\^`{|}]/.exec(host)?.[0]
  return odd && `invalid character ${JSON.stringify(odd)} in host name`
}

function splitAt(text: string, mark: string): readonly [string, string] {
  const at = text.indexOf(mark)
  return at < 0 ? [text, ""] : [text.slice(0, at), text.slice(at + 1)]
}

function read(text: string, isRequest: boolean): GoUrl | string {
  if (Array.from(text).some((one) => one < " " || one === "\x7F")) {
    return "net/url: invalid control character in URL"
  }
  if (text === "" && isRequest) return "empty url"
  if (text.startsWith(":")) return "missing protocol scheme"
  const [whole, fragment] = isRequest ? [text, ""] : splitAt(text, "#")
  const scheme = /^([a-z][a-z\d+.-]*):/i.exec(whole)?.[1]?.toLowerCase() ?? ""
  const [rest, query] = splitAt(whole.slice(scheme ? scheme.length + 1 : 0), "?")
  const url = { scheme, user: undefined, host: "", path: "", query, fragment }
  if (!rest.startsWith("/") && scheme) return url
  if (!rest.startsWith("/") && isRequest && rest !== "*") return "invalid URI for request"
  if (/^[^/]*:/.test(rest)) return "first path segment in URL cannot contain colon"
  const hasHost = scheme !== "" || (!isRequest && !rest.startsWith("///"))
  const [, user, host = "", path = rest] =
    (hasHost && /^\/\/(?:([^/]*)@)?([^/]*)(.*)$/s.exec(rest)) || []
  if (user && /[^\w\-.:~!$&'()*+,;=%@]/.test(user)) return "net/url: invalid userinfo"
  const escape = BAD_ESCAPE.exec(`${user ?? ""}/${path}/${fragment}`)?.[0]
  const problem = hostProblem(host) ?? (escape && `invalid URL escape "${escape}"`)
  const escaped = (one: string): string =>
    Array.from(utf8Bytes(one), (byte) => `%${byte.toString(16).toUpperCase()}`).join("")
  return problem ?? { ...url, user, host, path: path.replace(UNESCAPED, escaped) }
}

function parse(text: string, isRequest: boolean): GoUrl | string {
  const result = read(text, isRequest)
  return typeof result === "string" ? `parse ${JSON.stringify(text)}: ${result}` : result
}

/** Returns the parts of a URL, or Go's error message. */
export const parseGoUrl = (text: string): GoUrl | string => parse(text, false)

/** Returns Go's error message unless the text is an absolute URL or an absolute path. */
export function requestUriProblem(text: string): string | undefined {
  const result = parse(text, true)
  return typeof result === "string" ? result : undefined
}
