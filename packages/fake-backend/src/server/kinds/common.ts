import { jsonEquals } from "#core"
import type { KindRules } from "../rest/Call.ts"
import { child, ensure, metaOf, put, text, texts, type Tree } from "../tree.ts"

export const differsIn =
  (...keys: ReadonlyArray<string>) =>
  (object: Tree, old: Tree): boolean =>
    keys.some((key) => !jsonEquals(object[key], old[key]))

export const specChanged = differsIn("spec")

/** Sets each key that is absent. */
export function fill(tree: Tree | undefined, defaults: Tree): void {
  if (tree) for (const key in defaults) tree[key] ??= defaults[key]
}

/** The same for fields in which Go cannot tell an empty text from an absent one. */
export function fillBlank(tree: Tree | undefined, defaults: Tree): void {
  if (tree) for (const key in defaults) tree[key] ||= defaults[key]
}

export function addFinalizer(object: Tree, name: string): void {
  const finalizers = texts(metaOf(object), "finalizers")
  if (!finalizers.includes(name)) ensure(object, "metadata")["finalizers"] = [...finalizers, name]
}

/** For a status subresource that leaves these parts of the metadata alone. */
export const keepsMetadata =
  (...keys: ReadonlyArray<string>): NonNullable<KindRules["prepareStatus"]> =>
  (object, old) => {
    for (const key of keys) put(metaOf(object), key, metaOf(old)[key])
  }

/** The name of the newest class that carries the annotation which makes it the default. */
export function newestDefault(classes: ReadonlyArray<Tree>, annotation: string): string {
  const key = (metadata: Tree): string => text(metadata, "creationTimestamp")
  const [newest] = classes
    .map(metaOf)
    .filter((metadata) => child(metadata, "annotations")[annotation] === "true")
    .sort((a, b) =>
      key(a) === key(b) ? (text(a, "name") < text(b, "name") ? -1 : 1) : key(a) > key(b) ? -1 : 1,
    )
  return text(newest, "name")
}
