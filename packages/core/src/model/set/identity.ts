import * as Result from "effect/Result"
import type { RecordedOwner } from "../decisions/owner.ts"
import { digest } from "../object/digests.ts"
import { arrayAt, numberAt, stringAt, valueAt } from "../object/json.ts"
import type { KubeObject, Manifest, OwnerReference } from "../object/KubeObject.ts"
import { groupKindOf, type ObjectRef } from "../object/ref.ts"

export interface SetOptions {
  /** Names the set that the objects belong to. Without a set or an owner, nothing is recorded. */
  readonly set?: string | undefined
  /** The live object that the set belongs to, usually the host's custom resource. */
  readonly owner?: Manifest | undefined
  /** For objects that name none, and for the set's record. Default: the owner's, else the cluster's. */
  readonly namespace?: string | undefined
}

export interface Owner {
  readonly reference: OwnerReference
  readonly namespace: string | undefined
  readonly state: RecordedOwner
  readonly isTerminating: boolean
  /** It is being deleted with orphan propagation, and the garbage collector has not finished. */
  readonly isOrphaning: boolean
}

export interface SetIdentity {
  /** The ApplySet id, which members carry in their `part-of` label. */
  readonly id: string
  /** The Secret that holds the record. */
  readonly record: ObjectRef & { readonly namespace: string }
  readonly owner: Owner | undefined
}

const SET_NAME = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/
const MAX_SET_NAME = 200
const SET_PREFIX = "kubeplan-set."

export const namespaceFor = (options: SetOptions, fallback: string): string =>
  options.namespace || stringAt(options.owner, "metadata", "namespace") || fallback

export function identifySet(
  options: SetOptions,
  namespace: string,
): Result.Result<SetIdentity | undefined, string> {
  const { set } = options
  const owner = options.owner === undefined ? undefined : ownerOf(options.owner)
  if (typeof owner === "string") return Result.fail(owner)
  if (set !== undefined && (!SET_NAME.test(set) || set.length > MAX_SET_NAME)) {
    const rule = `at most ${MAX_SET_NAME} lower-case letters, digits, "-" and ".", with a letter or digit at each end`
    return Result.fail(`the set name "${set}" must be ${rule}`)
  }
  const name = owner ? ownedRecordName(owner, set) : set && `${SET_PREFIX}${set}`
  if (!name) return Result.succeed(undefined)
  const record = {
    apiVersion: "v1",
    kind: "Secret",
    namespace: owner?.namespace ?? namespace,
    name,
  }
  const id = `applyset-${digest(`${name}.${record.namespace}.Secret.`)}-v1`
  return Result.succeed({ id, record, owner })
}

function ownerOf(object: Manifest): Owner | string {
  const [apiVersion, kind] = [stringAt(object, "apiVersion"), stringAt(object, "kind")]
  const [name, uid] = [stringAt(object, "metadata", "name"), stringAt(object, "metadata", "uid")]
  if (!apiVersion || !kind || !name || !uid) {
    return "the owner needs apiVersion, kind, metadata.name and metadata.uid, as read from the cluster"
  }
  const namespace = stringAt(object, "metadata", "namespace") || undefined
  const metadata = valueAt(object, "metadata")
  const finalizers = arrayAt(metadata, "finalizers")
  // client-node's models hold their times as dates.
  const created = valueAt(metadata, "creationTimestamp")
  const state = {
    uid,
    generation: numberAt(metadata, "generation"),
    createdAt: created ? JSON.stringify(created).slice(1, 20) : undefined,
    resourceVersion: stringAt(metadata, "resourceVersion"),
    hasFinalizer: finalizers.some((it) => it !== "orphan" && it !== "foregroundDeletion"),
  }
  return {
    reference: { apiVersion, kind, name, uid },
    namespace,
    state,
    isTerminating: !!valueAt(metadata, "deletionTimestamp"),
    isOrphaning: finalizers.includes("orphan"),
  }
}

/** Readable, and unique by its digest, since not every object's name is a valid Secret name. */
function ownedRecordName({ reference }: Owner, set: string | undefined): string {
  const readable = `${reference.kind}-${reference.name}`.toLowerCase().replaceAll(/[^a-z0-9]/g, "-")
  const unique = digest(JSON.stringify([groupKindOf(reference), reference.name, set ?? ""]))
  const suffix = unique
    .toLowerCase()
    .replaceAll(/[^a-z0-9]/g, "0")
    .slice(0, 12)
  return `kubeplan-owner.${readable.slice(0, 120)}-${suffix}`
}

export function refOfOwner({ reference: { apiVersion, kind, name }, namespace }: Owner): ObjectRef {
  return namespace ? { apiVersion, kind, namespace, name } : { apiVersion, kind, name }
}

/** The garbage collector deletes a dependent whose namespaced owner is in another namespace. */
export const canOwn = (owner: Owner, dependent: ObjectRef): boolean =>
  owner.namespace === undefined || owner.namespace === dependent.namespace

/** How messages name the set that this Secret records. */
export function describeSet({
  metadata: { name, namespace, ownerReferences },
}: KubeObject): string {
  if (name.startsWith(SET_PREFIX))
    return `the set "${name.slice(SET_PREFIX.length)}" in the namespace ${namespace}`
  const [owner] = ownerReferences ?? []
  return owner
    ? `the set of ${owner.kind} ${owner.name}`
    : `the set that Secret ${namespace}/${name} records`
}
