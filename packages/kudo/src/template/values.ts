import { didYouMean } from "#core"
import { formatValue } from "./format/printf.ts"
import { copyOf } from "./functions/dicts.ts"
import { fixed, type Functions, variadic } from "./functions/signature.ts"
import { checkAgainst, standardFunctions } from "./functions/standard.ts"
import { Budget } from "./runtime/Budget.ts"
import { Evaluator } from "./runtime/Evaluator.ts"
import { Absent, describe, type Dict, isNil, toData, type Value } from "./runtime/value.ts"
import { parse } from "./syntax/parser.ts"
import { errorAt, Refusal } from "./TemplateError.ts"
import { atStart, importData } from "./text.ts"

export interface ValueSources {
  /** What `registry "key"` reads: values that the host knows, such as an instance's name. */
  readonly registry?: Readonly<Record<string, unknown>> | undefined
  /** What `parameter "/json/pointer"` reads: the user's input. It is never run as a template. */
  readonly parameters?: unknown
  /** What `snippet "name"` reads. A snippet is a value template too. */
  readonly snippets?: Readonly<Record<string, unknown>> | undefined
  /** What errors call the template, before the JSON pointer of the field. Default: `template`. */
  readonly file?: string | undefined
}

const DEEPEST_SNIPPET = 10

function atPointer(root: Value, pointer: string): Value {
  if ((pointer !== "" && pointer[0] !== "/") || /~(?![01])/.test(pointer)) {
    throw new Refusal(`"${pointer}" is not a JSON pointer such as "/size"`)
  }
  let value: Value | undefined = root
  for (const token of pointer.split("/").slice(1)) {
    const key = token.replaceAll("~1", "/").replaceAll("~0", "~")
    if (value instanceof Map) value = value.get(key)
    else value = Array.isArray(value) && /^(?:0|[1-9]\d*)$/.test(key) ? value[+key] : undefined
  }
  if (value !== undefined) return value
  return new Absent(`the parameter "${pointer}" was not given`, { optional: true })
}

function printInText(value: Value): string {
  if (value instanceof Absent) throw new Refusal(value.reason)
  if (value === null || Array.isArray(value) || value instanceof Map) {
    throw new Refusal(`${describe(value)} cannot be part of a string; convert it, as with toJson`)
  }
  return formatValue(value)
}

/** Unlike Sprig's, these keep `false`, `0` and `""`. */
const keepingFalsy = {
  default: variadic(["optional"], "optional", (fallback, [value = null]) =>
    isNil(value) ? fallback : value,
  ),
  coalesce: variadic(
    [],
    "optional",
    (values) => values.find((v) => !isNil(v)) ?? values[0] ?? null,
  ),
  required: fixed(["any"], (value) => {
    if (value === null) throw new Refusal("the value is null")
    return value
  }),
}

class ValueRenderer {
  readonly #budget = new Budget()
  readonly #functions: Functions
  readonly #snippets: Dict
  readonly #open: string[] = []

  constructor(sources: ValueSources) {
    const read = (file: string, data: unknown): Value => importData(data, { file, text: "" })
    const registry = read("registry", { ...sources.registry }) as Dict
    const parameters = read("parameters", sources.parameters)
    this.#snippets = read("snippets", { ...sources.snippets }) as Dict
    const functions = new Map([
      ...standardFunctions,
      ...Object.entries({
        ...keepingFalsy,
        parameter: fixed(["string"], (pointer) => this.#copy(atPointer(parameters, pointer))),
        snippet: fixed(["string"], (name) => this.#snippet(name)),
        registry: fixed(["string"], (key) => {
          if (registry.has(key)) return this.#copy(registry.get(key) ?? null)
          return new Absent(`the registry has no key "${key}"`, { optional: false })
        }),
      }),
    ])
    // These would turn a parameter's text into structure.
    functions.delete("fromJson")
    functions.delete("mustFromJson")
    this.#functions = functions
  }

  #copy(value: Value): Value {
    this.#budget.spendOnWalk(value)
    return copyOf(value)
  }

  #snippet(name: string): Value {
    const snippet = this.#snippets.get(name)
    if (snippet === undefined) {
      throw new Refusal(`there is no snippet "${name}"${didYouMean(name, this.#snippets.keys())}`)
    }
    if (this.#open.includes(name)) {
      throw new Refusal(`snippets form a cycle: ${[...this.#open, name].join(" -> ")}`)
    }
    if (this.#open.push(name) > DEEPEST_SNIPPET) {
      throw new Refusal(`snippets nest deeper than the limit of ${DEEPEST_SNIPPET} levels`)
    }
    this.#budget.spendOnWalk(snippet)
    const value = this.render(snippet, `snippet "${name}"#`)
    this.#open.pop()
    return value
  }

  render(template: Value, file: string): Value {
    if (typeof template === "string") return this.#string(template, file)
    if (Array.isArray(template)) {
      const items = template.map((item, index) => this.render(item, `${file}/${index}`))
      return items.filter((item) => !(item instanceof Absent))
    }
    if (!(template instanceof Map)) return template
    const result: Dict = new Map()
    for (const [key, item] of template) {
      const path = `${file}/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`
      const text =
        key === "apiVersion" && file.endsWith("#") && typeof item === "string" ? item : key
      if (text.includes("{{")) {
        const detail = `${text === key ? "a key" : "apiVersion"} cannot be a template`
        throw errorAt({ file: path, text }, text.indexOf("{{"), detail)
      }
      const value = this.render(item, path)
      if (!(value instanceof Absent)) result.set(key, value)
    }
    return result
  }

  #string(text: string, file: string): Value {
    if (!text.includes("{{")) return text
    const functions = this.#functions
    atStart({ file, text }, () => this.#budget.spend(text.length / 2))
    const tree = parse({ file, text }, checkAgainst(functions))
    const evaluator = new Evaluator(tree, null, {
      functions,
      budget: this.#budget,
      print: printInText,
    })
    const [only] = tree.body
    if (tree.body.length !== 1 || only?.type !== "action" || only.pipeline.variables.length > 0) {
      return evaluator.text()
    }
    return evaluator.value(only.pipeline, (value) => {
      if (value instanceof Absent && !value.optional) throw new Refusal(value.reason)
      this.#budget.spendOnWalk(value)
      // Refused here, a number that JSON cannot hold is reported with its place.
      toData(value)
      return value
    })
  }
}

/**
 * Fills the templates in the strings of parsed JSON, such as a manifest. A string that is exactly
 * one action becomes that action's value, of any type. Throws `TemplateError`.
 */
export function renderValues<Template extends object>(
  template: Template,
  sources?: ValueSources,
): Template
export function renderValues(template: unknown, sources?: ValueSources): unknown
export function renderValues(template: unknown, sources: ValueSources = {}): unknown {
  const file = sources.file ?? "template"
  const parsed = importData(template, { file, text: "" })
  const result = new ValueRenderer(sources).render(parsed, `${file}#`)
  return result instanceof Absent ? undefined : toData(result)
}
