import { ownsEntry, ownsReference, type Viewpoint } from "../decisions/ownership.ts"
import { contentDigest } from "../object/contentDigest.ts"
import { withAnnotations, withMetadata, without } from "../object/edit.ts"
import { utf8Bytes } from "../object/encoding.ts"
import { appliedFields } from "../object/fieldSet.ts"
import { canonicalJson } from "../object/json.ts"
import { holdsData } from "../object/kinds.ts"
import type { KubeObject, ObjectMeta, OwnerReference } from "../object/KubeObject.ts"
import { APPLIED, KEEP, LAST_APPLIED, PART_OF } from "../object/marks.ts"
import { isSecret } from "../object/ref.ts"
import { appliedMarkOf, formatAppliedMark } from "../set/appliedMark.ts"
import { canOwn, type SetIdentity } from "../set/identity.ts"
import type { Origin } from "../set/Member.ts"
import type { Desired, WriteViewpoint } from "./Desired.ts"
import { withIgnoredFields } from "./ignore.ts"
import { isKept, keepMarkOf } from "./keep.ts"
import { rewritten } from "./rewrites.ts"

/** The server allows 256 KiB for all of an object's annotations. */
const MAX_LAST_APPLIED_BYTES = 255 * 1024

/** The hash in the `applied` annotation. It changes whenever what we would send does. */
export function desiredHash(
  desired: Desired,
  live: KubeObject | undefined,
  us: WriteViewpoint,
  origin: Origin,
): string | undefined {
  if (!us.sign) return undefined
  const { policy, options, written } = desired
  const inputs = [
    contentDigest(written),
    us.member?.cancelledDeletes,
    keeps(desired, live, us),
    policy.ignore,
    options.lastApplied === true,
    origin === "borrowed" ? undefined : ownerReferenceFor(desired, live, us),
  ]
  return us.sign(JSON.stringify(inputs)).slice(0, 22)
}

/** What is sent: what was written, with the default namespace and our marks. */
export function bodyOf(
  desired: Desired,
  live: KubeObject | undefined,
  us: WriteViewpoint,
  { origin, warn }: { readonly origin: Origin; readonly warn: (message: string) => void },
): KubeObject {
  const { ref, policy, written, options } = desired
  const placed = ref.namespace
    ? withMetadata(written, { namespace: ref.namespace })
    : without(written, ["metadata", "namespace"])
  let body = rewritten(placed)
  if (live && policy.ignore.length > 0) {
    body = withIgnoredFields(body, live, {
      paths: policy.ignore,
      fieldManager: us.fieldManager,
    })
  }
  if (options.lastApplied && !isSecret(ref)) body = withLastApplied(body, placed, warn)
  if (keeps(desired, live, us)) body = withAnnotations(body, { [KEEP]: "true" })
  const hash = desiredHash(desired, live, us, origin)
  if (hash === undefined || !us.set) return body
  // It stays the creator's, so that sending the same object from another task changes nothing.
  const { task } = (live && appliedMarkOf(live)) ?? { task: us.unlistedTask }
  const mark = { [APPLIED]: formatAppliedMark({ hash, task }, ref) }
  // With neither our label nor a reference, nothing can take a borrowed object for ours.
  if (origin === "borrowed") return withAnnotations(body, mark)
  const owner = ownerReferenceFor(desired, live, us)
  return withMetadata(body, {
    labels: { ...body.metadata.labels, [PART_OF]: us.set.id },
    annotations: { ...body.metadata.annotations, ...mark },
    ...(owner ? { ownerReferences: [...(body.metadata.ownerReferences ?? []), owner] } : {}),
  })
}

/** An apply that does not ask to keep an object must not undo the mark of another applier that does. */
function keeps(
  { policy, written }: Desired,
  live: KubeObject | undefined,
  us: WriteViewpoint,
): boolean {
  if (policy.keep) return true
  const mark = live && us.isShared ? keepMarkOf(live) : undefined
  if (!live || mark === undefined || (mark !== KEEP && isKept(written))) return false
  const fields = appliedFields(live, us.fieldManager)
  return ownsEntry(fields, "annotations", mark) || ownsEntry(fields, "labels", mark)
}

/** The change to an object's metadata that lets it outlive the set's owner; `undefined` if none is needed. */
export function keepingMarks(
  live: KubeObject,
  set: SetIdentity | undefined,
  { annotates }: { readonly annotates: boolean },
): Partial<ObjectMeta> | undefined {
  const uid = set?.owner?.reference.uid
  const isReferenced = live.metadata.ownerReferences?.some((it) => it.uid === uid) ?? false
  if (!annotates && !isReferenced) return undefined
  const ownerReferences = live.metadata.ownerReferences?.filter((it) => it.uid !== uid) ?? []
  return {
    ...(annotates && { annotations: { [KEEP]: "true" } }),
    ...(isReferenced && { ownerReferences }),
  }
}

/** None for what must be spared, or the garbage collector would take it. */
function ownerReferenceFor(
  { ref, policy, written }: Desired,
  live: KubeObject | undefined,
  { set, fieldManager }: Viewpoint,
): OwnerReference | undefined {
  const owner = set?.owner
  if (!owner || !canOwn(owner, ref) || policy.keep || isKept(written) || holdsData(ref))
    return undefined
  const { uid } = owner.reference
  const given = written.metadata.ownerReferences ?? []
  if (given.some((it) => it.uid === uid)) return undefined
  if (live && (isKept(live) || live.metadata.uid === uid)) return undefined
  // The garbage collector may just have orphaned it.
  if (live && owner.isTerminating && !live.metadata.ownerReferences?.some((it) => it.uid === uid))
    return undefined
  // An object has at most one controller.
  const others = [...given, ...(live ? ownersNamedByOthers(live, fieldManager) : [])]
  const isControlled = others.some((it) => it.controller && it.uid !== uid)
  return isControlled ? owner.reference : { ...owner.reference, controller: true }
}

/** The references that our last apply wrote go with the next, as when another owner adopts. */
function ownersNamedByOthers(
  live: KubeObject,
  fieldManager: string,
): ReadonlyArray<OwnerReference> {
  const ours = appliedFields(live, fieldManager)
  return (live.metadata.ownerReferences ?? []).filter((it) => !ownsReference(ours, it))
}

function withLastApplied(
  body: KubeObject,
  written: KubeObject,
  warn: (message: string) => void,
): KubeObject {
  const recorded = withAnnotations(without(written, ["metadata", "annotations", LAST_APPLIED]), {})
  const text = `${canonicalJson(recorded)}\n`
  const size = utf8Bytes(text + JSON.stringify(recorded.metadata.annotations)).length
  if (size <= MAX_LAST_APPLIED_BYTES) return withAnnotations(body, { [LAST_APPLIED]: text })
  const message = `${body.kind} ${body.metadata.name}: too large for the last-applied annotation, which is left out`
  warn(message)
  return body
}
