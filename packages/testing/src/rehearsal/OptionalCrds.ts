import type { Manifest } from "kubeplan"
import type { FakeCluster } from "kubeplan/fake"
import { groupKindOf, kindOf, placedTasks, stringAt, tagOf } from "#core"
import type { AnyPlan } from "../check/options.ts"
import type { Trace } from "../report/Trace.ts"

export interface OptionalCrd {
  readonly kind: string
  readonly groupKind: string
  readonly manifest: Manifest
}

/** Installs and removes the optional CRDs of one cluster, and notes each change in the trace. */
export class OptionalCrds {
  readonly #all: ReadonlyArray<OptionalCrd>
  readonly #cluster: FakeCluster
  readonly #trace: Trace
  /** It is `undefined` at first, so that the trace also names the CRDs that start out absent. */
  #installed: ReadonlyArray<OptionalCrd> | undefined

  constructor(all: ReadonlyArray<OptionalCrd>, cluster: FakeCluster, trace: Trace) {
    this.#all = all
    this.#cluster = cluster
    this.#trace = trace
  }

  get installed(): ReadonlyArray<OptionalCrd> {
    return this.#installed ?? []
  }

  /** The CRDs of the objects that the plan turns on, and of the kinds that the user has declared. */
  neededBy(plan: AnyPlan, declared: ReadonlyArray<string>): OptionalCrd[] {
    const toggled = placedTasks(plan).flatMap(({ task }) => kindOf(task).switchesOn(task))
    const needed = new Set([...toggled.map(groupKindOf), ...declared])
    return this.#all.filter(({ kind, groupKind }) => needed.has(kind) || needed.has(groupKind))
  }

  /** Installs these CRDs, and removes the other optional ones. */
  installOnly(wanted: ReadonlyArray<OptionalCrd>): void {
    for (const crd of this.#all) {
      const [had, has] = [this.#installed?.includes(crd), wanted.includes(crd)]
      if (had === has) continue
      if (has) this.#cluster.installCrd(crd.manifest)
      else this.#cluster.uninstallCrd(crd.manifest)
      this.#trace.step(
        `The CRD of ${crd.kind} is ${has ? "installed" : had ? "removed" : "not installed"}`,
      )
    }
    this.#installed = wanted
  }

  /** Advice for a run that failed because an optional kind was not installed. */
  hintsFor(error: unknown): string[] {
    const kind = stringAt(error, "subject", "kind")
    return tagOf(error) === "UnknownKind" && this.#all.some((crd) => crd.kind === kind)
      ? [`${kind} is optional: put it in a Toggle, or say with "needs" which inputs need it`]
      : []
  }
}
