import { OptionRules, Rule } from "#core"
import type { InspectOptions } from "./inspect.ts"
import type { RunPackageOptions } from "./run.ts"
import type { ToPlanOptions } from "./toPlan.ts"
import type { UninstallOptions } from "./uninstall.ts"

const { APPLY, RUN, TEARDOWN } = OptionRules

const RENDER = {
  instance: Rule.checkedLater,
  namespace: RUN.namespace,
  plan: Rule.orNull(Rule.text),
  parameters: Rule.checkedLater,
  mapVersions: Rule.orNull(Rule.record),
  adopt: APPLY.adopt,
  recreate: APPLY.recreate,
  pruneData: TEARDOWN.pruneData,
}

export const INSPECT: Rule.Rules<InspectOptions> = {
  instance: RENDER.instance,
  namespace: RENDER.namespace,
}

export const TO_PLAN: Rule.Rules<ToPlanOptions> = { ...RENDER, hashKey: Rule.text }

export const RUN_PACKAGE: Rule.Rules<RunPackageOptions> = {
  ...RENDER,
  force: Rule.flag,
  createNamespace: Rule.flag,
  wait: RUN.wait,
  readiness: RUN.readiness,
  fieldManager: RUN.fieldManager,
  onEvent: RUN.onEvent,
  timeout: RUN.timeout,
  waitForKinds: RUN.waitForKinds,
}

/** A diff takes the options of the run that it describes. */
export const DIFF_PACKAGE = { ...RUN_PACKAGE, dryRun: Rule.checkedLater }

/** The cleanup plan runs as any other does, so an uninstall takes a run's options too. */
export const UNINSTALL: Rule.Rules<UninstallOptions> = { ...RUN_PACKAGE, package: Rule.record }
