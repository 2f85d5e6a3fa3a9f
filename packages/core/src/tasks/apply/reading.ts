import type { Desired } from "../../model/apply/Desired.ts"
import { isCrd } from "../../model/object/kinds.ts"
import { groupKindOf } from "../../model/object/ref.ts"
import { hasReadyAnnotation } from "../../model/readiness/annotation.ts"
import { readyOnceStored } from "../../model/readiness/judge.ts"
import { fingerprintNeedsBody } from "../../model/set/fingerprint.ts"
import { type Settings, waitsFor } from "../../model/task/Settings.ts"
import type { OpenScope } from "../TaskKind.ts"

/** Whether the task has to wait for this object's status. */
export const isAwaited = (settings: Settings, { ref, written, options }: Desired): boolean =>
  waitsFor(settings, options) &&
  (!readyOnceStored(ref) ||
    hasReadyAnnotation(written) ||
    options.ready !== undefined ||
    settings.readiness?.[groupKindOf(ref)] !== undefined)

/** In a set, metadata tells whether an object is intact. Most other questions need its body. */
export const needsBody = ({ inventory, settings }: OpenScope, desired: Desired): boolean =>
  !inventory.set ||
  desired.policy.ignore.length > 0 ||
  fingerprintNeedsBody(desired.ref) ||
  isCrd(desired.ref) ||
  isAwaited(settings, desired)
