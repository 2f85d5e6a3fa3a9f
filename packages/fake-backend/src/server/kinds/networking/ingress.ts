import type { KindRules } from "../../rest/Call.ts"
import { child, ensure, items, metaOf, optional, specOf, text, type Tree } from "../../tree.ts"
import { notAnAddress } from "../../validation/addresses.ts"
import type { Field } from "../../validation/Field.ts"
import {
  dns1035Label,
  dnsLabel,
  dnsSubdomain,
  domainPrefixedPath,
  type NameRule,
  pathSegment,
  portName,
} from "../../validation/names.ts"
import { checking, fill, newestDefault, specChanged } from "../common.ts"
import { validateLoadBalancerIngress } from "../service/validate.ts"

const CLASS_ANNOTATION = "kubernetes.io/ingress.class"

/** A wildcard counts towards the length, so a letter takes its place. */
const hostName: NameRule = (host) => dnsSubdomain(host.replace(/^\*\./, "a."))

function validateReference(reference: Field): void {
  reference.given("apiGroup")?.check(dnsSubdomain)
  for (const key of ["kind", "name"]) reference.at(key).requiredAs(pathSegment)
}

function validateBackend(backend: Field): void {
  const [service, blank] = [backend.given("service"), backend.holding("")]
  if (!service === !backend.has("resource"))
    return blank.invalid("exactly one of resource and service is required")
  if (!service) return validateReference(backend.at("resource"))
  service.at("name").requiredAs(dns1035Label)
  const [name, number] = [service.at("port").given("name"), service.at("port").given("number")]
  if (name && number) blank.invalid("cannot set both port name & port number")
  else if (name) name.check(portName)
  else if (number) number.between(1, 65_535)
  else backend.required("port name or number is required")
}

function validateRoute(route: Field): void {
  const [type, path] = [route.at("pathType"), route.at("path")]
  if (!type.isSet) return type.required("pathType must be specified")
  type.oneOf(["Exact", "ImplementationSpecific", "Prefix"])
  const isLiteral = type.value === "Exact" || type.value === "Prefix"
  if (
    (isLiteral || (type.value === "ImplementationSpecific" && path.text)) &&
    !path.text.startsWith("/")
  )
    path.invalid("must be an absolute path")
  const [oddity] = (isLiteral && /\/\/|\/\.\.?(\/|$)|%2[fF]/.exec(path.text)) || []
  if (oddity) path.invalid(`must not contain '${oddity}'`)
  validateBackend(route.at("backend"))
}

function validateIngress(ingress: Field, old: Tree | undefined): void {
  const spec = ingress.at("spec")
  if (spec.has("defaultBackend")) validateBackend(spec.at("defaultBackend"))
  else if (!spec.has("rules"))
    spec.holding(null).invalid("either `defaultBackend` or `rules` must be specified")
  for (const rule of spec.items("rules")) {
    rule.given("host")?.check((host) => [...notAnAddress(host), ...hostName(host)])
    rule.given("http")?.require("paths")
    rule.at("http").items("paths").forEach(validateRoute)
  }
  const hadOddSecret = items(old && specOf(old), "tls").some(
    (tls) => tls["secretName"] && dnsSubdomain(text(tls, "secretName"))[0],
  )
  for (const tls of spec.items("tls")) {
    for (const host of tls.items("hosts")) host.check(hostName)
    if (!hadOddSecret) tls.given("secretName")?.check(dnsSubdomain)
  }
  const named = spec.given("ingressClassName")
  named?.check(dnsSubdomain)
  const annotated = ingress.at("metadata").at("annotations").get(CLASS_ANNOTATION)
  if (!old && named && (annotated ?? named.value) !== named.value)
    ingress
      .at("annotations")
      .at(CLASS_ANNOTATION)
      .holding(annotated)
      .invalid("must match `ingressClassName` when both are specified")
}

export const ingressRules: KindRules = {
  admit: (ingress, old, { server }) => {
    if (old || child(metaOf(ingress), "annotations")[CLASS_ANNOTATION] !== undefined) return
    const classes = server.store.list("IngressClass.networking.k8s.io")
    const name = newestDefault(classes, "ingressclass.kubernetes.io/is-default-class")
    if (name) fill(ensure(ingress, "spec"), { ingressClassName: name })
  },
  validate: checking(validateIngress),
  validateStatus: checking((ingress) =>
    ingress.at("status").at("loadBalancer").items("ingress").forEach(validateLoadBalancerIngress),
  ),
  isNewGeneration: specChanged,
}

function validateParameters(parameters: Field): void {
  validateReference(parameters)
  const [scope, namespace] = [parameters.at("scope"), parameters.at("namespace")]
  scope.oneOf(["Cluster", "Namespace"])
  if (scope.value === "Cluster")
    parameters.forbid(["namespace"], "`parameters.scope` is set to 'Cluster'")
  if (scope.value !== "Namespace") return
  if (namespace.isSet) namespace.check(dnsLabel)
  else namespace.required("`parameters.scope` is set to 'Namespace'")
}

export const ingressClassRules: KindRules = {
  defaults: (object) => fill(optional(specOf(object), "parameters"), { scope: "Cluster" }),
  validate: checking((object, old) => {
    const spec = object.at("spec")
    spec.at("controller").maxLength(250)
    spec.at("controller").requiredAs(domainPrefixedPath)
    if (spec.has("parameters")) validateParameters(spec.at("parameters"))
    if (old) spec.at("controller").immutable(specOf(old)["controller"])
  }),
  isNewGeneration: specChanged,
}
