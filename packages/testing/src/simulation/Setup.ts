import type { KubeObject, Manifest } from "kubeplan"
import type { FakeCluster, FakeClusterOptions } from "kubeplan/fake"
import type { ControllerLawName } from "../report/lawNames.ts"
import type { Normalize } from "../state/Normalizer.ts"
import type { Specs } from "./specs/Specs.ts"
import type { Subject } from "./Subject.ts"

export interface OwnerName {
  readonly name: string
  readonly namespace?: string | undefined
}

type Invariants = Readonly<Record<string, (cluster: FakeCluster) => boolean>>

/** What all runs of one check share. */
export interface Setup {
  readonly subject: Subject
  readonly seed: number
  readonly laws: ReadonlySet<ControllerLawName>
  readonly specs: Specs
  /** Most histories use only the first. The others show whether owners get in each other's way. */
  readonly owners: ReadonlyArray<OwnerName>
  /** These options include the bystanders and every CRD, also the optional ones. */
  readonly cluster: FakeClusterOptions
  readonly optionalCrds: ReadonlyArray<KubeObject>
  readonly bystanders: ReadonlyArray<Manifest>
  readonly normalize: Normalize | undefined
  readonly invariants: Invariants
  /** How many real milliseconds a pass may spend on work that the simulation cannot see. */
  readonly hangsAfterMs: number
  /** The keys of Secrets that have turned out to differ between two calm runs. */
  readonly generated: Set<string>
}
