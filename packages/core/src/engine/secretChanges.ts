import * as Effect from "effect/Effect"
import { desiredHash } from "../model/apply/body.ts"
import type { Desired } from "../model/apply/Desired.ts"
import { isHookForLater } from "../model/apply/helmHooks.ts"
import { rewritten } from "../model/apply/rewrites.ts"
import type { KubeplanError } from "../model/errors/classify.ts"
import { recordAt, valueAt } from "../model/object/json.ts"
import type { KubeObject } from "../model/object/KubeObject.ts"
import { identityOf, isSecret, refOf } from "../model/object/ref.ts"
import { appliedMarkOf } from "../model/set/appliedMark.ts"
import type { TaskStatus } from "../model/status/model.ts"
import type { ApplyOptions } from "../model/task/options.ts"
import { locateDesired } from "../tasks/apply/desired.ts"
import type { Execution } from "./Execution.ts"

/**
 * Whether a Secret that has been sent now has other values in the plan. That counts as a new
 * revision, although the revision itself must not depend on them.
 */
export const secretsChanged = Effect.fnUntraced(function* (
  execution: Execution,
  statuses: ReadonlyMap<string, TaskStatus>,
): Effect.fn.Return<boolean, KubeplanError> {
  const sent = new Map<string, { readonly secret: KubeObject; readonly options: ApplyOptions }>()
  const { reader, settings, set } = execution
  for (const { path, options, wants, names } of settings.tasks) {
    const status = statuses.get(path)
    const isSent = (status?.state === "Done" || status?.applied) && !options.once
    for (const secret of names.filter(isSecret)) {
      // Of several tasks that name one Secret, the last decides how it looks.
      const identity = identityOf({ namespace: settings.namespace, ...refOf(secret) })
      if (isSent && wants.length > 0 && !isHookForLater(secret))
        sent.set(identity, { secret, options })
      else sent.delete(identity)
    }
  }
  if (sent.size === 0) return false

  const located = yield* Effect.forEach(sent.values(), ({ secret, options }) =>
    locateDesired(execution, [secret], options),
  )
  const desired = located.flat().filter(({ policy }) => !policy.createOnly)
  const inventory = yield* execution.inventory.open
  const live = yield* reader.recent(desired, { members: inventory, needsBody: () => !set })
  return desired.some((item) => {
    const secret = live.get(item.identity)
    if (!secret) return false
    if (!set) return differs(item, secret)
    const us = inventory.viewpoint(
      item.identity,
      settings.index.mentions(item.ref).at(-1)?.task.path ?? "",
    )
    const hash = desiredHash(item, secret, us, us.member?.origin ?? "owned")
    return appliedMarkOf(secret)?.hash !== hash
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
