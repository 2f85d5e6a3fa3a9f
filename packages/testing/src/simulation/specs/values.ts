import fc from "fast-check"
import { arrayAt, canonicalJson, isRecord, numberAt, recordAt, stringAt, valueAt } from "#core"

/** A schema seldom says what a text is for, and its field's name often does. */
const TEXTS_BY_NAME: ReadonlyArray<readonly [RegExp, ReadonlyArray<string>]> = [
  [/image$/i, ["example.invalid/app:1", "example.invalid/app:2"]],
  [/(size|storage|memory|capacity)$/i, ["1Gi", "2Gi"]],
  [/cpu$/i, ["100m", "200m"]],
  [/(version|tag)$/i, ["1.0.0", "1.1.0"]],
  [/(schedule|cron)$/i, ["0 1 * * *", "0 2 * * *"]],
  [/(host|hostname|domain)$/i, ["a.example.invalid", "b.example.invalid"]],
  [/(url|uri|endpoint)$/i, ["https://a.example.invalid", "https://b.example.invalid"]],
  [/(timeout|interval|period|duration|ttl)$/i, ["30s", "60s"]],
  [/path$/i, ["/a", "/b"]],
]

const TEXTS_BY_FORMAT: Readonly<Record<string, ReadonlyArray<string>>> = {
  "date-time": ["2026-01-01T00:00:00Z", "2026-01-02T00:00:00Z"],
  date: ["2026-01-01", "2026-01-02"],
  duration: ["30s", "60s"],
  uri: ["https://a.example.invalid", "https://b.example.invalid"],
  email: ["a@example.invalid", "b@example.invalid"],
  hostname: ["a.example.invalid", "b.example.invalid"],
  ipv4: ["192.0.2.1", "192.0.2.2"],
  ipv6: ["2001:db8::1", "2001:db8::2"],
  cidr: ["192.0.2.0/24", "198.51.100.0/24"],
  byte: ["YQ==", "Yg=="],
  uuid: ["00000000-0000-4000-8000-000000000001", "00000000-0000-4000-8000-000000000002"],
}

/** This is valid as free text, but not as a name, a label or a quantity. */
export const AWKWARD_TEXT = "not a name!"

function matching(pattern: string, seed: number): string[] {
  try {
    const drawn = fc.sample(fc.stringMatching(new RegExp(pattern, "u")), { seed, numRuns: 30 })
    return drawn.filter(Boolean).toSorted((left, right) => left.length - right.length)
  } catch {
    // Go's expressions have forms that JavaScript's lack.
    return []
  }
}

function texts(schema: unknown, name: string, seed: number): string[] {
  const [least, most] = [numberAt(schema, "minLength") ?? 0, numberAt(schema, "maxLength")]
  const pattern = stringAt(schema, "pattern")
  const likely = [
    ...(TEXTS_BY_FORMAT[stringAt(schema, "format") ?? ""] ?? []),
    ...(TEXTS_BY_NAME.find(([rule]) => rule.test(name))?.[1] ?? []),
    ...["alpha", "bravo"].map((it) => it.padEnd(least, "x").slice(0, most)),
  ]
  return pattern
    ? [...likely, "1", "2", ...matching(pattern, seed).slice(0, 6)]
    : likely.slice(0, 2)
}

function numbers(schema: unknown, name: string): number[] {
  const unit = numberAt(schema, "multipleOf") ?? 1
  const inside = (bound: "minimum" | "maximum", flag: string, step: number): number | undefined => {
    const value = numberAt(schema, bound)
    return value === undefined ? value : value + (valueAt(schema, flag) === true ? step : 0)
  }
  const least = inside("minimum", "exclusiveMinimum", unit) ?? -Infinity
  const most = inside("maximum", "exclusiveMaximum", -unit) ?? Infinity
  const usual = /port$/i.test(name) ? 8080 : 1
  const first = Math.ceil(Math.max(least, Math.min(usual, most - unit)) / unit) * unit
  const all = [first, first + unit, first + 2 * unit, ...(least === 0 && usual === 1 ? [0] : [])]
  const fitting = all.filter((it) => it <= most)
  return fitting.length > 1 ? fitting : [least, (least + most) / 2, most]
}

export const hasFields = (schema: unknown): boolean =>
  Object.keys(recordAt(schema, "properties")).length > 0

/** An object with the required fields, or with all. `pick` chooses one of each field's values. */
export function objectFor(
  schema: unknown,
  seed: number,
  pick: (values: ReadonlyArray<unknown>) => unknown,
  fields: ReadonlyArray<unknown> = arrayAt(schema, "required"),
): Record<string, unknown> {
  const entries = Object.entries(recordAt(schema, "properties"))
    .filter(([name]) => fields.includes(name))
    .map(([name, field]) => [
      name,
      hasFields(field) ? objectFor(field, seed, pick) : pick(valuesFor(field, name, seed)),
    ])
  return Object.fromEntries(entries)
}

function drawn(schema: unknown, name: string, seed: number): ReadonlyArray<unknown> {
  if (valueAt(schema, "x-kubernetes-int-or-string") === true)
    return [
      ...(TEXTS_BY_NAME.find(([rule]) => rule.test(name))?.[1] ?? []),
      ...numbers(schema, name),
    ]
  switch (stringAt(schema, "type")) {
    case "boolean":
      return [true, false]
    case "integer":
    case "number":
      return numbers(schema, name)
    case "string":
      return texts(schema, name, seed)
    case "array": {
      const items = valuesFor(valueAt(schema, "items"), name.replace(/s$/, ""), seed)
      const least = Math.max(numberAt(schema, "minItems") ?? 1, 1)
      const list = (from: number, length: number): unknown[] =>
        Array.from({ length }, (_, index) => items[(from + index) % items.length])
      return [...items.map((_, from) => list(from, least)).slice(0, 6), list(0, least + 1)]
    }
    default: {
      if (hasFields(schema)) {
        const all = Object.keys(recordAt(schema, "properties"))
        const nth = (index: number) => (values: ReadonlyArray<unknown>) =>
          values[index] ?? values[0]
        return [all, undefined].flatMap((fields) =>
          [0, 1].map((it) => objectFor(schema, seed, nth(it), fields)),
        )
      }
      const each = valueAt(schema, "additionalProperties")
      const [first, second = first] = isRecord(each)
        ? valuesFor(each, name, seed)
        : ["alpha", "bravo"]
      // One key takes the place of another, which a careless merge gets wrong.
      return [{ a: first }, { b: second }]
    }
  }
}

/**
 * A few small values for a field. They need not all be valid, since the server checks each spec
 * later.
 */
export function valuesFor(schema: unknown, name: string, seed: number): ReadonlyArray<unknown> {
  const listed = arrayAt(schema, "enum").filter((it) => it !== null)
  const example = valueAt(schema, "example") ?? valueAt(schema, "default")
  const isText = typeof example === "string" && example !== ""
  const all =
    listed.length > 0 ? listed : [...(isText ? [example] : []), ...drawn(schema, name, seed)]
  return [...new Map(all.map((value) => [canonicalJson(value), value])).values()]
}
