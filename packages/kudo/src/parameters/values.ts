import { ManifestError } from "kubeplan/manifests"
import { isRecord, nearestName } from "#core"
import { parseYaml } from "#manifests"
import { ParameterError } from "../errors.ts"
import type { OperatorPackage, Parameter } from "../package/model.ts"
import { formatYaml } from "../template/format/yaml.ts"
import { parseInteger } from "../template/functions/numbers.ts"
import { fromData } from "../template/runtime/value.ts"
import { parseGoFloat } from "../template/syntax/literals.ts"
import { Refusal } from "../template/TemplateError.ts"
import { isCollection, parameterText, parseSwitch, SWITCH_SPELLINGS } from "./text.ts"

/** Values as a caller gives them: text, or numbers, booleans, lists and maps that become text. */
export type GivenParameters = Readonly<Record<string, unknown>>

/** Values as an instance stores them. */
export type Supplied = ReadonlyMap<string, string>

/** `undefined` when the text is not a collection of the parameter's type. */
function collectionIn(text: string, type: string | undefined): unknown {
  let value: unknown
  try {
    value = parseYaml(text)
  } catch (error) {
    if (error instanceof ManifestError) return undefined
    throw error
  }
  if (value === null) return type === "array" ? [] : null
  return (type === "array" ? Array.isArray(value) : isRecord(value)) ? value : undefined
}

export function typeProblem({ type }: Parameter, text: string): string | undefined {
  if (text === "") return undefined
  if (type === "integer" && parseInteger(text) === undefined) return "must be a whole number"
  if (type === "number" && parseGoFloat(text) === undefined) return "must be a number"
  if (type === "boolean" && parseSwitch(text) === undefined) return `must be ${SWITCH_SPELLINGS}`
  if (!isCollection(type) || collectionIn(text, type) !== undefined) return undefined
  return `must be a YAML ${type === "array" ? "list, such as [a, b]" : "map, such as {a: b}"}`
}

export function valueProblem(parameter: Parameter, text: string): string | undefined {
  const { enum: allowed, type } = parameter
  const problem = typeProblem(parameter, text)
  if (problem !== undefined || text === "" || !allowed?.length) return problem
  const spelling = isCollection(type) ? parameterText(collectionIn(text, type), type) : text
  return allowed.includes(spelling) ? undefined : `must be one of ${allowed.join(", ")}`
}

function textOf(name: string, value: unknown): string {
  try {
    if (value === null) throw new Refusal('the value is null; for an empty one, give ""')
    return typeof value === "object" ? formatYaml(fromData(value)) : parameterText(value, undefined)
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    throw new ParameterError({ parameter: name, detail: error.message })
  }
}

/** Turns a caller's values into text, and refuses a name that the package does not declare. */
export function acceptParameters(operator: OperatorPackage, given: GivenParameters = {}): Supplied {
  const declared = new Set(operator.parameters.map(({ name }) => name))
  const entries = Object.entries(given).filter(([, value]) => value !== undefined)
  return new Map(
    entries.map(([name, value]) => {
      if (declared.has(name)) return [name, textOf(name, value)]
      const nearest = nearestName(name, declared)
      const hint = nearest === undefined ? ", nor any other" : `; the nearest is ${nearest}`
      const detail = `${operator.name} has no such parameter${hint}`
      throw new ParameterError({ parameter: name, detail })
    }),
  )
}

export function checkParameters(operator: OperatorPackage, supplied: Supplied): void {
  const missing = operator.parameters.filter(
    ({ name, required, type, default: fallback }) =>
      required && fallback === undefined && !isCollection(type) && !supplied.get(name),
  )
  if (missing[0] !== undefined) {
    const others = missing.slice(1).map(({ name }) => name)
    const also = others.length > 0 ? `, and for ${others.join(", ")}` : ""
    const detail = `${operator.name} needs a value for it${also}`
    throw new ParameterError({ parameter: missing[0].name, detail })
  }
  for (const parameter of operator.parameters) {
    const { name } = parameter
    const problem = valueProblem(parameter, supplied.get(name) ?? parameter.default ?? "")
    if (problem === undefined) continue
    const detail = `${supplied.has(name) ? "the value" : "the package's default"} ${problem}`
    throw new ParameterError({ parameter: name, detail })
  }
}

/** `.Params`: every declared name. */
export const templateParameters = (
  operator: OperatorPackage,
  supplied: Supplied,
): GivenParameters =>
  Object.fromEntries(
    operator.parameters.map(({ name, type, default: fallback }) => {
      const text = supplied.get(name) ?? fallback ?? ""
      return [name, isCollection(type) ? (collectionIn(text, type) ?? null) : text]
    }),
  )
