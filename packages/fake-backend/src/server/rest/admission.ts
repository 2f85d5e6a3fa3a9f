import { jsonEquals } from "#core"
import { SYSTEM_PRIORITIES } from "../kinds/priorityClass.ts"
import { child, items, metaOf, text, texts, type Tree } from "../tree.ts"
import { isUnqualifiedFinalizer } from "../validation/metadata.ts"
import { badRequest, forbidden, notFound } from "./ApiError.ts"
import type { Call } from "./Call.ts"

const IMMORTAL_NAMESPACES = ["default", "kube-system", "kube-public"]

/** Nothing is written in a namespace that is absent, and nothing created in one that is ending. */
export function admitToNamespace(call: Call, name: string, creating: boolean): void {
  const { server, resource, namespace } = call
  if (!resource.namespaced) return
  const found = server.store.get("Namespace", "", namespace)
  if (!found) throw notFound({ group: "", plural: "namespaces" }, namespace)
  if (!creating || child(found, "status")["phase"] !== "Terminating") return
  const message = `namespace ${namespace} is being terminated`
  const why = `unable to create new content in namespace ${namespace} because it is being terminated`
  throw forbidden(resource, name, why, {
    causes: [{ reason: "NamespaceTerminating", message, field: "metadata.namespace" }],
  })
}

export function admitDeletion({ resource }: Call, name: string): void {
  if (resource.groupKind === "Namespace" && IMMORTAL_NAMESPACES.includes(name)) {
    throw forbidden(resource, name, "this namespace may not be deleted")
  }
  if (resource.kind === "PriorityClass" && !resource.custom && SYSTEM_PRIORITIES.includes(name)) {
    throw forbidden(resource, name, "this is a system priority class and cannot be deleted")
  }
}

/** Makes the object's namespace that of the URL, and refuses one that names another object. */
export function matchUrl({ resource, namespace, name }: Call, object: Tree): void {
  const metadata = metaOf(object)
  if (!resource.namespaced) delete metadata["namespace"]
  else if (!metadata["namespace"]) metadata["namespace"] = namespace
  else if (metadata["namespace"] !== namespace) {
    throw badRequest(
      "the namespace of the provided object does not match the namespace sent on the request",
    )
  }
  const given = text(metadata, "name")
  if (name && given !== name) {
    throw badRequest(
      `the name of the object (${given}) does not match the name on the URL (${name})`,
    )
  }
}

export function dropDuplicateOwners({ warnings }: Call, object: Tree): void {
  const owners = items(metaOf(object), "ownerReferences")
  if (owners.length < 2) return
  const repeated = owners.filter((owner, at) => owners.findIndex((o) => jsonEquals(o, owner)) < at)
  if (repeated.length === 0) return
  metaOf(object)["ownerReferences"] = owners.filter((owner) => !repeated.includes(owner))
  const uids = repeated.map((owner) => text(owner, "uid")).join(", ")
  warnings.push(
    `.metadata.ownerReferences contains duplicate entries; API server dedups owner references in 1.20+, and may reject such requests as early as 1.24; please fix your requests; duplicate UID(s) observed: ${uids}`,
  )
}

export function warnOfFinalizers({ warnings }: Call, object: Tree, old: Tree | undefined): void {
  const known = old ? texts(metaOf(old), "finalizers") : []
  for (const name of texts(metaOf(object), "finalizers").filter(isUnqualifiedFinalizer)) {
    if (known.includes(name)) continue
    const advice = name.includes(".") ? " including a path (/)" : ""
    warnings.push(
      `metadata.finalizers: "${name}": prefer a domain-qualified finalizer name${advice} to avoid accidental conflicts with other finalizer writers`,
    )
  }
}
