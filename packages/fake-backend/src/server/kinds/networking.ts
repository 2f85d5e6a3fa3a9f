import type { KindRules } from "../rest/Call.ts"
import { holdsEmpty } from "../shape/empties.ts"
import {
  child,
  ensure,
  int,
  isEmpty,
  items,
  metaOf,
  optional,
  specOf,
  text,
  texts,
  type Tree,
} from "../tree.ts"
import { validateSelector } from "../validation/metadata.ts"
import { dns1035Label, dnsSubdomain, isIp, pathSegment, portName } from "../validation/names.ts"
import type { Problems } from "../validation/Problems.ts"
import { differsIn, fill, newestDefault, specChanged } from "./common.ts"
import { PROTOCOLS, validatePort } from "./pod/validateContainer.ts"
import { cidr, ipAddress } from "./service/validate.ts"

function validatePolicyPort(
  problems: Problems,
  path: string,
  { protocol, port, endPort }: Tree,
): void {
  problems.oneOf(`${path}.protocol`, protocol, PROTOCOLS)
  validatePort(problems, `${path}.port`, port)
  if (endPort === undefined) return
  if (typeof port !== "number")
    problems.invalid(`${path}.endPort`, endPort, "may only be specified with a numeric `port`")
  else if (Number(endPort) < port)
    problems.invalid(`${path}.endPort`, endPort, "must be greater than or equal to `port`")
}

function validatePeer(problems: Problems, path: string, peer: Tree): void {
  for (const key of ["podSelector", "namespaceSelector"])
    validateSelector(problems, `${path}.${key}`, child(peer, key))
  const block = optional(peer, "ipBlock")
  if (block) problems.requiredAs(`${path}.ipBlock.cidr`, text(block, "cidr"), cidr)
  if (isEmpty(peer)) problems.required(path, "must specify a peer")
  else if (block && Object.keys(peer).length > 1)
    problems.forbidden(path, "may not specify both ipBlock and another peer")
}

const DIRECTIONS = { ingress: "from", egress: "to" }

export const networkPolicyRules: KindRules = {
  defaults: (policy) => {
    const spec = ensure(policy, "spec")
    fill(spec, { policyTypes: spec["egress"] ? ["Ingress", "Egress"] : ["Ingress"] })
    for (const rule of [...items(spec, "ingress"), ...items(spec, "egress")]) {
      for (const port of items(rule, "ports")) fill(port, { protocol: "TCP" })
    }
  },
  validate: (problems, policy) => {
    const spec = specOf(policy)
    validateSelector(problems, "spec.podSelector", child(spec, "podSelector"))
    for (const [direction, peers] of Object.entries(DIRECTIONS)) {
      items(spec, direction).forEach((rule, place) => {
        const at = `spec.${direction}[${place}]`
        items(rule, "ports").forEach((port, index) =>
          validatePolicyPort(problems, `${at}.ports[${index}]`, port),
        )
        items(rule, peers).forEach((peer, index) =>
          validatePeer(problems, `${at}.${peers}[${index}]`, peer),
        )
      })
    }
    const types = texts(spec, "policyTypes")
    if (types.length > 2)
      return problems.invalid(
        "spec.policyTypes",
        types,
        "may not specify more than two policyTypes",
      )
    types.forEach((type, index) =>
      problems.oneOf(`spec.policyTypes[${index}]`, type, ["Ingress", "Egress"]),
    )
  },
  isNewGeneration: (policy, old) => specChanged(policy, old) || holdsEmpty(policy["spec"]),
}

function validateBackend(problems: Problems, path: string, backend: Tree): void {
  const service = optional(backend, "service")
  if (!service === !backend["resource"])
    return problems.invalid(path, "", "exactly one of resource and service is required")
  if (!service) return
  problems.requiredAs(`${path}.service.name`, text(service, "name"), dns1035Label)
  const [name, number] = [
    text(child(service, "port"), "name"),
    int(child(service, "port"), "number"),
  ]
  if (name && number) problems.invalid(path, "", "cannot set both port name & port number")
  else if (name) problems.check(`${path}.service.port.name`, name, portName)
  else if (number) validatePort(problems, `${path}.service.port.number`, number)
  else problems.required(path, "port name or number is required")
}

function validateIngressRule(problems: Problems, path: string, rule: Tree): void {
  const host = text(rule, "host")
  if (isIp(host)) problems.invalid(`${path}.host`, host, "must be a DNS name, not an IP address")
  if (host) problems.check(`${path}.host`, host.replace(/^\*\./, ""), dnsSubdomain)
  const routes = items(child(rule, "http"), "paths")
  if (rule["http"] && routes.length === 0) problems.required(`${path}.http.paths`)
  routes.forEach((route, index) => {
    const [at, { pathType }, prefix] = [`${path}.http.paths[${index}]`, route, text(route, "path")]
    if (pathType === null) return problems.required(`${at}.pathType`, "pathType must be specified")
    problems.oneOf(`${at}.pathType`, pathType, ["Exact", "ImplementationSpecific", "Prefix"])
    const isChecked =
      pathType === "Exact" ||
      pathType === "Prefix" ||
      (pathType === "ImplementationSpecific" && prefix)
    if (isChecked && !prefix.startsWith("/"))
      problems.invalid(`${at}.path`, prefix, "must be an absolute path")
    validateBackend(problems, `${at}.backend`, child(route, "backend"))
  })
}

export const ingressRules: KindRules = {
  admit: (ingress, old, { server }) => {
    if (old || child(metaOf(ingress), "annotations")["kubernetes.io/ingress.class"] !== undefined)
      return
    const classes = server.store.list("IngressClass.networking.k8s.io")
    const name = newestDefault(classes, "ingressclass.kubernetes.io/is-default-class")
    if (name) fill(ensure(ingress, "spec"), { ingressClassName: name })
  },
  validate: (problems, ingress) => {
    const spec = specOf(ingress)
    if (spec["defaultBackend"])
      validateBackend(problems, "spec.defaultBackend", child(spec, "defaultBackend"))
    else if (!spec["rules"])
      problems.invalid("spec", null, "either `defaultBackend` or `rules` must be specified")
    items(spec, "rules").forEach((rule, index) =>
      validateIngressRule(problems, `spec.rules[${index}]`, rule),
    )
    if (spec["ingressClassName"] !== undefined)
      problems.check("spec.ingressClassName", text(spec, "ingressClassName"), dnsSubdomain)
  },
  isNewGeneration: specChanged,
}

export const ingressClassRules: KindRules = {
  defaults: (object) => fill(optional(specOf(object), "parameters"), { scope: "Cluster" }),
  validate: (problems, object, old) => {
    problems.requiredAs("spec.controller", text(specOf(object), "controller"), (name) =>
      /^[^/]+\/./.test(name) ? [] : ['must be a domain-prefixed path (such as "acme.io/foo")'],
    )
    const parameters = optional(specOf(object), "parameters")
    for (const key of parameters ? ["kind", "name"] : [])
      problems.requiredAs(`spec.parameters.${key}`, text(parameters, key), pathSegment)
    if (old)
      problems.immutable("spec.controller", specOf(object)["controller"], specOf(old)["controller"])
  },
  isNewGeneration: specChanged,
}

export const endpointsRules: KindRules = {
  defaults: (object) => {
    for (const port of items(object, "subsets").flatMap((one) => items(one, "ports")))
      fill(port, { protocol: "TCP" })
  },
  validate: (problems, object) =>
    items(object, "subsets").forEach((subset, place) => {
      const at = `subsets[${place}]`
      if (!subset["addresses"] && !subset["notReadyAddresses"])
        problems.required(at, "must specify `addresses` or `notReadyAddresses`")
      items(subset, "addresses").forEach((one, index) =>
        problems.check(`${at}.addresses[${index}].ip`, text(one, "ip"), ipAddress),
      )
      items(subset, "ports").forEach((one, index) =>
        validatePort(problems, `${at}.ports[${index}].port`, one["port"]),
      )
    }),
  createsOnUpdate: true,
}

export const endpointSliceRules: KindRules = {
  defaults: (slice) =>
    items(slice, "ports").forEach((port) => fill(port, { name: "", protocol: "TCP" })),
  validate: (problems, slice, old) => {
    problems.requiredOneOf("addressType", slice["addressType"], ["FQDN", "IPv4", "IPv6"])
    if (old) problems.immutable("addressType", slice["addressType"], old["addressType"])
  },
  isNewGeneration: (slice, old) =>
    differsIn("endpoints", "ports")(slice, old) || differsIn("labels")(metaOf(slice), metaOf(old)),
}
