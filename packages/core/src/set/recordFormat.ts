import * as Result from "effect/Result"
// The build for Node differs only in loading `node:module`, for worker threads.
import { gunzipSync, gzipSync } from "fflate/browser"
import { fromBase64, toBase64, utf8Bytes, utf8Text } from "../object/encoding.ts"
import { stringAt } from "../object/json.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { SET_ID, SET_KINDS, SET_NAMESPACES, SET_TOOLING } from "../object/marks.ts"
import { groupBy } from "../object/order.ts"
import { groupKindOf, identityOf } from "../object/ref.ts"
import { flag, formatProblem, integer, listOf, struct, text } from "../object/shape.ts"
import { canOwn, type SetIdentity } from "./identity.ts"
import { type Claim, type Member, SetRecord } from "./SetRecord.ts"

const RECORD_FORMAT = 1
const PLAIN_LIMIT = 256 * 1024
/** A Secret holds 1 MiB. The rest is room for the UID and seal that each member gains later. */
const SIZE_LIMIT = 1024 * 1024 - 1024
const BYTES_PER_CONFIRMATION = 24
const INFLATED_LIMIT = 64 * 1024 * 1024

interface StoredRecord {
  readonly format: number
  readonly leads: ReadonlyArray<{ readonly plan: string; readonly revision: string }>
  readonly groups: ReadonlyArray<{
    readonly apiVersion: string
    readonly kind: string
    readonly namespace?: string | undefined
    readonly claims: ReadonlyArray<Claim>
    readonly members: ReadonlyArray<Omit<Member, "ref" | "claims"> & { readonly name: string }>
  }>
}

const schema = struct({
  format: integer,
  leads: listOf(struct({ plan: text, revision: text })),
  groups: listOf(
    struct(
      {
        apiVersion: text,
        kind: text,
        claims: listOf(struct({ plan: text }, { task: text })),
        members: listOf(
          struct({ name: text }, { uid: text, seal: text, doomed: flag, revivals: integer }),
        ),
      },
      { namespace: text },
    ),
  ),
})

/** The failure completes the sentence "the set's record ...". */
export function encodeRecord(
  set: SetIdentity,
  record: SetRecord,
): Result.Result<KubeObject, string> {
  const members = [...record.members.values()]
  const json = utf8Bytes(JSON.stringify(toStored(record)))
  const isPlain = json.length <= PLAIN_LIMIT
  const bytes = isPlain ? json : gzipSync(json, { level: 4, mtime: 0 })
  const unconfirmed = members.filter((member) => member.uid === undefined).length
  if (bytes.length + unconfirmed * BYTES_PER_CONFIRMATION > SIZE_LIMIT) {
    return Result.fail(`cannot hold ${members.length} objects with names this long: split the set`)
  }
  const {
    owner,
    record: { namespace, name },
  } = set
  const listed = (values: ReadonlyArray<string>): string => [...new Set(values)].sort().join(",")
  const namespaces = members.flatMap(({ ref }) => ref.namespace ?? [])
  // The collector may take the record only if it also takes every member. Otherwise the record
  // must outlive a foreground deletion of the owner, for teardown to find the rest.
  const isCollected = owner !== undefined && members.every(({ ref }) => canOwn(owner, ref))
  return Result.succeed({
    apiVersion: "v1",
    kind: "Secret",
    metadata: {
      name,
      namespace,
      labels: { [SET_ID]: set.id },
      annotations: {
        [SET_TOOLING]: `kubeplan/v${RECORD_FORMAT}`,
        [SET_KINDS]: listed(members.map(({ ref }) => groupKindOf(ref))),
        [SET_NAMESPACES]: listed(namespaces.filter((other) => other !== namespace)),
      },
      ...(isCollected ? { ownerReferences: [owner.reference] } : {}),
    },
    type: "kubeplan.dev/set",
    data: { key: toBase64(record.key), [isPlain ? "record" : "record.gz"]: toBase64(bytes) },
  })
}

function toStored({ leads, members }: SetRecord): StoredRecord {
  const groups = groupBy(members.values(), ({ ref, claims }) =>
    JSON.stringify([ref.apiVersion, ref.kind, ref.namespace, claims]),
  )
  return {
    format: RECORD_FORMAT,
    leads: [...leads].map(([plan, revision]) => ({ plan, revision })),
    groups: [...groups.values()].flatMap((group) =>
      group.slice(0, 1).map(({ ref: { apiVersion, kind, namespace }, claims }) => ({
        apiVersion,
        kind,
        namespace,
        claims,
        members: group.map(({ ref: { name }, uid, seal, doomed, revivals }) => ({
          name,
          uid,
          seal,
          doomed,
          revivals,
        })),
      })),
    ),
  }
}

export function decodeRecord(
  set: SetIdentity,
  secret: KubeObject,
): Result.Result<SetRecord, string> {
  if (secret.metadata.labels?.[SET_ID] !== set.id) {
    return Result.fail(
      "cannot be kept here, since this Secret is something else: choose another set name",
    )
  }
  const stored = parsePayload(secret)
  const key = bytesAt(secret, "key")
  const problem = formatProblem(stored, { format: RECORD_FORMAT, schema, name: "record" })
  if (problem || !key) return Result.fail(`cannot be read: ${problem ?? "its key is missing"}`)
  const { leads, groups } = stored as StoredRecord
  const members = new Map<string, Member>()
  for (const { apiVersion, kind, namespace, claims, members: names } of groups) {
    for (const { name, ...state } of names) {
      const ref = namespace ? { apiVersion, kind, namespace, name } : { apiVersion, kind, name }
      members.set(identityOf(ref), { ...state, ref, claims })
    }
  }
  return Result.succeed(
    new SetRecord({
      key,
      members,
      leads: new Map(leads.map(({ plan, revision }) => [plan, revision])),
      resourceVersion: secret.metadata.resourceVersion,
      uid: secret.metadata.uid,
    }),
  )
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
    const size = zipped && new DataView(zipped.buffer).getUint32(zipped.length - 4, true)
    const bytes =
      zipped && size && size <= INFLATED_LIMIT ? gunzipSync(zipped) : bytesAt(secret, "record")
    return bytes && JSON.parse(utf8Text(bytes))
  } catch {
    return undefined
  }
}
