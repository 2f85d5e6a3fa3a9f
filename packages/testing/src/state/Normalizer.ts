import type { KubeObject } from "kubeplan"
import {
  type AppliedAs,
  groupKindOf,
  identityOf,
  PART_OF,
  policyOf,
  refOf,
  RESTART_MARK,
  valueAt,
  without,
} from "#core"
import { type Compared, isSetRecord, type State, timeless } from "./comparison.ts"
import { withPlaceholders } from "./placeholders.ts"

export type Normalize = (object: KubeObject) => KubeObject | undefined

const BUILT_IN_OWNERS = new Set(["apps/v1", "batch/v1", "v1"])
const DERIVED = new Set(["ReplicaSet", "ControllerRevision", "EndpointSlice", "Pod"])
const IN_EVERY_NAMESPACE = new Set(["ServiceAccount default", "ConfigMap kube-root-ca.crt"])
/** These fields follow from addresses and passwords, or from where a Pod was scheduled. */
const INCIDENTAL_FIELDS = [
  ["spec", "template", "metadata", "annotations", RESTART_MARK],
  ["metadata", "annotations", RESTART_MARK],
  ["metadata", "labels", "controller-revision-hash"],
  ["spec", "nodeName"],
]

/** Events and the Leases of elections only record what happened. They are not desired state. */
export const isEventOrLease = (object: KubeObject): boolean =>
  ["Event", "Event.events.k8s.io"].includes(groupKindOf(object)) ||
  (object.kind === "Lease" && valueAt(object, "spec", "renewTime") !== undefined)

/**
 * Whether Kubernetes makes it for another object. A StatefulSet's Pods are compared all the same,
 * since controllers restart them.
 */
function isDerived({ kind, metadata }: KubeObject): boolean {
  if (IN_EVERY_NAMESPACE.has(`${kind} ${metadata.name}`)) return true
  const owner = DERIVED.has(kind) && metadata.ownerReferences?.find((it) => it.controller)
  if (!owner || !BUILT_IN_OWNERS.has(owner.apiVersion)) return false
  return kind !== "Pod" || owner.kind !== "StatefulSet"
}

export const isCompared = (object: KubeObject): boolean =>
  !isEventOrLease(object) && !isSetRecord(object) && !isDerived(object)

export const keyIn = (secret: KubeObject, key: string): string =>
  `${identityOf(refOf(secret))} ${key}`

/** Strips the objects of one cluster of all that may rightly differ in another cluster. */
export class Normalizer {
  /** Every UID that the cluster has given out. */
  readonly uids = new Set<string>()
  readonly #applied = new Map<string, AppliedAs>()
  readonly #normalize: Normalize
  readonly #generated: ReadonlySet<string>

  /** `generated` holds the keys of Secrets that are known to differ between clusters. */
  constructor(normalize: Normalize = (it) => it, generated: ReadonlySet<string> = new Set()) {
    this.#normalize = normalize
    this.#generated = generated
  }

  /** Learns from the engine how it last applied an object, whichever kind of task did so. */
  readonly onApplied = (applied: AppliedAs): void =>
    void this.#applied.set(applied.identity, applied)

  /** The identity by which it is compared, or `undefined` if it is left out. */
  identityOf(object: KubeObject): string | undefined {
    const normal = isCompared(object) && this.#normalize(timeless(object, this.uids))
    return normal ? identityOf(refOf(normal)) : undefined
  }

  isGenerated(secret: KubeObject, key: string): boolean {
    return this.#generated.has(keyIn(secret, key)) || this.#isSetOnce(secret, key)
  }

  stateOf(all: ReadonlyArray<KubeObject>): State {
    const objects = all.filter(isCompared)
    const loosely = withPlaceholders(objects, {
      isGenerated: (secret, key) => this.isGenerated(secret, key),
      withPorts: true,
    })
    const strictly = withPlaceholders(objects, {
      isGenerated: (secret, key) => this.#generated.has(keyIn(secret, key)),
      withPorts: false,
    })
    const state = new Map<string, Compared[]>()
    for (const stored of objects) {
      const plain = timeless(this.#withoutHistory(stored), this.uids)
      const object = this.#normalize(loosely(plain))
      if (!object) continue
      const identity = identityOf(refOf(object))
      let literal: KubeObject | undefined
      const literally = (): KubeObject => (literal ??= this.#normalize(strictly(plain)) ?? object)
      const compared = {
        object,
        get literal() {
          return literally()
        },
      }
      state.set(identity, [...(state.get(identity) ?? []), compared])
    }
    return state
  }

  #policyOf(object: KubeObject): Omit<AppliedAs, "identity"> {
    const applied = this.#applied.get(identityOf(refOf(object)))
    return applied ?? { policy: policyOf(object, {}), isOnce: false }
  }

  #isSetOnce(secret: KubeObject, key: string): boolean {
    const { createOnly, ignore } = this.#policyOf(secret).policy
    return createOnly || ignore.some(([map, it = key]) => map === "data" && it === key)
  }

  /**
   * Removes the fields that are set only once or left to others, since they may show an earlier
   * input.
   */
  #withoutHistory(object: KubeObject): KubeObject {
    const { policy, isOnce } = this.#policyOf(object)
    const { apiVersion, kind, metadata } = object
    if (!policy.createOnly && !(isOnce && (kind === "Job" || kind === "Pod")))
      return [...policy.ignore, ...INCIDENTAL_FIELDS].reduce(
        (rest, it) => without(rest, it),
        object,
      )
    const marks = (all: Readonly<Record<string, string>> = {}): Record<string, string> =>
      Object.fromEntries(Object.entries(all).filter(([key]) => isMark(key)))
    const [labels, annotations] = [marks(metadata.labels), marks(metadata.annotations)]
    return { apiVersion, kind, metadata: { ...metadata, labels, annotations } }
  }
}

/** Whether a label or annotation says who owns an object, or that it is kept. */
const isMark = (key: string): boolean =>
  key === PART_OF || /^(kubeplan\.dev|helm\.sh|[\w.]+\.(argoproj|fluxcd)\.io)\//.test(key)
