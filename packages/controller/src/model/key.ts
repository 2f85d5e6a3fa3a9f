import type { KindRef, ObjectMeta, ObjectRef } from "kubeplan"

/** Names one object of a controller's kind: `namespace/name`, or `/name`. */
export type Key = string

export const keyOf = ({ namespace, name }: Pick<ObjectMeta, "name" | "namespace">): Key =>
  `${namespace ?? ""}/${name}`

export const namespaceOfKey = (key: Key): string => key.slice(0, key.indexOf("/"))

export function refOfKey({ apiVersion, kind }: KindRef, key: Key): ObjectRef {
  const namespace = namespaceOfKey(key)
  const name = key.slice(namespace.length + 1)
  return namespace ? { apiVersion, kind, namespace, name } : { apiVersion, kind, name }
}
