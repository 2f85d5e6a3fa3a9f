import { valueAt } from "#core"
import { badRequest } from "../rest/ApiError.ts"
import { child, items, metaOf, own, text, texts, type Tree } from "../tree.ts"
import { labelValue, qualifiedName } from "../validation/names.ts"

export type Predicate = (object: Tree) => boolean

interface Requirement {
  readonly key: string
  readonly operator: string
  readonly values: ReadonlyArray<string>
}

const WORD = String.raw`[^\s!=<>(),]`
const REQUIREMENT = new RegExp(
  String.raw`^(?:!\s*(${WORD}+)|(${WORD}+)(?:\s*(==|!=|=|<|>)\s*(${WORD}*)|\s+(in|notin)\s*\(([^()]*)\))?)$`,
)
const OPERATORS: Readonly<Record<string, string>> = {
  "=": "In",
  "==": "In",
  in: "In",
  "!=": "NotIn",
  notin: "NotIn",
}

function parseRequirement(source: string): Requirement {
  const [found, absentKey, key = absentKey ?? "", sign, value = "", word, list] =
    REQUIREMENT.exec(source.trim()) ?? []
  const symbol = sign ?? word ?? (absentKey ? "DoesNotExist" : "Exists")
  const values = list?.split(",").map((item) => item.trim()) ?? [value]
  const complaint = !found
    ? "expected an identifier, an operator and values"
    : (sign === "<" || sign === ">") && !/^\d+$/.test(value)
      ? "for 'Gt', 'Lt' operators, the value must be an integer"
      : (qualifiedName(key)[0] ?? values.flatMap(labelValue)[0])
  if (complaint)
    throw badRequest(`unable to parse requirement ${JSON.stringify(source)}: ${complaint}`)
  return { key, operator: OPERATORS[symbol] ?? symbol, values }
}

function holds({ key, operator, values }: Requirement, labels: Tree): boolean {
  const value = own(labels, key) as string | undefined
  if (value === undefined) return operator === "NotIn" || operator === "DoesNotExist"
  if (operator === "In" || operator === "NotIn")
    return values.includes(value) === (operator === "In")
  if (operator !== "<" && operator !== ">") return operator === "Exists"
  const excess = /^\d+$/.test(value) ? Number(value) - Number(values[0]) : 0
  return operator === "<" ? excess < 0 : excess > 0
}

export function labelPredicate(selector: string): Predicate {
  const requirements = selector.trim() ? selector.split(/,(?![^(]*\))/).map(parseRequirement) : []
  return (object) => requirements.every((one) => holds(one, child(metaOf(object), "labels")))
}

/** Whether a `LabelSelector` object selects the labels. */
export function selects(selector: Tree, labels: Tree): boolean {
  const exact = Object.entries(child(selector, "matchLabels"))
  return (
    exact.every(([key, value]) => own(labels, key) === value) &&
    items(selector, "matchExpressions").every((one) => holds(requirementOf(one), labels))
  )
}

const requirementOf = (expression: Tree): Requirement => ({
  key: text(expression, "key"),
  operator: text(expression, "operator"),
  values: texts(expression, "values"),
})

/** A `LabelSelector` object in the syntax of a query. */
export function formatSelector(selector: Tree): string {
  const labels = child(selector, "matchLabels")
  const terms = Object.keys(labels).map((key) => ({ key, term: `${key}=${text(labels, key)}` }))
  for (const { key, operator, values } of items(selector, "matchExpressions").map(requirementOf)) {
    const set = `${key} ${operator.toLowerCase()} (${values.toSorted().join(",")})`
    terms.push({ key, term: operator === "Exists" ? key : values.length > 0 ? set : `!${key}` })
  }
  terms.sort((left, right) => (left.key < right.key ? -1 : left.key > right.key ? 1 : 0))
  return terms.map(({ term }) => term).join(",")
}

/** The fields that a kind can be selected by, each with the text that stands for "absent". */
export type SelectableFields = Readonly<Record<string, string>>

export function fieldPredicate(selector: string, selectable: SelectableFields): Predicate {
  const known: Tree = { "metadata.name": "", "metadata.namespace": "", ...selectable }
  const terms = selector.split(/(?<!\\),/).filter(Boolean)
  const tests = terms.map((term): Predicate => {
    const [found, field = "", operator, escaped = ""] = /^(.*?)(!=|==|=)(.*)$/.exec(term) ?? []
    if (!found) throw badRequest(`invalid selector: '${selector}'; can't understand '${term}'`)
    if (!Object.hasOwn(known, field)) throw badRequest(`field label not supported: ${field}`)
    const [path, wanted] = [field.split("."), escaped.replace(/\\(.)/g, "$1")]
    return (object) => {
      const value = valueAt(object, ...path) ?? known[field]
      const actual = typeof value === "string" ? value : JSON.stringify(value)
      return (actual === wanted) === (operator !== "!=")
    }
  })
  return (object) => tests.every((test) => test(object))
}
