import { jsonEquals } from "#core"

/** A cause of a 422. */
export interface Problem {
  readonly reason: string
  readonly message: string
  readonly field: string
}

const show = (value: unknown): string => JSON.stringify(value) ?? "null"

/** Collects what is wrong with an object, in the server's words. */
export class Problems {
  readonly all: Array<Problem> = []

  add(reason: string, field: string, label: string, detail = ""): void {
    this.all.push({ reason, message: detail ? `${label}: ${detail}` : label, field })
  }

  required(field: string, detail?: string): void {
    this.add("FieldValueRequired", field, "Required value", detail)
  }

  invalid(field: string, value: unknown, detail: string): void {
    this.add("FieldValueInvalid", field, `Invalid value: ${show(value)}`, detail)
  }

  wrongType(field: string, value: unknown, detail: string): void {
    this.add("FieldValueTypeInvalid", field, `Invalid value: ${show(value)}`, detail)
  }

  forbidden(field: string, detail: string): void {
    this.add("FieldValueForbidden", field, "Forbidden", detail)
  }

  duplicate(field: string, value: unknown): void {
    this.add("FieldValueDuplicate", field, `Duplicate value: ${show(value)}`)
  }

  notFound(field: string, value: unknown): void {
    this.add("FieldValueNotFound", field, `Not found: ${show(value)}`)
  }

  tooLong(field: string, limit: number): void {
    const detail = `may not be more than ${limit} ${limit === 1 ? "byte" : "bytes"}`
    this.add("FieldValueTooLong", field, "Too long", detail)
  }

  tooMany(field: string, count: number, limit: number): void {
    const detail = `must have at most ${limit} ${limit === 1 ? "item" : "items"}`
    this.add("FieldValueTooMany", field, `Too many: ${count}`, detail)
  }

  /** An absent value passes. */
  oneOf(field: string, value: unknown, supported: ReadonlyArray<unknown>): void {
    if (value !== undefined && !supported.includes(value)) this.unsupported(field, value, supported)
  }

  unsupported(field: string, value: unknown, supported: ReadonlyArray<unknown>): void {
    const detail = `supported values: ${supported.map(show).join(", ")}`
    this.add("FieldValueNotSupported", field, `Unsupported value: ${show(value)}`, detail)
  }

  requiredOneOf(field: string, value: unknown, supported: ReadonlyArray<unknown>): void {
    if (value) this.oneOf(field, value, supported)
    else this.required(field)
  }

  /** Reports each complaint of a rule such as `dnsLabel`. */
  check(field: string, value: string, rule: (value: string) => ReadonlyArray<string>): void {
    for (const detail of rule(value)) this.invalid(field, value, detail)
  }

  requiredAs(field: string, value: string, rule: (value: string) => ReadonlyArray<string>): void {
    if (value === "") this.required(field)
    else this.check(field, value, rule)
  }

  immutable(field: string, value: unknown, old: unknown): void {
    if (!jsonEquals(value ?? null, old ?? null)) this.invalid(field, value, "field is immutable")
  }

  nonNegative(field: string, value: unknown): void {
    if (typeof value === "number" && value < 0) {
      this.invalid(field, value, "must be greater than or equal to 0")
    }
  }

  /** An absent value passes. */
  between(field: string, value: unknown, least: number, most: number): void {
    if (typeof value === "number" && (value < least || value > most)) {
      this.invalid(field, value, `must be between ${least} and ${most}, inclusive`)
    }
  }
}
