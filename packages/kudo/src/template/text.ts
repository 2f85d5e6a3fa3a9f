import { checkAgainst, standardFunctions } from "./functions/standard.ts"
import { Budget } from "./runtime/Budget.ts"
import { Evaluator } from "./runtime/Evaluator.ts"
import { fromData, type Value } from "./runtime/value.ts"
import { parse } from "./syntax/parser.ts"
import type { Tree } from "./syntax/tree.ts"
import { errorAt, Refusal, type Source } from "./TemplateError.ts"

export const parseTemplate = (source: Source): Tree =>
  parse(source, checkAgainst(standardFunctions))

/** Reports a refusal that belongs to no one place in the source. */
export function atStart<A>(source: Source, run: () => A): A {
  try {
    return run()
  } catch (error) {
    throw error instanceof Refusal ? errorAt(source, 0, error.message) : error
  }
}

/** The template works on a copy, so `set` and `merge` cannot change the caller's data. */
export const importData = (data: unknown, source: Source): Value =>
  atStart(source, () => fromData(data))

export function runTemplate(
  tree: Tree,
  data: unknown,
  options: { readonly eagerLogic?: boolean; readonly budget?: Budget } = {},
): string {
  const environment = { functions: standardFunctions, budget: new Budget(), ...options }
  const dot = importData(data, tree.source)
  // With a shared budget, the same data is copied for many templates.
  atStart(tree.source, () => options.budget?.spendOnWalk(dot))
  return new Evaluator(tree, dot, environment).text()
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
