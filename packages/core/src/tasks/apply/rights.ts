import { policyOf } from "../../model/apply/policy.ts"
import { stringAt } from "../../model/object/json.ts"
import { removesItself } from "../../model/object/kinds.ts"
import type { KubeObject } from "../../model/object/KubeObject.ts"
import { groupKindOf, groupOf, refOf } from "../../model/object/ref.ts"
import type { ApplyOptions } from "../../model/task/options.ts"
import type { Needs } from "../shared/Needs.ts"

export function applyRights(
  objects: ReadonlyArray<KubeObject>,
  options: ApplyOptions,
  needs: Needs,
): void {
  needs.onRecord("get", "create", "patch")
  // Where OwnerReferencesPermissionEnforcement is on, changing owner references takes `delete`.
  if (needs.set?.owner) needs.onRecord("delete")
  needs.toRead(objects)
  for (const object of objects) {
    // An apply is a patch, which creates under the object's name. Adopting is a patch too.
    needs.onObject(object, "create", "patch")
    const { recreate, keep, createOnly } = policyOf(object, options)
    if (recreate && !keep && !createOnly) {
      needs.onObject(object, "delete")
      // The dry run that comes before the delete is a POST, which has no name.
      needs.onKind(object, "create")
      needs.toSpareDependents(object)
    }
    if (!keep || wasUnkept(object, needs)) needs.ifOwned(object, "delete")
    if (object.metadata.ownerReferences?.length && !createOnly) needs.onObject(object, "delete")
    rightsToParameters(object, needs)
    if (groupOf(object.apiVersion) === "rbac.authorization.k8s.io") rightsToGrant(object, needs)
    if (needs.set && needs.options.watchCache) needs.onKind(object, "list", "watch")
    if (!needs.waits(options)) continue
    needs.toAwait(object, options)
    // Polling could miss how such a Job ends.
    if (removesItself(object)) needs.onKind(object, "list", "watch")
  }
}

/** An object that an earlier plan did not keep has a reference to the owner, which has to go. */
const wasUnkept = (object: KubeObject, { set, members }: Needs): boolean =>
  set?.owner !== undefined &&
  members.some(
    ({ object: it, isKept }) =>
      !isKept &&
      it.metadata.name === object.metadata.name &&
      groupKindOf(it) === groupKindOf(object),
  )

const ADMISSION_POLICY = /^(Validating|Mutating)AdmissionPolicy\.admissionregistration\.k8s\.io$/

/** Whoever writes an admission policy must be able to read all that could be its parameters. */
function rightsToParameters(object: KubeObject, needs: Needs): void {
  if (!ADMISSION_POLICY.test(groupKindOf(object))) return
  const apiVersion = stringAt(object, "spec", "paramKind", "apiVersion")
  const kind = stringAt(object, "spec", "paramKind", "kind")
  if (apiVersion && kind) needs.all.push({ apiVersion, kind, isGlobal: true, verbs: ["get"] })
}

/** The server lets nobody hand out rights that they lack, unless they may escalate or bind. */
function rightsToGrant(object: KubeObject, needs: Needs): void {
  const { apiVersion, kind, metadata } = object
  if (kind === "Role" || kind === "ClusterRole") {
    needs.all.push({ ...refOf(object), name: needs.narrowly(metadata.name), verbs: ["escalate"] })
    return
  }
  const roleKind = stringAt(object, "roleRef", "kind")
  const roleName = stringAt(object, "roleRef", "name") ?? ""
  if (roleKind !== "Role" && roleKind !== "ClusterRole") return
  const isOurs = needs.members.some(
    ({ object: it }) => it.kind === roleKind && it.metadata.name === roleName,
  )
  needs.all.push({
    apiVersion,
    kind: roleKind,
    namespace: metadata.namespace,
    name: isOurs ? needs.narrowly(roleName) : roleName,
    isLocal: kind === "RoleBinding",
    verbs: ["bind"],
  })
}
