import { cloneJson, isRecord, jsonEquals } from "#core"
import type { Attributes } from "../admission/Attributes.ts"
import { mutatingAdmission, validatingAdmission } from "../admission/chain.ts"
import { child, int, isEmpty, metaOf, putList, text, texts, type Tree } from "../tree.ts"
import { Problems } from "../validation/Problems.ts"
import { admitDeletion } from "./admission.ts"
import { badRequest, conflict, detailsOf, invalidOptions, notFound } from "./ApiError.ts"
import type { Call } from "./Call.ts"
import { isSet } from "./options.ts"
import { commit, readLive } from "./write.ts"

const POLICY_FINALIZERS = { Orphan: "orphan", Foreground: "foregroundDeletion" }

export interface DeleteOptions {
  readonly policy: string | undefined
  readonly grace: number | undefined
  readonly preconditions: Tree
  readonly dryRun: boolean
}

/** A body, when there is one, replaces the query altogether: also its `dryRun`. */
export function deleteOptionsOf({ request: { body }, query }: Call): DeleteOptions {
  const { gracePeriodSeconds, orphanDependents, propagationPolicy, dryRun } = query
  const given = body ?? {
    propagationPolicy,
    gracePeriodSeconds: gracePeriodSeconds === undefined ? undefined : Number(gracePeriodSeconds),
    orphanDependents: orphanDependents === undefined ? undefined : isSet(orphanDependents),
    dryRun: dryRun === undefined ? [] : [dryRun],
  }
  const isSound = (options: Tree): boolean =>
    Number.isInteger(options["gracePeriodSeconds"] ?? 0) && Array.isArray(options["dryRun"] ?? [])
  if (!isRecord(given) || !isSound(given))
    throw badRequest("the request has no valid DeleteOptions")
  const [policy, orphan] = [given["propagationPolicy"] ?? undefined, given["orphanDependents"]]
  const problems = new Problems()
  if (policy !== undefined && typeof orphan === "boolean") {
    const detail = "orphanDependents and deletionPropagation cannot be both set"
    problems.invalid("propagationPolicy", policy, detail)
  }
  problems.oneOf("propagationPolicy", policy, ["Foreground", "Background", "Orphan"])
  for (const mode of texts(given, "dryRun")) problems.oneOf("dryRun", mode, ["All"])
  if (problems.all.length > 0) throw invalidOptions("DeleteOptions", problems.all)
  return {
    policy: typeof orphan === "boolean" ? (orphan ? "Orphan" : "Background") : (policy as string),
    grace: (given["gracePeriodSeconds"] ?? undefined) as number | undefined,
    preconditions: child(given, "preconditions"),
    dryRun: texts(given, "dryRun").length > 0,
  }
}

export function checkPreconditions(
  { resource, name }: Call,
  live: Tree,
  preconditions: Tree,
): void {
  for (const [key, label, verb] of [
    ["uid", "UID", "deleted and then recreated"],
    ["resourceVersion", "ResourceVersion", "modified"],
  ] as const) {
    const [wanted, actual] = [preconditions[key], text(metaOf(live), key)]
    if (typeof wanted !== "string" || wanted === actual) continue
    const subject = resource.rules.beginTermination
      ? resource
      : { ...resource, plural: resource.kind }
    const why = `the ${label} in the precondition (${wanted}) does not match the ${label} in record (${actual}). The object might have been ${verb}`
    throw conflict(subject, name, why)
  }
}

function setPolicyFinalizers(metadata: Tree, policy: string | undefined): void {
  if (policy === undefined) return
  const finalizers = texts(metadata, "finalizers")
  const known: ReadonlyArray<string> = Object.values(POLICY_FINALIZERS)
  const wanted = Object.entries(POLICY_FINALIZERS).flatMap(([is, name]) =>
    is === policy ? name : [],
  )
  const present = finalizers.filter((name) => known.includes(name))
  if (jsonEquals(present, wanted)) return
  putList(metadata, "finalizers", [
    ...finalizers.filter((name) => !known.includes(name)),
    ...wanted,
  ])
}

function markDeleted({ server }: Call, metadata: Tree, grace: number): void {
  const since = text(metadata, "deletionTimestamp")
  if (!since && metadata["generation"]) metadata["generation"] = int(metadata, "generation") + 1
  const deadline = server.timestamp(grace)
  if (!since || since > deadline) metadata["deletionTimestamp"] = deadline
  metadata["deletionGracePeriodSeconds"] = grace
}

function admit(call: Call, old: Tree, given: DeleteOptions): void {
  const { policy, grace, preconditions, dryRun } = given
  const options = {
    ...(grace !== undefined && { gracePeriodSeconds: grace }),
    ...(!isEmpty(preconditions) && { preconditions }),
    ...(policy && { propagationPolicy: policy }),
  }
  const operation = "DELETE"
  const attributes: Attributes = { call, operation, object: undefined, old, dryRun, options }
  mutatingAdmission(attributes)
  validatingAdmission(attributes)
}

/** Deletes one object, or marks it, and gives the body of the answer. */
export function deleteObject(call: Call, options: DeleteOptions): Tree {
  const { server, resource, namespace, name } = call
  const { rules, groupKind } = resource
  admitDeletion(call, name)
  const live = readLive(call)
  if (!live) throw notFound(resource, name)
  checkPreconditions(call, live, options.preconditions)
  // A call without a path is the server's own, from a CRD's cleanup or an eviction. It skips
  // admission.
  if (call.request.path) admit(call, live, options)
  const object = cloneJson(live)
  const metadata = metaOf(object)
  const save = (): Tree => commit(call, object, options.dryRun)

  if (rules.beginTermination && !metadata["deletionTimestamp"]) {
    metadata["deletionTimestamp"] = server.timestamp()
    if (rules.isHeld) setPolicyFinalizers(metadata, options.policy)
    rules.beginTermination(object, call)
    return save()
  }
  if (rules.isHeld?.(live)) return live

  const remaining = int(metadata, "deletionGracePeriodSeconds")
  const requested = options.grace !== undefined && options.grace < 0 ? 1 : options.grace
  let grace = rules.gracePeriod?.(live, requested) ?? 0
  if (metadata["deletionTimestamp"]) {
    if (remaining > 0 && (requested === undefined || requested >= remaining)) return live
    grace = remaining > 0 ? (requested ?? 0) : 0
  }
  const chosen = texts(metadata, "finalizers").includes(POLICY_FINALIZERS.Foreground)
  const orphans = rules.orphansByDefault !== undefined && options.policy === undefined
  if (orphans && rules.orphansByDefault) call.warnings.push(rules.orphansByDefault)
  setPolicyFinalizers(metadata, orphans && !chosen ? "Orphan" : options.policy)

  const isKept = grace > 0 || texts(metadata, "finalizers").length > 0
  const isGraceful = rules.gracePeriod && (remaining > 0 || !metadata["deletionTimestamp"])
  let last = live
  if (isKept || isGraceful) {
    markDeleted(call, metadata, grace)
    last = save()
    if (isKept) return last
  }
  // A fault of the real server: lifting the last finalizer makes it forget the object's version.
  const lostVersion = !isGraceful && !options.dryRun && metaOf(live)["finalizers"] !== undefined
  if (lostVersion && typeof options.preconditions["resourceVersion"] === "string") {
    throw conflict(resource, name, "Precondition failed: ResourceVersion in precondition is empty")
  }
  const removed = options.dryRun ? undefined : server.store.remove(groupKind, namespace, name)
  if (rules.returnsDeleted) return removed ? resource.fromStorage(removed) : last
  const details = { ...detailsOf(resource, name), uid: metadata["uid"] }
  return { kind: "Status", apiVersion: "v1", metadata: {}, status: "Success", details }
}
