import type { Change } from "kubeplan"
import type { Engine } from "kubeplan/promise"
import { type Abortable, ABORTABLE, callerOf } from "#promise"
import type { OperatorPackage } from "../package/model.ts"
import { inspectInstance, type InspectOptions, type InstanceReport } from "./inspect.ts"
import { DIFF_PACKAGE, INSPECT, RUN_PACKAGE, UNINSTALL } from "./options.ts"
import type { InstanceOptions } from "./prepare.ts"
import {
  diffPackage,
  type PackageDiff,
  type PackageRun,
  runPackage,
  type RunPackageOptions,
} from "./run.ts"
import { type UninstallOptions, uninstallPackage } from "./uninstall.ts"

/** The Promise form of `runPackage`, `diffPackage`, `inspectInstance` and `uninstallPackage`. */
export interface PackageRunner {
  /** Installs, updates or upgrades an instance as needed, or resumes its unfinished plan. */
  run(operator: OperatorPackage, options: RunPackageOptions & Abortable): Promise<PackageRun>
  /** What `run` would change, by server dry run. It writes nothing. */
  diff(operator: OperatorPackage, options: InstanceOptions & Abortable): Promise<PackageDiff>
  /** `undefined` if there is no such instance. */
  inspect(options: InspectOptions & Abortable): Promise<InstanceReport | undefined>
  /** Runs `cleanup`, then deletes the instance's objects, its children and its record. */
  uninstall(
    options: UninstallOptions & Abortable,
  ): Promise<{ readonly changes: ReadonlyArray<Change> }>
}

/** Runs packages on the engine's cluster, with its field manager and warnings, until it is closed. */
export function packageRunner(engine: Engine): PackageRunner {
  const caller = callerOf(engine)
  if (!caller) throw new TypeError("packageRunner: expected an engine that createEngine() returned")
  const { call, withDefaults } = caller
  return {
    run: (operator, given) =>
      call(withDefaults(given), { ...RUN_PACKAGE, ...ABORTABLE }, (it) => runPackage(operator, it)),
    diff: (operator, given) =>
      call(withDefaults(given), { ...DIFF_PACKAGE, ...ABORTABLE }, (it) =>
        diffPackage(operator, it),
      ),
    inspect: (given) => call(given, { ...INSPECT, ...ABORTABLE }, inspectInstance),
    uninstall: (given) =>
      call(withDefaults(given), { ...UNINSTALL, ...ABORTABLE }, uninstallPackage),
  }
}
