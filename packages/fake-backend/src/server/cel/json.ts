// JSON without a schema, as admission policies and match conditions see it.
import { own, type Tree } from "../tree.ts"
import { CelMap, type List, type Value } from "./values.ts"

/** Converts a field when it is first read. */
export class LazyMap extends CelMap {
  readonly #keys: () => ReadonlyArray<string>
  readonly #read: (key: string) => Value | undefined
  readonly #known = new Map<string, Value | undefined>()

  constructor(keys: () => ReadonlyArray<string>, read: (key: string) => Value | undefined) {
    super()
    this.#keys = keys
    this.#read = read
  }

  get size(): number {
    return this.#keys().length
  }

  keys(): List {
    return this.#keys()
  }

  get(key: Value): Value | undefined {
    if (typeof key !== "string") return undefined
    if (!this.#known.has(key)) this.#known.set(key, this.#read(key))
    return this.#known.get(key)
  }
}

export function fromJson(json: unknown): Value {
  if (typeof json === "number") return Number.isInteger(json) ? BigInt(json) : json
  if (typeof json !== "object" || json === null) return (json ?? null) as Value
  if (Array.isArray(json)) return json.map(fromJson)
  const tree = json as Tree
  let keys: ReadonlyArray<string> | undefined
  return new LazyMap(
    () => (keys ??= Object.keys(tree).filter((key) => tree[key] !== undefined)),
    (key) => (own(tree, key) === undefined ? undefined : fromJson(tree[key])),
  )
}
