import type { KubeObject } from "../object/KubeObject.ts"
import type { ObjectRef } from "../object/ref.ts"

export type Readiness =
  /** `note` says why waiting ended early, as for a paused Deployment. */
  | { readonly state: "Ready"; readonly note?: string }
  | { readonly state: "InProgress"; readonly reason: string }
  | { readonly state: "Failed"; readonly reason: string }

/** Judges a live object. `undefined` leaves the verdict to the next rule, in the end the built-in. */
export type ReadinessRule = (
  object: KubeObject,
  related: ReadonlyArray<KubeObject>,
) => Readiness | undefined

/** A rule, or a rule with the other objects it needs. Those that do not exist are left out. */
export type ReadinessCheck =
  | ReadinessRule
  | {
      readonly related: (object: KubeObject) => ReadonlyArray<ObjectRef>
      readonly rule: ReadinessRule
    }

/** Checks by `Kind.group`, such as `Certificate.cert-manager.io`; by `Kind` in the core group. */
export type ReadinessChecks = Readonly<Record<string, ReadinessCheck>>
