// Which writes a webhook or a policy is about.
import type { Call, Resource } from "../rest/Call.ts"
import { selects } from "../store/selectors.ts"
import { child, isEmpty, items, metaOf, specOf, text, texts, type Tree } from "../tree.ts"
import { type Attributes, nameOf } from "./Attributes.ts"

export const REGISTRATION = "admissionregistration.k8s.io"

export const labelsOf = (object: Tree): Tree => child(metaOf(object), "labels")

export const sortedByName = (objects: Array<Tree>): Array<Tree> =>
  objects.sort((a, b) => (text(metaOf(a), "name") < text(metaOf(b), "name") ? -1 : 1))

function ruleMatches(rule: Tree, attributes: Attributes, resource: Resource): boolean {
  const lists = (key: string, value: string): boolean =>
    texts(rule, key).some((one) => one === "*" || one === value)
  const isTarget = (entry: string): boolean => {
    const [plural, subresource = ""] = entry.split("/")
    return (
      (plural === "*" || plural === resource.plural) &&
      (subresource === "*" || subresource === attributes.call.subresource)
    )
  }
  const names = texts(rule, "resourceNames")
  return (
    rule["scope"] !== (resource.namespaced ? "Cluster" : "Namespaced") &&
    lists("operations", attributes.operation) &&
    lists("apiGroups", resource.group) &&
    lists("apiVersions", resource.version) &&
    texts(rule, "resources").some(isTarget) &&
    (names.length === 0 || names.includes(nameOf(attributes)))
  )
}

function otherVersions({ server, resource }: Call): ReadonlyArray<Resource> {
  const { group, plural, custom } = resource
  const crd = server.store.get(
    "CustomResourceDefinition.apiextensions.k8s.io",
    "",
    `${plural}.${group}`,
  )
  const apiVersions = custom
    ? items(crd && specOf(crd), "versions").map((one) => `${group}/${text(one, "name")}`)
    : server.catalogue.groupVersions.map(({ apiVersion }) => apiVersion)
  return apiVersions
    .filter((one) => one !== resource.apiVersion && one.startsWith(`${group}/`))
    .flatMap((one) => server.findResource(one, plural) ?? [])
}

/** The version in which the rules want to see the write, if they match it. */
export function matchRules(
  attributes: Attributes,
  rules: ReadonlyArray<Tree>,
  matchPolicy: unknown,
): Resource | undefined {
  const { call } = attributes
  if (rules.some((rule) => ruleMatches(rule, attributes, call.resource))) return call.resource
  if (matchPolicy === "Exact" || rules.length === 0) return undefined
  const others = otherVersions(call)
  return rules.flatMap((rule) => others.filter((one) => ruleMatches(rule, attributes, one)))[0]
}

/**
 * Returns whether both the holder's `namespaceSelector` and its `objectSelector` match the write.
 */
export function matchSelectors({ call, object, old }: Attributes, holder: Tree): boolean {
  const { server, resource, namespace, subresource } = call
  const [ofNamespace, ofObject] = [
    child(holder, "namespaceSelector"),
    child(holder, "objectSelector"),
  ]
  const around =
    resource.groupKind === "Namespace"
      ? ((subresource ? old : object) ?? old)
      : server.store.get("Namespace", "", namespace)
  if (around && !selects(ofNamespace, labelsOf(around))) return false
  return isEmpty(ofObject) || [object, old].some((one) => one && selects(ofObject, labelsOf(one)))
}
