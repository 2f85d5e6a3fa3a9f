import { without } from "../object/edit.ts"
import { isRecord, jsonEquals, valueAt } from "../object/json.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { APPLIED } from "../object/marks.ts"
import { isSecret } from "../object/ref.ts"
import { redact } from "../secret/redact.ts"
import { secretValues } from "../secret/values.ts"
import { type FieldChange, fieldChanges } from "./fields.ts"

const BOOKKEEPING = [
  ["status"],
  ["metadata", "annotations", APPLIED],
  ...[
    "name",
    "namespace",
    "uid",
    "resourceVersion",
    "generation",
    "creationTimestamp",
    "managedFields",
  ].map((field) => ["metadata", field]),
]

/** The changes that a person should see: no bookkeeping, and of a Secret only which keys change. */
export function visibleChanges(
  before: KubeObject | undefined,
  after: KubeObject,
): Array<FieldChange> {
  const [left, right] = [withoutBookkeeping(before), withoutBookkeeping(after)]
  if (!isSecret(after)) return fieldChanges(left, right)
  const values = [...(before ? secretValues(before) : []), ...secretValues(after)]
  return fieldChanges(masked(left, left, values, []), masked(right, left, values, []))
}

/** Only which fields change, for an object that was made from a Secret's values. */
export function withoutValues({ path, before, after }: FieldChange): FieldChange {
  const hidden = (value: unknown, word: string): unknown =>
    isRecord(value)
      ? Object.fromEntries(Object.entries(value).map(([key, it]) => [key, hidden(it, word)]))
      : word
  return {
    path,
    ...(before !== undefined && { before: hidden(before, "(hidden)") }),
    ...(after !== undefined && {
      after: hidden(after, before === undefined ? "(hidden)" : "(hidden, changed)"),
    }),
  }
}

function withoutBookkeeping(object: KubeObject | undefined): unknown {
  const { apiVersion: _apiVersion, kind: _kind, ...fields } = object ?? { apiVersion: "", kind: "" }
  const rest = BOOKKEEPING.reduce((value: object, path) => without(value, path), fields)
  const isEmpty = (value: unknown): boolean => jsonEquals(value, {})
  return without(without(rest, ["metadata", "annotations"], isEmpty), ["metadata"], isEmpty)
}

/** Annotations are hidden too, since tools keep copies of whole Secrets there, in any encoding. */
function masked(
  value: unknown,
  before: unknown,
  secrets: ReadonlyArray<string>,
  path: ReadonlyArray<string>,
): unknown {
  if (isRecord(value)) {
    return Object.fromEntries(
      Object.entries(value).map(([key, child]) => [
        key,
        masked(child, valueAt(before, key), secrets, [...path, key]),
      ]),
    )
  }
  const text = JSON.stringify(value)
  const isPublic =
    ["type", "immutable"].includes(path[0] ?? "") ||
    (path[0] === "metadata" && path[1] !== "annotations")
  if (isPublic && redact(text, secrets) === text) return value
  return before === undefined || jsonEquals(before, value) ? "(hidden)" : "(hidden, changed)"
}
