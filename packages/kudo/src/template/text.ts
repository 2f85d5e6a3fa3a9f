import { checkAgainst, standardFunctions } from "./functions/standard.ts"
import { Budget } from "./runtime/Budget.ts"
import { Evaluator } from "./runtime/Evaluator.ts"
import { fromData, type Value } from "./runtime/value.ts"
import { parse } from "./syntax/parser.ts"
import type { Tree } from "./syntax/tree.ts"
import { errorAt, Refusal, type Source } from "./TemplateError.ts"

export const parseTemplate = (source: Source): Tree =>
  parse(source, checkAgainst(standardFunctions))

/** The template works on a copy, so `set` and `merge` cannot change the caller's data. */
export function importData(data: unknown, source: Source): Value {
  try {
    return fromData(data)
  } catch (error) {
    throw error instanceof Refusal ? errorAt(source, 0, error.message) : error
  }
}

export function runTemplate(
  tree: Tree,
  data: unknown,
  options: { readonly eagerLogic?: boolean; readonly budget?: Budget } = {},
): string {
  const environment = { functions: standardFunctions, budget: new Budget(), ...options }
  return new Evaluator(tree, importData(data, tree.source), environment).text()
}

/** Renders a Go text template, with Sprig's functions, over JSON data. Throws `TemplateError`. */
export function renderTemplate(
  text: string,
  data?: unknown,
  options: {
    /** What errors call the template. Default: `template`. */
    readonly file?: string | undefined
  } = {},
): string {
  return runTemplate(parseTemplate({ file: options.file ?? "template", text }), data)
}
