import * as Result from "effect/Result"
import { gunzipSync, gzipSync } from "fflate/browser"
import { DEFAULT_FIELD_MANAGER } from "../cluster/Cluster.ts"
import { fromBase64, toBase64, utf8Bytes, utf8Text } from "../model/object/encoding.ts"
import { appliedFields } from "../model/object/fieldSet.ts"
import { numberAt, stringAt } from "../model/object/json.ts"
import type { KubeObject, ObjectMeta } from "../model/object/KubeObject.ts"
import {
  RECORD_FINALIZER,
  RECORD_TYPE,
  SET_ID,
  SET_KINDS,
  SET_NAMESPACES,
  SET_TOOLING,
} from "../model/object/marks.ts"
import { groupKindOf } from "../model/object/ref.ts"
import { formatProblem } from "../model/object/shape.ts"
import { canOwn, type SetIdentity } from "../model/set/identity.ts"
import { RESTORED } from "../model/set/Member.ts"
import { fromPayload, type Payload, payloadSchema, toPayload } from "./recordPayload.ts"
import { RECORD_FORMAT, type SetRecord } from "./SetRecord.ts"

// The build for Node differs only in loading `node:module`, for worker threads.

const PLAIN_LIMIT = 256 * 1024
/** A Secret holds 1 MiB. The rest is room for the UID and fingerprint that each member gains later. */
const SIZE_LIMIT = 1024 * 1024 - 1024
const BYTES_PER_CONFIRMATION = 24
const INFLATED_LIMIT = 64 * 1024 * 1024

const isInReach = ({ owner }: SetIdentity, { members }: SetRecord): boolean =>
  owner !== undefined && [...members.values()].every(({ ref }) => canOwn(owner, ref))

/**
 * The garbage collector may take the record only if it also takes every member. Otherwise teardown
 * needs the record to find the rest, so a finalizer holds it while the owner has one of its own.
 */
function lifetimeOf(
  set: SetIdentity,
  record: SetRecord,
): Pick<ObjectMeta, "ownerReferences" | "finalizers"> {
  const references = record.collector ? [record.collector] : []
  const { owner } = set
  if (!owner) return record.collector ? { ownerReferences: references } : {}
  const isCollected = isInReach(set, record)
  // Taking the finalizer off a record that is being deleted would lose it.
  const isHeld =
    !record.isReleased &&
    !record.isOrphaned &&
    (record.isTerminating ? record.isHeld : !isCollected && record.owner?.hasFinalizer === true)
  // A run with a former owner must not tie the record to that one.
  const reference = { ...owner.reference, uid: record.owner?.uid ?? owner.reference.uid }
  if ((isCollected || isHeld) && !record.isOrphaned) references.push(reference)
  return {
    ...(references.length > 0 && { ownerReferences: references }),
    ...(isHeld && { finalizers: [RECORD_FINALIZER] }),
  }
}

/** The failure completes the sentence "the set's record ...". */
export function encodeRecord(
  set: SetIdentity,
  record: SetRecord,
): Result.Result<KubeObject, string> {
  const members = [...record.members.values()]
  const lifetime = lifetimeOf(set, record)
  const referenced =
    set.owner && hasReference(lifetime, record.owner?.uid ?? set.owner.reference.uid)
  const json = utf8Bytes(JSON.stringify({ ...toPayload(record), referenced }))
  const isPlain = json.length <= PLAIN_LIMIT
  const bytes = isPlain ? json : gzipSync(json, { level: 4, mtime: 0 })
  const unconfirmed = members.filter((member) => member.uid === undefined).length
  record.room = SIZE_LIMIT - bytes.length - unconfirmed * BYTES_PER_CONFIRMATION
  if (record.room < 0) {
    return Result.fail(`cannot hold ${members.length} objects with names this long: split the set`)
  }
  const { namespace, name } = set.record
  const listed = (values: ReadonlyArray<string>): string => [...new Set(values)].sort().join(",")
  const namespaces = members.flatMap(({ ref }) => ref.namespace ?? [])
  return Result.succeed({
    apiVersion: "v1",
    kind: "Secret",
    metadata: {
      name,
      namespace,
      labels: { [SET_ID]: set.id },
      annotations: {
        [SET_TOOLING]: `kubeplan/v${record.format}`,
        [SET_KINDS]: listed(members.map(({ ref }) => groupKindOf(ref))),
        [SET_NAMESPACES]: listed(namespaces.filter((other) => other !== namespace)),
      },
      ...lifetime,
    },
    type: RECORD_TYPE,
    data: { key: toBase64(record.key), [isPlain ? "record" : "record.gz"]: toBase64(bytes) },
  })
}

const hasReference = (
  metadata: Pick<ObjectMeta, "ownerReferences">,
  uid: string | undefined,
): boolean => metadata.ownerReferences?.some((reference) => reference.uid === uid) ?? false

/** Copies what the Secret's metadata says into the record that it holds. */
export function noteStored(record: SetRecord, { metadata }: KubeObject): void {
  record.resourceVersion = metadata.resourceVersion
  record.uid = metadata.uid
  record.isReferenced = hasReference(metadata, record.owner?.uid)
  record.isHeld = metadata.finalizers?.includes(RECORD_FINALIZER) ?? false
  record.isTerminating = metadata.deletionTimestamp !== undefined
}

function remedyForDamage({ metadata }: KubeObject): string {
  const held = metadata.finalizers?.includes(RECORD_FINALIZER) ? "remove its finalizer, " : ""
  return (
    `Restore this Secret from a backup. Or ${held}delete it and run again: the objects stay, but ` +
    "those that the plan no longer names will not be pruned, and run-once tasks may run again"
  )
}

export function decodeRecord(
  set: SetIdentity,
  secret: KubeObject,
): Result.Result<SetRecord, string> {
  const label = secret.metadata.labels?.[SET_ID]
  // Admission may strip labels, and then the type still tells what the Secret is.
  if (label === undefined ? secret["type"] !== RECORD_TYPE : label !== set.id) {
    return Result.fail(
      "cannot be kept here, since this Secret is something else: choose another set name",
    )
  }
  const stored = parsePayload(secret)
  const key = bytesAt(secret, "key")
  const format = numberAt(stored, "format") === 1 ? 1 : RECORD_FORMAT
  const problem = formatProblem(stored, { format, schema: payloadSchema, name: "record" })
  if (problem || !key) {
    const isNewer = (numberAt(stored, "format") ?? 0) > RECORD_FORMAT
    const remedy = isNewer ? "" : `. ${remedyForDamage(secret)}`
    return Result.fail(`cannot be read: ${problem ?? "its key is missing"}${remedy}`)
  }

  const payload = stored as Payload
  const record = fromPayload(payload, key)
  // Format 1 names its owner only in the Secret's reference.
  const referenced = secret.metadata.ownerReferences?.find(
    ({ kind, name }) => kind === set.owner?.reference.kind && name === set.owner.reference.name,
  )
  record.owner ??= referenced && { uid: referenced.uid }
  noteStored(record, secret)
  // A backup tool creates the Secret anew, under a field manager of its own.
  record.isRestored =
    secret.metadata.uid !== undefined && !appliedFields(secret, DEFAULT_FIELD_MANAGER)
  if (record.isRestored) {
    for (const [identity, member] of record.members)
      if (member.uid !== undefined) record.members.set(identity, { ...member, uid: RESTORED })
  }
  const wasReferenced = payload.referenced ?? isInReach(set, record)
  record.hasLostReference = wasReferenced && !record.isReferenced && !record.isRestored
  return Result.succeed(record)
}

function bytesAt(secret: KubeObject, key: string): Uint8Array | undefined {
  const encoded = stringAt(secret, "data", key)
  return encoded ? fromBase64(encoded) : undefined
}

/** `undefined` when the payload is missing or mangled. */
function parsePayload(secret: KubeObject): unknown {
  const zipped = bytesAt(secret, "record.gz")
  try {
    // A gzip stream ends with its inflated size, which is what gets allocated.
    const size =
      zipped && new DataView(zipped.buffer, zipped.byteOffset).getUint32(zipped.length - 4, true)
    const bytes =
      zipped && size && size <= INFLATED_LIMIT ? gunzipSync(zipped) : bytesAt(secret, "record")
    return bytes && JSON.parse(utf8Text(bytes))
  } catch {
    return undefined
  }
}
