import { dirname, resolve } from "node:path"
import { isRecord, type JsonRecord, stringAt, valueAt } from "#core"
import { KubeconfigError } from "./errors.ts"

/** kubectl reads YAML 1.1, in which these are booleans. As names, they stay text. */
const YES = /^(?:y|Y|yes|Yes|YES|on|On|ON)$/
const NO = /^(?:n|N|no|No|NO|off|Off|OFF)$/

/** A cluster, user or context of a kubeconfig. A field of the wrong type is an error. */
export class Entry {
  readonly file: string
  /** As messages name it: `user "ann"`. */
  readonly label: string
  readonly fields: JsonRecord

  constructor(file: string, label: string, fields: JsonRecord) {
    this.file = file
    this.label = label
    this.fields = fields
  }

  error(detail: string): KubeconfigError {
    return new KubeconfigError({ file: this.file, detail: `${this.label}: ${detail}` })
  }

  /** An empty string counts as not set. */
  text(key: string): string | undefined {
    return this.#typed(key, "a string", (value) => typeof value === "string") || undefined
  }

  flag(key: string): boolean {
    const word = stringAt(this.fields, key) ?? ""
    if (YES.test(word) || NO.test(word)) return YES.test(word)
    return this.#typed(key, "true or false", (value) => typeof value === "boolean") ?? false
  }

  texts(key: string): ReadonlyArray<string> {
    const isTexts = (value: unknown): value is Array<string> =>
      Array.isArray(value) && value.every((item) => typeof item === "string")
    return this.#typed(key, "a list of strings", isTexts) ?? []
  }

  /** A path is relative to the file that holds it. */
  path(key: string): string | undefined {
    const path = this.text(key)
    return path && resolve(dirname(this.file), path)
  }

  child(key: string): Entry | undefined {
    const fields = this.#typed(key, "a map", isRecord)
    return fields && new Entry(this.file, `${this.label}: ${key}`, fields)
  }

  children(key: string): ReadonlyArray<Entry> {
    const isMaps = (value: unknown): value is Array<JsonRecord> =>
      Array.isArray(value) && value.every(isRecord)
    const items = this.#typed(key, "a list of maps", isMaps) ?? []
    return items.map((fields) => new Entry(this.file, `${this.label}: ${key}`, fields))
  }

  #typed<A>(key: string, expected: string, is: (value: unknown) => value is A): A | undefined {
    const value = valueAt(this.fields, key)
    if (value === undefined || value === null) return undefined
    if (is(value)) return value
    throw this.error(`${key} must be ${expected}`)
  }
}
