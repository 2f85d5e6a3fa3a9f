import { formatSelector } from "../../server/store/selectors.ts"
import { child, int, items, optional, text, texts, type Tree } from "../../server/tree.ts"
import { abridged, formatLabels, NONE, orElse, pluck, type Rows, UNSET } from "./Printer.ts"

function balancerAddresses(status: Tree): ReadonlyArray<string> {
  const entries = items(child(status, "loadBalancer"), "ingress")
  const addresses = entries.map((entry) => text(entry, "ip") || text(entry, "hostname"))
  return [...new Set(addresses.filter(Boolean))].sort()
}

function externalAddressOf(spec: Tree, status: Tree): string {
  const given = texts(spec, "externalIPs")
  if (spec["type"] === "ExternalName") return text(spec, "externalName")
  if (spec["type"] !== "LoadBalancer") return given.join(",") || NONE
  return [...balancerAddresses(status), ...given].join(",") || "<pending>"
}

const servicePort = (port: Tree): string =>
  `${[int(port, "port"), int(port, "nodePort")].filter(Boolean).join(":")}/${text(port, "protocol")}`

function endpointsOf(subset: Tree): ReadonlyArray<string> {
  const addresses = pluck(items(subset, "addresses"), "ip")
  if (!subset["ports"]) return addresses
  const hosts = addresses.map((ip) => (ip.includes(":") ? `[${ip}]` : ip))
  return items(subset, "ports").flatMap((port) =>
    hosts.map((host) => `${host}:${int(port, "port")}`),
  )
}

export const NETWORK_ROWS: Rows = {
  services: ({ name, spec, status, age }) => [
    name,
    text(spec, "type"),
    texts(spec, "clusterIPs")[0] ?? NONE,
    externalAddressOf(spec, status),
    items(spec, "ports").map(servicePort).join(",") || NONE,
    age,
    formatLabels(child(spec, "selector")),
  ],
  endpoints: ({ object, name, age }) => [
    name,
    object["subsets"] ? abridged(items(object, "subsets").flatMap(endpointsOf)) : NONE,
    age,
  ],
  endpointslices: ({ object, name, age }) => [
    name,
    text(object, "addressType"),
    abridged(items(object, "ports").map((port) => orElse(port["port"], text(port, "name")))) ||
      UNSET,
    abridged(items(object, "endpoints").flatMap((one) => texts(one, "addresses"))) || UNSET,
    age,
  ],
  ingresses: ({ name, spec, status, age }) => {
    const rules = items(spec, "rules")
    const hosts = pluck(rules, "host").filter(Boolean)
    // As on a real server, the "+ N more" also counts the rules that have no host.
    const isCut =
      hosts.length >= 3 && pluck(rules, "host").lastIndexOf(hosts[2] ?? "") < rules.length - 1
    return [
      name,
      text(spec, "ingressClassName") || NONE,
      (hosts.slice(0, 3).join(",") || "*") + (isCut ? ` + ${rules.length - 3} more...` : ""),
      balancerAddresses(status).join(","),
      spec["tls"] ? "80, 443" : "80",
      age,
    ]
  },
  ingressclasses: ({ name, spec, age }) => {
    const parameters = optional(spec, "parameters")
    const kind = [text(parameters, "kind"), text(parameters, "apiGroup")].filter(Boolean).join(".")
    return [
      name,
      text(spec, "controller"),
      parameters ? `${kind}/${text(parameters, "name")}` : NONE,
      age,
    ]
  },
  networkpolicies: ({ name, spec, age }) => [
    name,
    formatSelector(child(spec, "podSelector")) || NONE,
    age,
  ],
  servicecidrs: ({ name, spec, age }) => [name, texts(spec, "cidrs").join(","), age],
  ipaddresses: ({ name, spec, age }) => {
    const parent = child(spec, "parentRef")
    const resource = [text(parent, "resource"), text(parent, "group")].filter(Boolean).join(".")
    const path = [resource.toLowerCase(), text(parent, "namespace"), text(parent, "name")]
    return [name, path.filter(Boolean).join("/") || NONE, age]
  },
}
