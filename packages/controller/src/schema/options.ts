import { type JsonRecord, Rule } from "#core"
import { fieldProblems, listOf, validationRules } from "./extensions.ts"
import type { FromSchemaOptions, PrinterColumn } from "./model.ts"
import type { Refusals } from "./Place.ts"

const LABEL = /^[a-z](?:[a-z\d-]{0,61}[a-z\d])?$/
const DOMAIN = /^[a-z\d](?:[a-z\d-]*[a-z\d])?(?:\.[a-z\d](?:[a-z\d-]*[a-z\d])?)+$/
/** Only approved projects may define kinds in these groups. */
const RESERVED = /(?:^|\.)(?:k8s|kubernetes)\.io$/

const isLabel = (value: unknown): boolean => Rule.isText(value) && LABEL.test(value)
const label = Rule.rule("a name of lower-case letters, digits and dashes", isLabel)
const labels = Rule.rule(
  "a list of names of lower-case letters, digits and dashes",
  (value) => Array.isArray(value) && value.every(isLabel),
)

const COLUMN: Rule.Rules<PrinterColumn> = {
  name: Rule.rule("a name", (value) => Rule.isText(value) && value !== ""),
  jsonPath: Rule.rule(
    `a path that starts with a dot, such as ".spec.replicas"`,
    (value) => Rule.isText(value) && value.startsWith("."),
  ),
  type: Rule.oneOf("string", "integer", "number", "boolean", "date"),
  description: Rule.text,
  format: Rule.oneOf("int32", "int64", "float", "double", "byte", "date", "date-time", "password"),
  priority: Rule.rule("an integer", Number.isInteger),
}

const OPTIONS: Rule.Rules<FromSchemaOptions> = {
  group: Rule.rule(
    `a domain of your own in lower case, such as "example.com"`,
    (value) => Rule.isText(value) && DOMAIN.test(value) && !RESERVED.test(value),
  ),
  // The server derives the name of the list by adding "List", and that must be a label too.
  kind: Rule.rule(
    `a name of at most 59 letters and digits, such as "WebApp"`,
    (value) => Rule.isText(value) && /^[A-Za-z][A-Za-z\d]{0,58}$/.test(value),
  ),
  version: label,
  plural: label,
  scope: Rule.oneOf("Namespaced", "Cluster"),
  shortNames: labels,
  categories: labels,
  description: Rule.text,
  spec: Rule.checkedLater,
  status: Rule.checkedLater,
  columns: listOf(COLUMN, "name", "jsonPath"),
  rules: validationRules,
  unenforced: Rule.rule("a list of paths", Rule.isTextList),
}

export function checkOptions(options: JsonRecord, refusals: Refusals): void {
  for (const [key, problem] of fieldProblems(options, OPTIONS, ["group", "kind", "spec"])) {
    refusals.add(key, `this option ${problem}`)
  }
}

export function pluralOf(kind: string): string {
  const name = kind.toLowerCase()
  if (/(?:[sxz]|[cs]h)$/.test(name)) return `${name}es`
  return /[^aeiou]y$/.test(name) ? `${name.slice(0, -1)}ies` : `${name}s`
}
