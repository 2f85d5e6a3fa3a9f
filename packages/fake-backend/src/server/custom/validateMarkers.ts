// The markers that say how a schema's lists and maps merge.
import { child, optional, texts, type Tree } from "../tree.ts"
import type { Problems } from "../validation/Problems.ts"
import { LIST_KEYS, LIST_TYPE, MAP_TYPE, PRESERVES } from "./schema.ts"

function validateListKeys(problems: Problems, path: string, schema: Tree): void {
  const [keys, item] = [texts(schema, LIST_KEYS), child(schema, "items")]
  if (keys.length === 0)
    problems.required(`${path}.${LIST_KEYS}`, `must not be empty if ${LIST_TYPE} is map`)
  if (!schema["items"])
    return problems.required(`${path}.items`, `must have a schema if ${LIST_TYPE} is map`)
  if (item["type"] !== "object") {
    return problems.invalid(
      `${path}.items.type`,
      item["type"],
      `must be object if parent array's ${LIST_TYPE} is map`,
    )
  }
  if (new Set(keys).size < keys.length)
    problems.invalid(`${path}.${LIST_KEYS}`, keys, "must not contain duplicate entries")
  for (const key of keys) {
    const [property, at] = [
      optional(child(item, "properties"), key),
      `${path}.items.properties[${key}]`,
    ]
    if (!property)
      problems.invalid(`${path}.${LIST_KEYS}`, keys, "entries must all be names of item properties")
    else if (property["type"] === "array" || property["type"] === "object") {
      problems.invalid(
        `${at}.type`,
        property["type"],
        `must be a scalar type if parent array's ${LIST_TYPE} is map`,
      )
    }
    if (property && property["default"] === undefined && !texts(item, "required").includes(key)) {
      problems.required(
        `${at}.default`,
        `this property is in ${LIST_KEYS}, so it must have a default or be a required property`,
      )
    }
    if (property?.["nullable"])
      problems.forbidden(
        `${at}.nullable`,
        `this property is in ${LIST_KEYS}, so it cannot be nullable`,
      )
  }
}

export function validateMarkers(problems: Problems, path: string, schema: Tree): void {
  const [listType, item] = [schema[LIST_TYPE], child(schema, "items")]
  problems.oneOf(`${path}.${LIST_TYPE}`, listType, ["atomic", "set", "map"])
  problems.oneOf(`${path}.${MAP_TYPE}`, schema[MAP_TYPE], ["atomic", "granular"])
  for (const [marker, type] of [
    [LIST_TYPE, "array"],
    [MAP_TYPE, "object"],
  ] as const) {
    if (schema[marker] === undefined || schema["type"] === type) continue
    const detail = `must be ${type} if ${marker} is specified`
    if (schema["type"]) problems.invalid(`${path}.type`, schema["type"], detail)
    else problems.required(`${path}.type`, detail)
  }
  if (listType === "map") validateListKeys(problems, path, schema)
  else if (schema[LIST_KEYS] && listType)
    problems.invalid(`${path}.${LIST_TYPE}`, listType, `must be map if ${LIST_KEYS} is non-empty`)
  else if (schema[LIST_KEYS])
    problems.required(`${path}.${LIST_TYPE}`, `must be map if ${LIST_KEYS} is non-empty`)
  const [marker, fallback] =
    item["type"] === "array" ? [LIST_TYPE, "atomic"] : [MAP_TYPE, "granular"]
  const holdsCollections = item["type"] === "array" || item["type"] === "object"
  if (listType === "set" && holdsCollections && (item[marker] ?? fallback) !== "atomic") {
    problems.invalid(
      `${path}.items.${marker}`,
      item[marker],
      `must be atomic as item of a list with ${LIST_TYPE}=set`,
    )
  }
  if ((listType === "set" || listType === "map") && item["nullable"]) {
    problems.forbidden(
      `${path}.items.nullable`,
      `cannot be nullable when ${LIST_TYPE} is ${listType}`,
    )
  }
  if (schema[PRESERVES] === false)
    problems.invalid(`${path}.${PRESERVES}`, false, "must be true or undefined")
}
