import * as Effect from "effect/Effect"
import { markOf } from "../apply/body.ts"
import { type Desired, locateDesired } from "../apply/desired.ts"
import { rewritten } from "../apply/rewrites.ts"
import type { KubeplanError } from "../errors/classify.ts"
import { readCached } from "../live/readMembers.ts"
import { recordAt, valueAt } from "../object/json.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { APPLIED } from "../object/marks.ts"
import { identityOf, isSecret, refOf } from "../object/ref.ts"
import { peekRecord } from "../set/claims.ts"
import type { TaskStatus } from "../status/model.ts"
import { namedBy, wantedBy } from "../task/model.ts"
import type { ApplyOptions } from "../task/options.ts"
import type { Session } from "./Session.ts"

/**
 * Whether a Secret that has been sent now has other values in the plan. That counts as a new
 * revision, although the revision itself must not depend on them.
 */
export const secretsChanged = Effect.fnUntraced(function* (
  session: Session,
  statuses: ReadonlyMap<string, TaskStatus>,
): Effect.fn.Return<boolean, KubeplanError> {
  const sent = new Map<string, { readonly secret: KubeObject; readonly options: ApplyOptions }>()
  for (const { task, path } of session.tasks) {
    const status = statuses.get(path)
    const isSent = (status?.state === "Done" || status?.applied) && !task.options.once
    for (const secret of namedBy(task).filter(isSecret)) {
      // Of several tasks that name one Secret, the last decides how it looks.
      const identity = identityOf({ namespace: session.namespace, ...refOf(secret) })
      if (isSent && wantedBy(task).length > 0)
        sent.set(identity, { secret, options: task.options as ApplyOptions })
      else sent.delete(identity)
    }
  }
  if (sent.size === 0) return false

  const located = yield* Effect.forEach(sent.values(), ({ secret, options }) =>
    locateDesired(session, [secret], options),
  )
  const desired = located.flat().filter(({ policy }) => !policy.createOnly)
  if (session.store) yield* peekRecord(session, session.store)
  const live = yield* readCached(session, desired, () => !session.store)
  return desired.some((item) => {
    const secret = live.get(item.identity)
    if (!secret) return false
    return session.store
      ? secret.metadata.annotations?.[APPLIED] !== markOf(session, item, secret)
      : differs(item, secret)
  })
})

function differs({ written, policy }: Desired, live: KubeObject): boolean {
  const secret = rewritten(written)
  const isIgnored = (path: ReadonlyArray<string>): boolean =>
    policy.ignore.some((ignored) => ignored.every((key, index) => key === path[index]))
  return [["data"], ["metadata", "annotations"]].some((map) =>
    Object.entries(recordAt(secret, ...map)).some(([key, value]) => {
      const stored = valueAt(live, ...map, key)
      const text =
        map[0] === "data" && typeof value === "string" ? value.replaceAll(/[\r\n]/g, "") : value
      return !isIgnored([...map, key]) && (stored ?? "") !== (text ?? "")
    }),
  )
}
