// CEL's static types.

export interface Type {
  readonly name: string
  readonly params: ReadonlyArray<Type>
  /**
   * Only an object type has fields. Two object types are the same only if their names are equal.
   */
  readonly fields?: ReadonlyMap<string, Type>
  /** Stands for a type that is yet to be inferred. */
  readonly isVariable?: boolean
  /** The most characters, items or entries that a schema allows. */
  readonly maxSize?: number
}

export const typeNamed = (name: string, ...params: ReadonlyArray<Type>): Type => ({ name, params })

export const DYN = typeNamed("dyn")
export const BOOL = typeNamed("bool")
export const INT = typeNamed("int")
export const STRING = typeNamed("string")
export const NULL = typeNamed("null_type")
/**
 * The type of an expression whose error has been reported. It fits everywhere, to avoid further
 * errors.
 */
export const UNKNOWN = typeNamed("!error!")

export const DURATION = "google.protobuf.Duration"
export const TIMESTAMP = "google.protobuf.Timestamp"
export const OPTIONAL = "optional_type"

export const listOf = (item: Type): Type => typeNamed("list", item)
export const mapOf = (key: Type, value: Type): Type => typeNamed("map", key, value)
export const optionalOf = (value: Type): Type => typeNamed(OPTIONAL, value)

export const objectOf = (name: string, fields: Iterable<readonly [string, Type]>): Type => ({
  name,
  params: [],
  fields: new Map(fields),
})

export const paramOf = (type: Type, index = 0): Type => type.params[index] ?? DYN

export const isDynamic = ({ name }: Type): boolean => name === DYN.name || name === UNKNOWN.name

export const isSameType = (left: Type, right: Type): boolean =>
  left.name === right.name &&
  left.params.length === right.params.length &&
  left.params.every((param, index) => isSameType(param, paramOf(right, index)))

const SHORT_NAMES: Readonly<Record<string, string>> = {
  null_type: "null",
  [DURATION]: "duration",
  [TIMESTAMP]: "timestamp",
}

export const formatType = ({ name, params }: Type): string =>
  params.length > 0 ? `${name}(${params.map(formatType).join(", ")})` : (SHORT_NAMES[name] ?? name)

const LONG_NAMES: Readonly<Record<string, string>> = {
  duration: DURATION,
  timestamp: TIMESTAMP,
  optional: OPTIONAL,
}

/** Reads a list such as `map<K, V>, string`. A capital letter by itself is a type variable. */
export function parseTypes(source: string): ReadonlyArray<Type> {
  const tokens = source.match(/[\w.]+|[<>]/g) ?? []
  function untilClosed(): Array<Type> {
    const types: Array<Type> = []
    for (let name = tokens.shift(); name && name !== ">"; name = tokens.shift()) {
      const params = tokens[0] === "<" && tokens.shift() ? untilClosed() : []
      types.push({ name: LONG_NAMES[name] ?? name, params, isVariable: /^[A-Z]$/.test(name) })
    }
    return types
  }
  return untilClosed()
}
