import { policyOf } from "../apply/policy.ts"
import { removesItself } from "../apply/ready.ts"
import { MAX_READ_SINGLY, MIN_LISTED } from "../live/read.ts"
import { stringAt } from "../object/json.ts"
import { holdsData, isNamespace } from "../object/kinds.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { groupBy } from "../object/order.ts"
import { groupKindOf, groupOf, type KindRef, refOf } from "../object/ref.ts"
import { readyOnceStored, relatedRefs } from "../readiness/judge.ts"
import { podSelectorOf } from "../readiness/podTrouble.ts"
import { refOfOwner, type SetIdentity } from "../set/identity.ts"
import type { BuiltInTask } from "../task/model.ts"
import type { ApplyOptions, TeardownOptions, WaitOptions } from "../task/options.ts"
import { RBAC_GROUP } from "./PolicyRule.ts"
import type { RbacOptions } from "./rbacOptions.ts"

/** Verbs on a kind, before discovery has told its plural and its scope. */
export interface Need extends KindRef {
  readonly verbs: ReadonlyArray<string>
  readonly namespace?: string | undefined
  readonly name?: string | undefined
  /** The right is asked for in a namespace, even if the kind is cluster-scoped. */
  readonly isLocal?: boolean
}

interface Member {
  readonly object: KubeObject
  readonly isKept: boolean
}

const POD = { apiVersion: "v1", kind: "Pod" }
const STORAGE_CLASS = { apiVersion: "storage.k8s.io/v1", kind: "StorageClass" }

/** A Toggle counts in both positions, since its switch is there to be turned. */
export function membersOf(task: BuiltInTask): ReadonlyArray<Member> {
  if (task._tag !== "Apply" && task._tag !== "Toggle") return []
  return task.objects.map((object) => ({ object, isKept: policyOf(object, task.options).keep }))
}

/** Gathers the requests that the engine may make for built-in tasks. */
export class Needs {
  readonly all: Array<Need> = []
  readonly #options: RbacOptions
  readonly #set: SetIdentity | undefined
  readonly #members: ReadonlyArray<Member>

  /** `members` are all that the set may hold. */
  constructor(options: RbacOptions, set: SetIdentity | undefined, members: ReadonlyArray<Member>) {
    this.#options = options
    this.#set = set
    this.#members = members
    if (options.checkOwner && set?.owner)
      this.all.push({ ...refOfOwner(set.owner), name: undefined, verbs: ["get"] })
  }

  add(task: BuiltInTask): void {
    switch (task._tag) {
      case "Apply":
        return this.#apply(task.objects, task.options)
      case "Toggle":
        this.#apply(task.objects, task.options)
        // Before it deletes, it looks whether any other member would go too.
        for (const { object } of this.#members) this.#onObject(object, "get")
        return this.#remove(membersOf(task), task.options)
      case "Delete":
        this.#record("get", "patch")
        this.#read(task.objects)
        return task.objects.forEach((object) => this.#delete(object, task.options))
      case "Wait":
        this.#read(task.objects)
        return task.objects.forEach((object) => this.#await(object, task.options))
      case "Prune":
        this.#record("get", "patch")
        return this.#remove(this.#members, task.options)
      case "Teardown":
        this.#record("get", "patch", "delete")
        return this.#remove(this.#members, task.options)
    }
  }

  #apply(objects: ReadonlyArray<KubeObject>, options: ApplyOptions): void {
    this.#record("get", "create", "patch")
    this.#read(objects)
    for (const object of objects) {
      // An apply is a patch, which creates under the object's name. Adopting is a patch too.
      this.#onObject(object, "create", "patch")
      const { recreate, keep, createOnly } = policyOf(object, options)
      if (recreate && !keep && !createOnly) {
        this.#onObject(object, "delete")
        // The dry run that comes before the delete is a POST, which has no name.
        this.#onKind(object, "create")
      }
      if (groupOf(object.apiVersion) === RBAC_GROUP) this.#grant(object)
      if (this.#set && this.#options.watchCache) this.#onKind(object, "list", "watch")
      if (!this.#waits(options)) continue
      this.#await(object, options)
      // Polling could miss how such a Job ends.
      if (removesItself(object)) this.#onKind(object, "list", "watch")
    }
  }

  /** The server lets nobody hand out rights that they lack, unless they may escalate or bind. */
  #grant(object: KubeObject): void {
    const { apiVersion, kind, metadata } = object
    if (kind === "Role" || kind === "ClusterRole") {
      const name = this.#narrowly(metadata.name)
      this.all.push({ ...refOf(object), name, verbs: ["escalate"] })
      return
    }
    const role = { kind: stringAt(object, "roleRef", "kind"), name: roleNameOf(object) }
    if (role.kind !== "Role" && role.kind !== "ClusterRole") return
    const isOurs = this.#members.some(
      ({ object: it }) => it.kind === role.kind && it.metadata.name === role.name,
    )
    this.all.push({
      apiVersion,
      kind: role.kind,
      namespace: metadata.namespace,
      name: isOurs ? this.#narrowly(role.name) : role.name,
      isLocal: kind === "RoleBinding",
      verbs: ["bind"],
    })
  }

  #await(object: KubeObject, { ready }: WaitOptions): void {
    const { readiness, byName, explainTimeouts } = this.#options
    const checks = [ready, readiness?.[groupKindOf(object)]].flatMap((it) => it ?? [])
    if (checks.length > 0 || !readyOnceStored(object)) this.#follow(object)
    for (const ref of relatedRefs(object, checks))
      this.all.push({ ...ref, name: byName ? ref.name : undefined, verbs: ["get"] })
    // The server fills in the default class, whatever its name may be.
    if (takesDefaultClass(object)) this.all.push({ ...STORAGE_CLASS, verbs: ["get"] })
    if (explainTimeouts && ownsPods(object))
      this.all.push({ ...POD, namespace: object.metadata.namespace, verbs: ["list"] })
  }

  #remove(members: ReadonlyArray<Member>, options: TeardownOptions): void {
    this.#read(members.map(({ object }) => object))
    for (const { object, isKept } of members)
      if (!isKept && (options.pruneData || !holdsData(object))) this.#delete(object, options)
  }

  #delete(object: KubeObject, options: TeardownOptions): void {
    this.#onObject(object, "delete")
    // The others go at once. Should a finalizer hold one, it is polled.
    const mayLinger = isNamespace(object) || !readyOnceStored(object)
    if (mayLinger && this.#waits(options)) this.#follow(object)
  }

  #read(objects: ReadonlyArray<KubeObject>): void {
    for (const object of objects) this.#onObject(object, "get")
    if (this.#options.watch === false || objects.length <= MAX_READ_SINGLY) return
    const collections = groupBy(objects, (it) => `${groupKindOf(it)} ${it.metadata.namespace}`)
    for (const [first, ...others] of collections.values())
      if (first && others.length + 1 >= MIN_LISTED) this.#onKind(first, "list")
  }

  #record(...verbs: ReadonlyArray<string>): void {
    if (!this.#set) return
    const { record } = this.#set
    this.all.push({ ...record, name: this.#narrowly(record.name), verbs })
    if (this.#options.watchCache)
      this.all.push({ ...record, name: undefined, verbs: ["list", "watch"] })
  }

  /** Strong rights are limited to one name, except that each owner has names of its own. */
  #narrowly(name: string): string | undefined {
    return this.#options.byName || !this.#set?.owner ? name : undefined
  }

  #waits(options: { readonly wait?: boolean | undefined }): boolean {
    return options.wait ?? this.#options.wait ?? true
  }

  #follow(object: KubeObject): void {
    if (this.#options.watch !== false) this.#onKind(object, "list", "watch")
  }

  #onObject(object: KubeObject, ...verbs: ReadonlyArray<string>): void {
    if (this.#options.byName) this.all.push({ ...refOf(object), verbs })
    else this.#onKind(object, ...verbs)
  }

  #onKind(object: KubeObject, ...verbs: ReadonlyArray<string>): void {
    this.all.push({ ...refOf(object), name: undefined, verbs })
  }
}

/** A Job's selector is made by the server. */
const ownsPods = (object: KubeObject): boolean =>
  groupKindOf(object) === "Job.batch" || podSelectorOf(object) !== undefined

const roleNameOf = (binding: KubeObject): string => stringAt(binding, "roleRef", "name") ?? ""

const takesDefaultClass = (object: KubeObject): boolean =>
  groupKindOf(object) === "PersistentVolumeClaim" &&
  stringAt(object, "spec", "storageClassName") === undefined
