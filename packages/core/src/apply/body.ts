import type { Session } from "../engine/Session.ts"
import { withAnnotations, withMetadata, without } from "../object/edit.ts"
import { keyedDigest, utf8Bytes } from "../object/encoding.ts"
import { appliedFields, nodeOfItem } from "../object/fieldSet.ts"
import { canonicalJson } from "../object/json.ts"
import { holdsData } from "../object/kinds.ts"
import type { KubeObject, OwnerReference } from "../object/KubeObject.ts"
import { APPLIED, KEEP, LAST_APPLIED, PART_OF } from "../object/marks.ts"
import { isSecret } from "../object/ref.ts"
import { contentDigest } from "../plan/revision.ts"
import { canOwn } from "../set/identity.ts"
import type { Desired } from "./desired.ts"
import { withIgnoredFields } from "./ignore.ts"
import { isKept } from "./policy.ts"
import { rewritten } from "./rewrites.ts"

/** The server allows 256 KiB for all of an object's annotations. */
const MAX_LAST_APPLIED_BYTES = 255 * 1024

const signers = new WeakMap<Uint8Array, (text: string) => string>()

/** The value of the applied mark: it changes whenever what we would send does. */
export function markOf(
  session: Session,
  desired: Desired,
  live: KubeObject | undefined,
): string | undefined {
  const record = session.store?.known
  if (!record) return undefined
  const sign = signers.get(record.key) ?? keyedDigest(record.key)
  signers.set(record.key, sign)
  const { policy, options, written, identity } = desired
  const inputs = [
    contentDigest(written),
    record.members.get(identity)?.revivals,
    policy.keep,
    policy.ignore,
    options.lastApplied === true,
    ownerReferenceFor(session, desired, live),
  ]
  return sign(JSON.stringify(inputs)).slice(0, 22)
}

/** What is sent: what was written, with the default namespace and our marks. */
export function bodyOf(
  session: Session,
  desired: Desired,
  live: KubeObject | undefined,
): KubeObject {
  const { ref, policy, written, options } = desired
  const placed = ref.namespace
    ? withMetadata(written, { namespace: ref.namespace })
    : without(written, ["metadata", "namespace"])
  let body = rewritten(placed)
  if (live && policy.ignore.length > 0) {
    body = withIgnoredFields(body, live, {
      paths: policy.ignore,
      fieldManager: session.fieldManager,
    })
  }
  if (options.lastApplied && !isSecret(ref)) body = withLastApplied(session, body, placed)
  if (policy.keep) body = withAnnotations(body, { [KEEP]: "true" })
  const mark = markOf(session, desired, live)
  if (mark === undefined || session.setId === undefined) return body
  const owner = ownerReferenceFor(session, desired, live)
  return withMetadata(body, {
    labels: { ...body.metadata.labels, [PART_OF]: session.setId },
    annotations: { ...body.metadata.annotations, [APPLIED]: mark },
    ...(owner ? { ownerReferences: [...(body.metadata.ownerReferences ?? []), owner] } : {}),
  })
}

/** None for what must be spared, or the garbage collector would take it. */
function ownerReferenceFor(
  { store, fieldManager }: Session,
  { ref, policy, written }: Desired,
  live: KubeObject | undefined,
): OwnerReference | undefined {
  const owner = store?.set.owner
  if (!owner || !canOwn(owner, ref) || policy.keep || holdsData(ref)) return undefined
  const { uid } = owner.reference
  const given = written.metadata.ownerReferences ?? []
  if (given.some((it) => it.uid === uid)) return undefined
  if (live && (isKept(live) || live.metadata.uid === uid)) return undefined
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
  const ours = appliedFields(live, fieldManager)?.["f:metadata"]?.["f:ownerReferences"] ?? {}
  return (live.metadata.ownerReferences ?? []).filter((it) => !nodeOfItem(ours, it))
}

function withLastApplied(session: Session, body: KubeObject, written: KubeObject): KubeObject {
  const recorded = withAnnotations(without(written, ["metadata", "annotations", LAST_APPLIED]), {})
  const text = `${canonicalJson(recorded)}\n`
  const size = utf8Bytes(text + JSON.stringify(recorded.metadata.annotations)).length
  if (size <= MAX_LAST_APPLIED_BYTES) return withAnnotations(body, { [LAST_APPLIED]: text })
  const message = `${body.kind} ${body.metadata.name}: too large for the last-applied annotation, which is left out`
  session.emit({ type: "Warning", message })
  return body
}
