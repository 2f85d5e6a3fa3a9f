import type { KubeObject } from "kubeplan"
import { fieldChanges } from "#core"
import type { LoggedChange } from "../request/FakeRequest.ts"
import type { StoreEvent } from "../server/ApiServer.ts"

const TYPES = { ADDED: "created", MODIFIED: "changed", DELETED: "deleted" } as const

function withoutBookkeeping(object: KubeObject): object {
  const { resourceVersion: _v, generation: _g, managedFields: _f, ...metadata } = object.metadata
  return { ...object, metadata }
}

export function describeChange({ type, object, previous }: StoreEvent): LoggedChange {
  const { name, namespace, resourceVersion = "" } = object.metadata
  const fields =
    type === "MODIFIED" && previous
      ? fieldChanges(withoutBookkeeping(previous), withoutBookkeeping(object)).map((it) => it.path)
      : []
  const { kind } = object
  return { type: TYPES[type], kind, ...(namespace && { namespace }), name, resourceVersion, fields }
}
