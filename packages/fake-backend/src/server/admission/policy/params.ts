import { groupKindOf } from "#core"
import { acceptedNamesOf, CRD, groupKindDefinedBy } from "../../custom/definition.ts"
import type { Resource, Server } from "../../rest/Call.ts"
import { selects } from "../../store/selectors.ts"
import { child, optional, specOf, text, type Tree } from "../../tree.ts"
import { type Attributes, namespaceOf } from "../Attributes.ts"
import { labelsOf } from "../matching.ts"

/** The resource that a policy's `paramKind` names, if it is served. */
export function paramResourceOf(
  { catalogue, store, findResource }: Server,
  paramKind: Tree,
): Resource | undefined {
  const [apiVersion, kind] = [text(paramKind, "apiVersion"), text(paramKind, "kind")]
  const builtIn = catalogue.groupVersions
    .find((one) => one.apiVersion === apiVersion)
    ?.resources.find((one) => one.kind === kind && !one.name.includes("/"))
  const crd = builtIn
    ? undefined
    : store.list(CRD).find((one) => groupKindDefinedBy(one) === groupKindOf({ apiVersion, kind }))
  const plural = builtIn?.name ?? text(crd && acceptedNamesOf(crd), "plural")
  return plural ? findResource(apiVersion, plural) : undefined
}

/**
 * Returns the param objects, for each of which the policy runs once. A string is an error in the
 * binding.
 */
export function paramsFor(
  attributes: Attributes,
  resource: Resource | undefined,
  binding: Tree,
): ReadonlyArray<Tree | undefined> | string {
  const { store } = attributes.call.server
  const reference = optional(specOf(binding), "paramRef")
  if (!resource || !reference) return [undefined]
  const given = text(reference, "namespace")
  const namespace = resource.namespaced ? given || namespaceOf(attributes) : ""
  if (resource.namespaced && !namespace) {
    return "cannot use namespaced paramRef in policy binding that matches cluster-scoped resources"
  }
  if (given && !resource.namespaced)
    return "paramRef.namespace must not be provided for a cluster-scoped `paramKind`"
  const found = reference["name"]
    ? [store.get(resource.groupKind, namespace, text(reference, "name")) ?? []].flat()
    : store
        .list(resource.groupKind, namespace)
        .filter((one) => selects(child(reference, "selector"), labelsOf(one)))
  if (found.length > 0 || reference["parameterNotFoundAction"] !== "Deny")
    return found.map(resource.fromStorage)
  return "no params found for policy binding with `Deny` parameterNotFoundAction"
}
