import { MAX_READ_SINGLY, MIN_LISTED } from "../../live/read.ts"
import { stringAt } from "../../model/object/json.ts"
import { holdsData, isCrd, isJob, isNamespace, kindDefinedBy } from "../../model/object/kinds.ts"
import type { KubeObject } from "../../model/object/KubeObject.ts"
import { groupBy } from "../../model/object/order.ts"
import {
  bareObject,
  groupKindOf,
  type KindRef,
  type ObjectRef,
  refOf,
} from "../../model/object/ref.ts"
import type { ReconcileOptions } from "../../model/options.ts"
import { hasReadyAnnotation } from "../../model/readiness/annotation.ts"
import { readyOnceStored, relatedRefs } from "../../model/readiness/judge.ts"
import { podSelectorOf } from "../../model/readiness/podTrouble.ts"
import { refOfOwner, type SetIdentity } from "../../model/set/identity.ts"
import type { TeardownOptions, WaitOptions } from "../../model/task/options.ts"
import { deletesItsClaims } from "../../writer/gate/statefulSets.ts"

/** Verbs on a kind, before discovery has told its plural and its scope. */
export interface Need extends KindRef {
  readonly verbs: ReadonlyArray<string>
  readonly namespace?: string | undefined
  readonly name?: string | undefined
  /** The right is asked for in a namespace, even if the kind is cluster-scoped. */
  readonly isLocal?: boolean
  /** The right holds in all namespaces, even if the kind is namespaced. */
  readonly isGlobal?: boolean
  /** The right is needed only if the set's owner can own an object of this scope and namespace. */
  readonly ifOwnable?: boolean
}

export interface PossibleMember {
  readonly object: KubeObject
  readonly isKept: boolean
}

const CLAIM = { apiVersion: "v1", kind: "PersistentVolumeClaim" }
const POD = { apiVersion: "v1", kind: "Pod" }
const STORAGE_CLASS = { apiVersion: "storage.k8s.io/v1", kind: "StorageClass" }

/** The options of `Plan.rbac` that decide which requests a task makes. */
export interface NeedOptions extends Pick<ReconcileOptions, "wait" | "readiness" | "checkOwner"> {
  readonly watch?: boolean | undefined
  readonly watchCache?: boolean | undefined
  readonly explainTimeouts?: boolean | undefined
  readonly byName?: boolean | undefined
}

/** Gathers the requests that the engine may make. Each kind of task adds its own. */
export class Needs {
  readonly all: Array<Need> = []
  readonly options: NeedOptions
  readonly set: SetIdentity | undefined
  /** All that the set may hold. */
  readonly members: ReadonlyArray<PossibleMember>

  constructor(
    options: NeedOptions,
    set: SetIdentity | undefined,
    members: ReadonlyArray<PossibleMember>,
  ) {
    this.options = options
    this.set = set
    this.members = members
    if (options.checkOwner && set?.owner)
      this.all.push({ ...refOfOwner(set.owner), name: undefined, verbs: ["get"] })
  }

  toAwait(object: KubeObject, { ready }: WaitOptions): void {
    const { readiness, byName, explainTimeouts } = this.options
    const checks = [ready, readiness?.[groupKindOf(object)]].flatMap((it) => it ?? [])
    if (checks.length > 0 || hasReadyAnnotation(object) || !readyOnceStored(object))
      this.#follow(object)
    for (const ref of relatedRefs(object, checks))
      this.all.push({ ...ref, name: byName ? ref.name : undefined, verbs: ["get"] })
    // The server fills in the default class, whatever its name may be.
    if (takesDefaultClass(object)) this.all.push({ ...STORAGE_CLASS, verbs: ["get"] })
    if (explainTimeouts && ownsPods(object))
      this.all.push({ ...POD, namespace: object.metadata.namespace, verbs: ["list"] })
  }

  toRemove(members: ReadonlyArray<PossibleMember>, options: TeardownOptions): void {
    this.toRead(members.map(({ object }) => object))
    for (const { object, isKept } of members) {
      if (isKept) continue
      if (options.pruneData || !holdsData(object)) {
        this.toDelete(object, options)
        this.toSpareDependents(object)
      }
      // If someone has marked it `keep` since, it loses its reference to the owner instead.
      this.ifOwned(object, "patch")
    }
  }

  /** Without these, the gate cannot see or save what the object would take along. */
  toSpareDependents(object: KubeObject): void {
    if (deletesItsClaims(object))
      this.all.push({ ...CLAIM, namespace: object.metadata.namespace, verbs: ["list", "patch"] })
    const [apiVersion] = isCrd(object) ? kindDefinedBy(object).served : []
    const kind = stringAt(object, "spec", "names", "kind")
    if (apiVersion && kind) this.all.push({ apiVersion, kind, isGlobal: true, verbs: ["list"] })
  }

  /** Rights on an object that may carry a reference to the set's owner. */
  ifOwned(object: KubeObject, ...verbs: ReadonlyArray<string>): void {
    if (!this.set?.owner || holdsData(object)) return
    const name = this.options.byName ? object.metadata.name : undefined
    this.all.push({ ...refOf(object), name, verbs, ifOwnable: true })
  }

  toDelete(object: KubeObject, options: TeardownOptions): void {
    this.onObject(object, "delete")
    // The others go at once. Should a finalizer hold one, it is polled.
    const mayLinger = isNamespace(object) || !readyOnceStored(object)
    if (mayLinger && this.waits(options)) this.#follow(object)
  }

  toRead(objects: ReadonlyArray<KubeObject>): void {
    for (const object of objects) this.onObject(object, "get")
    if (this.options.watch === false || objects.length <= MAX_READ_SINGLY) return
    const collections = groupBy(objects, (it) => `${groupKindOf(it)} ${it.metadata.namespace}`)
    for (const [first, ...others] of collections.values())
      if (first && others.length + 1 >= MIN_LISTED) this.onKind(first, "list")
  }

  /** The tasks of a large plan share lists, and a later run may have to find by label what some created. */
  toShareLists(foundByLabel: ReadonlyArray<PossibleMember>): void {
    if (!this.set || this.options.watch === false) return
    const listed = [...groupBy(this.members, ({ object }) => groupKindOf(object)).values()].filter(
      ({ length }) => length >= MIN_LISTED,
    )
    for (const { object } of [...listed.flat(), ...foundByLabel]) this.onKind(object, "list")
  }

  /** For an object that a value reads. It is watched while it is awaited, and by the watch cache. */
  toReadSource(ref: ObjectRef): void {
    const object = bareObject(ref)
    this.onObject(object, "get")
    if (this.options.watchCache) this.onKind(object, "list", "watch")
    else this.#follow(object)
  }

  onRecord(...verbs: ReadonlyArray<string>): void {
    if (!this.set) return
    const { record } = this.set
    this.all.push({ ...record, name: this.narrowly(record.name), verbs })
    if (this.options.watchCache)
      this.all.push({ ...record, name: undefined, verbs: ["list", "watch"] })
  }

  /** Strong rights are limited to one name, except that each owner has names of its own. */
  narrowly(name: string): string | undefined {
    return this.options.byName || !this.set?.owner ? name : undefined
  }

  waits(options: { readonly wait?: boolean | undefined }): boolean {
    return options.wait ?? this.options.wait ?? true
  }

  #follow(object: KubeObject): void {
    if (this.options.watch !== false) this.onKind(object, "list", "watch")
  }

  onObject(object: KubeObject, ...verbs: ReadonlyArray<string>): void {
    if (this.options.byName) this.all.push({ ...refOf(object), verbs })
    else this.onKind(object, ...verbs)
  }

  onKind(object: KubeObject, ...verbs: ReadonlyArray<string>): void {
    this.all.push({ ...refOf(object), name: undefined, verbs })
  }
}

/** A Job's selector is made by the server. */
const ownsPods = (object: KubeObject): boolean =>
  isJob(object) || podSelectorOf(object) !== undefined

const takesDefaultClass = (object: KubeObject): boolean =>
  groupKindOf(object) === "PersistentVolumeClaim" &&
  stringAt(object, "spec", "storageClassName") === undefined
