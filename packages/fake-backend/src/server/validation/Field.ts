import { isRecord, jsonEquals } from "#core"
import { own, type Tree } from "../tree.ts"
import type { NameRule } from "./names.ts"
import type { Problems } from "./Problems.ts"

export const MAX_INT32 = 2 ** 31 - 1

const NO_TREE: Tree = Object.freeze({})
const NO_FIELDS: ReadonlyArray<Field> = Object.freeze([])

/**
 * A place in a decoded object: its value, and the means to report what is wrong with it. An absent
 * value reads as Go's zero. The path is spelt out only for a report, so valid objects stay cheap.
 */
export class Field {
  readonly value: unknown
  /** The value, if it is an object. */
  readonly tree: Tree
  readonly problems: Problems
  /** The key or index under which the parent holds it. */
  readonly name: string
  readonly #parent: Field | undefined
  readonly #bracketed: boolean

  constructor(problems: Problems, value: unknown, name = "", parent?: Field, bracketed = false) {
    this.problems = problems
    this.value = value ?? undefined
    this.tree = isRecord(value) ? value : NO_TREE
    this.name = name
    this.#parent = parent
    this.#bracketed = bracketed
  }

  get path(): string {
    const above = this.#parent?.path ?? ""
    if (this.#bracketed) return `${above}[${this.name}]`
    return above ? `${above}.${this.name}` : this.name
  }

  get isSet(): boolean {
    return this.value !== undefined
  }

  get text(): string {
    return typeof this.value === "string" ? this.value : ""
  }

  get int(): number {
    return typeof this.value === "number" ? this.value : 0
  }

  /** The number of items in a list. */
  get length(): number {
    return Array.isArray(this.value) ? this.value.length : 0
  }

  /** The value of a child. */
  get(key: string): unknown {
    return this.tree[key] ?? undefined
  }

  has(key: string): boolean {
    return this.get(key) !== undefined
  }

  at(key: string): Field {
    return new Field(this.problems, this.get(key), key, this)
  }

  /** A child, unless it is absent. */
  given(key: string): Field | undefined {
    return this.has(key) ? this.at(key) : undefined
  }

  /** Returns the children with these keys that are present. */
  givenOf(keys: ReadonlyArray<string>): ReadonlyArray<Field> {
    return keys.filter((key) => this.has(key)).map((key) => this.at(key))
  }

  /** A child, unless it is absent, empty or zero. */
  filled(key: string): Field | undefined {
    return this.get(key) ? this.at(key) : undefined
  }

  /** An entry of a map, or an item of a list. */
  entry(key: string | number): Field {
    const value = Array.isArray(this.value) ? this.value[Number(key)] : own(this.tree, `${key}`)
    return new Field(this.problems, value, `${key}`, this, true)
  }

  /** The items of this list, or of the child's. */
  items(key?: string): ReadonlyArray<Field> {
    if (key !== undefined) return this.given(key)?.items() ?? NO_FIELDS
    return Array.isArray(this.value) ? this.value.map((_, index) => this.entry(index)) : NO_FIELDS
  }

  /** The entries of this map, or of the child's. */
  entries(key?: string): ReadonlyArray<Field> {
    if (key !== undefined) return this.given(key)?.entries() ?? NO_FIELDS
    return Object.keys(this.tree).map((name) => this.entry(name))
  }

  /**
   * Returns a field with this path and another value. The real server reports many errors under a
   * path that is not the value's own.
   */
  holding(value: unknown): Field {
    return new Field(this.problems, value, this.name, this.#parent, this.#bracketed)
  }

  required(detail?: string): void {
    this.problems.required(this.path, detail)
  }

  invalid(detail: string): void {
    this.problems.invalid(this.path, this.value, detail)
  }

  forbidden(detail: string): void {
    this.problems.forbidden(this.path, detail)
  }

  duplicate(): void {
    this.problems.duplicate(this.path, this.value)
  }

  notFound(): void {
    this.problems.notFound(this.path, this.text)
  }

  unsupported(supported: ReadonlyArray<unknown>): void {
    this.problems.unsupported(this.path, this.value ?? "", supported)
  }

  /** Reports each of these children that is absent, empty or zero. */
  require(...keys: ReadonlyArray<string>): void {
    for (const key of keys) if (!this.get(key)) this.at(key).required()
  }

  /** Reports each of these children that is there. */
  forbid(keys: ReadonlyArray<string>, detail: string): void {
    for (const key of keys) this.given(key)?.forbidden(detail)
  }

  /** Reports each complaint of a rule such as `dnsLabel`, and gives whether there was none. */
  check(rule: NameRule): boolean {
    const complaints = rule(this.text)
    for (const detail of complaints) this.problems.invalid(this.path, this.text, detail)
    return complaints.length === 0
  }

  requiredAs(rule: NameRule): void {
    if (this.value) this.check(rule)
    else this.required()
  }

  /** An absent value counts as empty. */
  oneOf(supported: ReadonlyArray<unknown>): void {
    if (!supported.includes(this.value ?? "")) this.unsupported(supported)
  }

  requiredOneOf(supported: ReadonlyArray<unknown>): void {
    if (this.value) this.oneOf(supported)
    else this.required()
  }

  between(least: number, most: number): void {
    if (this.int >= least && this.int <= most) return
    this.holding(this.int).invalid(`must be between ${least} and ${most}, inclusive`)
  }

  positive(): void {
    if (this.int <= 0) this.holding(this.int).invalid("must be greater than 0")
  }

  /** Reports each of these children that is negative. */
  nonNegative(...keys: ReadonlyArray<string>): void {
    for (const key of keys) {
      const value = this.get(key)
      if (typeof value === "number" && value < 0)
        this.at(key).invalid("must be greater than or equal to 0")
    }
  }

  maxLength(limit: number): void {
    if (this.text.length > limit) this.problems.tooLong(this.path, limit)
  }

  /** Reports a list that is too long, and returns whether it is within the limit. */
  maxItems(limit: number): boolean {
    if (this.length > limit) this.problems.tooMany(this.path, this.length, limit)
    return this.length <= limit
  }

  equals(other: unknown): boolean {
    return jsonEquals(this.value ?? null, other ?? null)
  }

  immutable(old: unknown): void {
    if (!this.equals(old)) this.invalid("field is immutable")
  }

  /** Runs the checks, and gives whether they found nothing. */
  passes(checks: () => void): boolean {
    const before = this.problems.all.length
    checks()
    return this.problems.all.length === before
  }
}

/** The fields whose key an earlier one has too. Without `keyOf`, a field's key is its value. */
export function repeats(
  fields: ReadonlyArray<Field>,
  keyOf: (field: Field) => unknown = (field) => field.value,
): ReadonlyArray<Field> {
  if (fields.length < 2) return NO_FIELDS
  const seen = new Set<unknown>()
  return fields.filter((field) => seen.size === seen.add(keyOf(field)).size)
}

/** Reports each item whose child `key` an earlier item has too. */
export function uniqueBy(fields: ReadonlyArray<Field>, key: string): void {
  for (const field of repeats(fields, (one) => one.get(key))) field.at(key).duplicate()
}

/** A key for `repeats` that is made of several children. */
export const byKeys =
  (...keys: ReadonlyArray<string>) =>
  (field: Field): string =>
    JSON.stringify(keys.map((key) => field.get(key)))
