import type { Desired } from "../../model/apply/Desired.ts"
import { isJob } from "../../model/object/kinds.ts"
import type { KubeObject } from "../../model/object/KubeObject.ts"
import { RESTORED } from "../../model/set/Member.ts"
import type { OpenScope } from "../TaskKind.ts"
import { decide } from "./converge.ts"

/**
 * Reports an ordinary member that is as it should be, and says whether it has. Most objects of most
 * passes are such, and starting a fiber for each would cost more than the decision itself.
 */
export function reportIfIntact(scope: OpenScope, item: Desired, live: KubeObject): boolean {
  const { inventory, reporter } = scope
  const member = inventory.member(item.identity)
  if (!member || member.keptBy || member.uid === RESTORED) return false
  if (item.policy.createOnly || item.options.adopt || isJob(item.ref)) return false
  if (!live.metadata.namespace !== !item.ref.namespace) return false
  const decision = decide(scope, item, live)
  if (decision._tag !== "Unchanged" || !decision.origin) return false
  inventory.recordIntact(reporter.path, item, live, decision.origin)
  reporter.report(item, "unchanged")
  return true
}
