import { arrayAt, isRecord, recordAt, valueAt } from "./json.ts"
import { CRD } from "./kinds.ts"
import type { KubeObject } from "./KubeObject.ts"
import { groupKindOf } from "./ref.ts"

const SCHEMA_NAMES: Readonly<Record<string, string>> = {
  _default: "default",
  _enum: "enum",
  ...Object.fromEntries(
    [
      "embedded-resource",
      "int-or-string",
      "list-map-keys",
      "list-type",
      "map-type",
      "preserve-unknown-fields",
      "validations",
    ].map((name) => [`x_kubernetes_${name.replaceAll("-", "_")}`, `x-kubernetes-${name}`]),
  ),
}

/**
 * Gives client-node's renamed properties their wire names, in place. Only the places where its
 * models rename are touched: elsewhere `_from` is a key like any other.
 */
export function restoreWireNames(object: KubeObject): void {
  switch (groupKindOf(object)) {
    case "NetworkPolicy.networking.k8s.io":
      for (const rule of arrayAt(object, "spec", "ingress")) rename(rule, { _from: "from" })
      break
    case "LimitRange":
      for (const limit of arrayAt(object, "spec", "limits")) rename(limit, { _default: "default" })
      break
    case "ResourceSlice.resource.k8s.io":
      for (const device of arrayAt(object, "spec", "devices")) renameInDevice(device)
      break
    case CRD:
      for (const version of arrayAt(object, "spec", "versions")) {
        renameInSchema(valueAt(version, "schema", "openAPIV3Schema"))
      }
      break
    default:
  }
}

function renameInDevice(device: unknown): void {
  const details = valueAt(device, "basic") ?? device
  for (const value of Object.values(recordAt(details, "attributes"))) rename(value, { _int: "int" })
  for (const capacity of Object.values(recordAt(details, "capacity"))) {
    rename(valueAt(capacity, "requestPolicy"), { _default: "default" })
  }
}

function renameInSchema(schema: unknown): void {
  if (Array.isArray(schema)) return schema.forEach(renameInSchema)
  if (!isRecord(schema)) return
  rename(schema, SCHEMA_NAMES)
  Object.values(recordAt(schema, "properties")).forEach(renameInSchema)
  for (const key of ["items", "additionalProperties", "not", "allOf", "anyOf", "oneOf"]) {
    renameInSchema(schema[key])
  }
}

function rename(target: unknown, names: Readonly<Record<string, string>>): void {
  if (!isRecord(target)) return
  const fields: Record<string, unknown> = target
  for (const [modelName, wireName] of Object.entries(names)) {
    // With both spellings present, both are sent, and the server refuses the stray one.
    if (!Object.hasOwn(fields, modelName) || Object.hasOwn(fields, wireName)) continue
    fields[wireName] = fields[modelName]
    delete fields[modelName]
  }
}
