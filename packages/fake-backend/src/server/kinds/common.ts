import { isRecord, jsonEquals } from "#core"
import type { Call, Check } from "../rest/Call.ts"
import { child, ensure, int, metaOf, put, text, texts, type Tree } from "../tree.ts"
import { Field } from "../validation/Field.ts"

/** Adapts a check that takes a `Field` to the signature of `Check`. */
export const checking =
  (check: (object: Field, old: Tree | undefined, call: Call) => void): Check =>
  (problems, object, old, call) =>
    check(new Field(problems, object), old, call)

function holdersAt(
  value: unknown,
  steps: ReadonlyArray<string>,
  depth = 0,
  found: Array<Tree> = [],
): ReadonlyArray<Tree> {
  if (Array.isArray(value)) for (const item of value) holdersAt(item, steps, depth, found)
  else if (isRecord(value)) {
    const below = value[steps[depth] ?? ""]
    if (below !== undefined && depth === steps.length - 1) found.push(value)
    else holdersAt(below, steps, depth + 1, found)
  }
  return found
}

/**
 * Drops the fields whose feature gates are off by default, unless the stored object has them. A
 * dotted path passes through lists.
 */
export function dropsDisabled(
  ...paths: ReadonlyArray<string>
): (object: Tree, old: Tree | undefined) => void {
  const all = paths.map((path) => path.split("."))
  return (object, old) => {
    for (const steps of all) {
      const holders = holdersAt(object, steps)
      if (holders.length === 0 || holdersAt(old, steps).length > 0) continue
      for (const holder of holders) delete holder[steps.at(-1) ?? ""]
    }
  }
}

export const differsIn =
  (...keys: ReadonlyArray<string>) =>
  (object: Tree, old: Tree): boolean =>
    keys.some((key) => !jsonEquals(object[key], old[key]))

export const specChanged = differsIn("spec")

/** Sets each key that is absent. */
export function fill(tree: Tree | undefined, defaults: Tree): void {
  if (tree) for (const key in defaults) tree[key] ??= defaults[key]
}

/** Sets each key that is absent, empty or zero, for fields in which Go cannot tell these apart. */
export function fillBlank(tree: Tree | undefined, defaults: Tree): void {
  if (tree) for (const key in defaults) tree[key] ||= defaults[key]
}

/**
 * Raises the generation directly, for a kind that counts a change which `isNewGeneration` cannot
 * see.
 */
export function raiseGeneration(object: Tree, old: Tree): void {
  ensure(object, "metadata")["generation"] = int(metaOf(old), "generation") + 1
}

export function addFinalizer(object: Tree, name: string): void {
  const finalizers = texts(metaOf(object), "finalizers")
  if (!finalizers.includes(name)) ensure(object, "metadata")["finalizers"] = [...finalizers, name]
}

/**
 * Restores these metadata fields from the old object, for a subresource that may not change them.
 */
export const keepsMetadata =
  (...keys: ReadonlyArray<string>) =>
  (object: Tree, old: Tree): void => {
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
