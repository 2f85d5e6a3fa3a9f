import { isRecord, jsonEquals } from "./json.ts"
import type { KubeObject, ObjectMeta } from "./KubeObject.ts"

export const withMetadata = (object: KubeObject, fields: Partial<ObjectMeta>): KubeObject => ({
  ...object,
  metadata: { ...object.metadata, ...fields },
})

export const withAnnotations = (
  object: KubeObject,
  annotations: Readonly<Record<string, string>>,
): KubeObject =>
  withMetadata(object, { annotations: { ...object.metadata.annotations, ...annotations } })

/**
 * A copy without the field at `path`, where `*` stands for every item of a list. It shares all
 * that is unchanged with the original, and is the original when nothing matched.
 */
export function without<A>(
  value: A,
  path: ReadonlyArray<string>,
  when: (field: unknown) => boolean = () => true,
): A {
  const [key, ...rest] = path
  if (key === undefined) return value
  if (Array.isArray(value)) {
    const items = value.map((item: unknown, index) =>
      key === "*" || key === String(index) ? without(item, rest, when) : item,
    )
    return items.some((item, index) => item !== value[index]) ? (items as A) : value
  }
  if (!isRecord(value) || !Object.hasOwn(value, key)) return value
  const { [key]: field, ...others } = value
  if (rest.length === 0) return when(field) ? (others as A) : value
  const edited = without(field, rest, when)
  return edited === field ? value : { ...value, [key]: edited }
}

/** The server ignores the version of an object that it creates, and no stored object has this one. */
const NO_SUCH_VERSION = "9007199254740991"

/** Makes an apply fail with `Conflict` unless the object is absent, or still at this version. */
export const withPrecondition = (
  object: KubeObject,
  resourceVersion: string | undefined,
): KubeObject => withMetadata(object, { resourceVersion: resourceVersion ?? NO_SUCH_VERSION })

const VOLATILE = [["status"], ["metadata", "resourceVersion"], ["metadata", "managedFields"]]

/** Whether two versions of an object differ in nothing but status and bookkeeping. */
export const sameContent = (left: KubeObject, right: KubeObject): boolean =>
  left.metadata.generation === right.metadata.generation &&
  jsonEquals(withoutVolatile(left), withoutVolatile(right))

const withoutVolatile = (object: KubeObject): KubeObject =>
  VOLATILE.reduce((rest, path) => without(rest, path), object)
