import type { RecordedOwner } from "../model/decisions/owner.ts"
import { groupBy } from "../model/object/order.ts"
import { identityOf } from "../model/object/ref.ts"
import { flag, integer, listOf, struct, text } from "../model/object/shape.ts"
import { type Applier, type Origin, ORIGINS } from "../model/set/Member.ts"
import { SetRecord, type TaskResult, type Unlisted } from "./SetRecord.ts"

/** The JSON of a record. Its names differ from those in the code, and docs/record.md lists both. */
export interface Payload {
  readonly format: number
  readonly leads: ReadonlyArray<{ readonly plan: string; readonly revision: string }>
  readonly groups: ReadonlyArray<{
    readonly apiVersion: string
    readonly kind: string
    readonly namespace?: string | undefined
    readonly claims: ReadonlyArray<Applier>
    readonly origin?: Origin | undefined
    readonly members: ReadonlyArray<{
      readonly name: string
      readonly uid?: string | undefined
      readonly seal?: string | undefined
      readonly step?: number | undefined
      readonly secret?: boolean | undefined
      readonly keptBy?: ReadonlyArray<string> | undefined
      readonly spent?: boolean | undefined
      readonly refused?: boolean | undefined
      readonly doomed?: boolean | undefined
      readonly revivals?: number | undefined
    }>
  }>
  readonly once?: ReadonlyArray<{ readonly id: string; readonly key: string }> | undefined
  readonly results?: ReadonlyArray<TaskResult & { readonly id: string }> | undefined
  readonly generated?:
    | ReadonlyArray<{ readonly id: string; readonly keys: ReadonlyArray<string> }>
    | undefined
  readonly unlisted?: ReadonlyArray<Unlisted> | undefined
  readonly owner?: RecordedOwner | undefined
  /** The Secret was written with a reference to the owner. */
  readonly referenced?: boolean | undefined
  readonly orphaned?: boolean | undefined
}

/** Format 2 only adds optional fields, so one schema reads both. */
export const payloadSchema = struct(
  {
    format: integer,
    leads: listOf(struct({ plan: text, revision: text })),
    groups: listOf(
      struct(
        {
          apiVersion: text,
          kind: text,
          claims: listOf(struct({ plan: text }, { task: text })),
          members: listOf(
            struct(
              { name: text },
              {
                uid: text,
                seal: text,
                step: integer,
                secret: flag,
                keptBy: listOf(text),
                spent: flag,
                refused: flag,
                doomed: flag,
                revivals: integer,
              },
            ),
          ),
        },
        { namespace: text, origin: { ...text, enum: ORIGINS } },
      ),
    ),
  },
  {
    once: listOf(struct({ id: text, key: text })),
    results: listOf(struct({ id: text, json: text }, { once: text, secret: flag })),
    generated: listOf(struct({ id: text, keys: listOf(text) })),
    unlisted: listOf(
      struct({ plan: text, apiVersion: text, kind: text }, { namespace: text, fieldManager: text }),
    ),
    owner: struct(
      { uid: text },
      { generation: integer, createdAt: text, resourceVersion: text, hasFinalizer: flag },
    ),
    referenced: flag,
    orphaned: flag,
  },
)

const listed = <A, Fields>(
  map: ReadonlyMap<string, A>,
  fieldsOf: (value: A) => Fields,
): ReadonlyArray<Fields & { readonly id: string }> | undefined =>
  map.size > 0 ? Array.from(map, ([id, value]) => ({ id, ...fieldsOf(value) })) : undefined

export function toPayload(record: SetRecord): Payload {
  const groups = groupBy(record.members.values(), ({ ref, appliers, origin }) =>
    JSON.stringify([ref.apiVersion, ref.kind, ref.namespace, appliers, origin]),
  )
  return {
    format: record.format,
    leads: [...record.latestRevisions].map(([plan, revision]) => ({ plan, revision })),
    groups: [...groups.values()].flatMap((group) =>
      group.slice(0, 1).map(({ ref: { apiVersion, kind, namespace }, appliers, origin }) => ({
        apiVersion,
        kind,
        namespace,
        claims: appliers,
        origin,
        members: group.map((member) => ({
          name: member.ref.name,
          uid: member.uid,
          seal: member.fingerprint,
          step: member.step,
          secret: member.isFromSecret,
          keptBy: member.keptBy,
          spent: member.isSpent,
          refused: member.refused,
          doomed: member.pendingDelete,
          revivals: member.cancelledDeletes,
        })),
      })),
    ),
    once: listed(record.finished, (key) => ({ key })),
    results: listed(record.results, (result) => result),
    generated: listed(record.generated, (keys) => ({ keys })),
    unlisted: record.unlisted.length > 0 ? record.unlisted : undefined,
    owner: record.owner,
    orphaned: record.isOrphaned || undefined,
  }
}

export function fromPayload(payload: Payload, key: Uint8Array): SetRecord {
  const record = new SetRecord(key)
  for (const { apiVersion, kind, namespace, claims, origin, members } of payload.groups) {
    for (const entry of members) {
      const { name } = entry
      const ref = namespace ? { apiVersion, kind, namespace, name } : { apiVersion, kind, name }
      record.members.set(identityOf(ref), {
        ref,
        appliers: claims,
        origin,
        uid: entry.uid,
        fingerprint: entry.seal,
        step: entry.step,
        isFromSecret: entry.secret,
        keptBy: entry.keptBy,
        isSpent: entry.spent,
        refused: entry.refused,
        pendingDelete: entry.doomed,
        cancelledDeletes: entry.revivals,
      })
    }
  }
  record.format = payload.format
  record.latestRevisions = new Map(payload.leads.map(({ plan, revision }) => [plan, revision]))
  record.finished = new Map(payload.once?.map((entry) => [entry.id, entry.key]))
  record.results = new Map(payload.results?.map(({ id, ...result }) => [id, result]))
  record.generated = new Map(payload.generated?.map(({ id, keys }) => [id, keys]))
  record.unlisted = payload.unlisted ?? []
  record.owner = payload.owner
  record.isOrphaned = payload.orphaned ?? false
  return record
}
