// The server eases kubectl's move from client-side to server-side apply, and nobody else's.
import { canonicalJson, isRecord } from "#core"
import { compare } from "../ownership/compare.ts"
import { difference } from "../ownership/FieldSet.ts"
import { fieldsOf } from "../ownership/fieldsOf.ts"
import type { Conflict } from "../ownership/track.ts"
import { child, metaOf, text, type Tree, withMeta } from "../tree.ts"
import type { Call } from "./Call.ts"
import { managerOf } from "./options.ts"

const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"

const annotationsOf = (object: Tree): Tree => child(metaOf(object), "annotations")

function lastAppliedTo(live: Tree): unknown {
  try {
    return JSON.parse(text(annotationsOf(live), LAST_APPLIED))
  } catch {
    return undefined
  }
}

/** The conflicts that remain once kubectl may take the fields that it last applied. */
export function forgiveClientSideApply(
  call: Call,
  live: Tree,
  conflicts: ReadonlyArray<Conflict>,
): ReadonlyArray<Conflict> {
  const { shape, apiVersion } = call.resource
  const last = managerOf(call) === "kubectl" ? lastAppliedTo(live) : undefined
  if (!isRecord(last) || last["apiVersion"] !== apiVersion) return conflicts
  const drift = compare(shape, last, live)
  const intact = difference(difference(fieldsOf(shape, last), drift?.changed), drift?.removed)
  return conflicts.flatMap(({ owner, fields }) => {
    const contested = difference(fields, intact)
    return contested ? [{ owner, fields: contested }] : []
  })
}

export function afterApply(call: Call, applied: Tree, object: Tree): void {
  if (managerOf(call) !== "kubectl" || !annotationsOf(object)[LAST_APPLIED]) return
  const { [LAST_APPLIED]: stale, ...annotations } = annotationsOf(applied)
  const recorded = stale === undefined ? applied : withMeta(applied, { annotations })
  annotationsOf(object)[LAST_APPLIED] = `${canonicalJson(recorded)}\n`
}
