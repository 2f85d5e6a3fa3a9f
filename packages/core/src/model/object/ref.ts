import type { KubeObject, Manifest } from "./KubeObject.ts"

export interface KindRef {
  readonly apiVersion: string
  readonly kind: string
}

export interface ObjectRef extends KindRef {
  readonly namespace?: string | undefined
  readonly name: string
}

export const groupOf = (apiVersion: string): string =>
  apiVersion.slice(0, Math.max(apiVersion.indexOf("/"), 0))

export const versionOf = (apiVersion: string): string =>
  apiVersion.slice(apiVersion.indexOf("/") + 1)

/** `Deployment.apps`, or `ConfigMap` for the core group. */
export function groupKindOf({ apiVersion, kind }: KindRef): string {
  const group = groupOf(apiVersion)
  return group === "" ? kind : `${kind}.${group}`
}

/** Unlike `groupKindOf`, it tells the versions of a kind apart. */
export const kindKey = ({ apiVersion, kind }: KindRef): string => `${apiVersion}/${kind}`

export function refOf({ apiVersion, kind, metadata }: KubeObject): ObjectRef {
  const { namespace, name } = metadata
  return namespace ? { apiVersion, kind, namespace, name } : { apiVersion, kind, name }
}

/** An object with nothing but what the reference says. */
export const bareObject = ({ apiVersion, kind, namespace, name }: ObjectRef): KubeObject => ({
  apiVersion,
  kind,
  metadata: namespace ? { name, namespace } : { name },
})

/** Lets a reference stand where an object is expected. */
export function asManifest(target: ObjectRef | Manifest): Manifest {
  if (typeof target !== "object" || target === null || "metadata" in target) return target
  const { apiVersion, kind, name, namespace } = target as Partial<ObjectRef>
  return kind === undefined ? target : { apiVersion, kind, metadata: { name, namespace } }
}

/** Identity leaves the version out: one object is served under all versions of its kind. */
export function identityOf(ref: ObjectRef): string {
  // A template would keep its pieces in memory too, for each object of a cache.
  return [groupKindOf(ref), ref.namespace, ref.name].join("/")
}

/** How messages name an object (`ConfigMap shop/a`) or a kind (`Widget (example.com/v1)`). */
export function describeRef(ref: KindRef | ObjectRef): string {
  if (!("name" in ref)) return `${ref.kind} (${ref.apiVersion})`
  return `${ref.kind} ${ref.namespace ? `${ref.namespace}/` : ""}${ref.name}`
}

export const isSecret = (ref: KindRef): boolean => ref.kind === "Secret" && ref.apiVersion === "v1"

/** An object's reference, with the version and namespace under which the server has it. */
export interface Target {
  readonly ref: ObjectRef
  readonly identity: string
}

export const targetOf = (ref: ObjectRef): Target => ({ ref, identity: identityOf(ref) })
