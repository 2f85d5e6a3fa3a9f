import { authorizerFunctions } from "./authorizer.ts"
import { conversionFunctions } from "./conversions.ts"
import { formattingFunctions } from "./formatting.ts"
import { listFunctions } from "./lists.ts"
import { namedFormatFunctions } from "./namedFormats.ts"
import { networkFunctions } from "./network.ts"
import { operators } from "./operators.ts"
import { optionalFunctions } from "./optionals.ts"
import type { Overload } from "./Overload.ts"
import { quantityFunctions } from "./quantities.ts"
import { semverFunctions } from "./semver.ts"
import { stringFunctions } from "./strings.ts"
import { timeFunctions } from "./time.ts"
import { urlFunctions } from "./urls.ts"

const LIBRARIES = [
  operators,
  conversionFunctions,
  timeFunctions,
  stringFunctions,
  formattingFunctions,
  listFunctions,
  optionalFunctions,
  urlFunctions,
  networkFunctions,
  quantityFunctions,
  semverFunctions,
  namedFormatFunctions,
  authorizerFunctions,
]

const byName = new Map<string, Array<Overload>>()

/** The table is built on first use, because most clusters never compile an expression. */
export function overloadsOf(name: string): ReadonlyArray<Overload> {
  if (byName.size === 0) {
    for (const overload of LIBRARIES.flatMap((library) => library())) {
      byName.set(overload.name, [...(byName.get(overload.name) ?? []), overload])
    }
  }
  return byName.get(name) ?? []
}
