import { isRecord, type JsonRecord, valueAt } from "#core"
import { PackageError } from "../errors.ts"

/** Reads the fields of a parsed YAML map, and says where one has the wrong shape. */
export class Fields {
  readonly #record: JsonRecord
  readonly #file: string
  readonly #path: string

  constructor(value: unknown, file: string, path = "") {
    this.#file = file
    this.#path = path
    if (value !== undefined && value !== null && !isRecord(value)) {
      throw new PackageError({ file, detail: `${path || "the document"} must be a map` })
    }
    this.#record = value ?? {}
  }

  keys(): ReadonlyArray<string> {
    return Object.keys(this.#record)
  }

  /** Null counts as absent. */
  value(key: string): unknown {
    return valueAt(this.#record, key) ?? undefined
  }

  /** A number or boolean in a text field becomes text. */
  text(key: string): string | undefined {
    const value = this.value(key)
    return value === undefined ? undefined : this.#asText(value, key) || undefined
  }

  name(key = "name"): string {
    return this.text(key) ?? this.#refuse(key, "is missing")
  }

  flag(key: string, fallback = false): boolean {
    const value = this.value(key) ?? fallback
    return typeof value === "boolean" ? value : this.#refuse(key, "must be true or false")
  }

  list(key: string): ReadonlyArray<unknown> {
    const value = this.value(key) ?? []
    return Array.isArray(value) ? value : this.#refuse(key, "must be a list")
  }

  texts(key: string): ReadonlyArray<string> {
    return this.list(key).map((item, index) => this.#asText(item, `${key}[${index}]`))
  }

  map(key: string): Fields {
    return new Fields(this.value(key), this.#file, this.#pathOf(key))
  }

  maps(key: string): ReadonlyArray<Fields> {
    const path = this.#pathOf(key)
    return this.list(key).map((item, index) => new Fields(item, this.#file, `${path}[${index}]`))
  }

  #asText(value: unknown, key: string): string {
    if (typeof value === "number" || typeof value === "boolean") return String(value)
    return typeof value === "string" ? value : this.#refuse(key, "must be text")
  }

  #pathOf(key: string): string {
    return this.#path === "" ? key : `${this.#path}.${key}`
  }

  #refuse(key: string, complaint: string): never {
    throw new PackageError({ file: this.#file, detail: `${this.#pathOf(key)} ${complaint}` })
  }
}
