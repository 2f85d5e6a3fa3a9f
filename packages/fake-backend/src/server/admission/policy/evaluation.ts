// Runs the CEL of admission on one write.
import type { Bindings } from "../../cel/evaluate.ts"
import { fromJson } from "../../cel/json.ts"
import { authorizerOf, type Question, resourceCheckOf } from "../../cel/library/authorizer.ts"
import { Budget, OUT_OF_BUDGET, run } from "../../cel/Program.ts"
import type { Value } from "../../cel/values.ts"
import { grantFor } from "../../rbac/authorizer.ts"
import type { Resource } from "../../rest/Call.ts"
import { items, text, type Tree } from "../../tree.ts"
import {
  type Attributes,
  describeWrite,
  inVersion,
  joinErrors,
  nameOf,
  namespaceOf,
} from "../Attributes.ts"
import { userOf } from "../user.ts"
import { type Compiled, compiledConditionsOf } from "./expressions.ts"

const CONDITIONS_BUDGET = 2_500_000

function questionOf(attributes: Attributes): Question {
  const { server, request, resource, subresource } = attributes.call
  const [namespace, name] = [namespaceOf(attributes), nameOf(attributes)]
  return {
    user: userOf(request),
    about: { group: resource.group, resource: resource.plural, subresource, namespace, name },
    grant: (user, attempt) =>
      grantFor((kind, within) => server.store.list(kind, within), user, attempt),
  }
}

/** The variables that every expression has, with the write in the version `wanted`. */
export function bindingsOf(attributes: Attributes, wanted: Resource, params?: Tree): Bindings {
  const sources: Readonly<Record<string, () => Value>> = {
    object: () => fromJson(inVersion(attributes, attributes.object, wanted)),
    oldObject: () => fromJson(inVersion(attributes, attributes.old, wanted)),
    request: () => fromJson(describeWrite(attributes, wanted)),
    params: () => fromJson(params),
    namespaceObject: () => null,
    authorizer: () => authorizerOf(questionOf(attributes)),
    "authorizer.requestResource": () => resourceCheckOf(questionOf(attributes)),
  }
  const known: Record<string, Value | undefined> = {}
  return (name) => (known[name] ??= sources[name]?.())
}

/** Returns the expression's value, or an error with the real server's wording. */
export function evaluate(
  source: string,
  compiled: Compiled,
  bindings: Bindings,
  budget: Budget,
): Value | Error {
  if (typeof compiled === "string") return new Error(`compilation error: ${compiled}`)
  const result = budget.isSpent ? null : run(compiled, bindings, budget)
  if (budget.isSpent) return new Error(OUT_OF_BUDGET)
  return result instanceof Error
    ? new Error(`expression '${source}' resulted in error: ${result.message}`)
    : result
}

/** Whether all the `matchConditions` hold. An error counts only when none of them is false. */
export function matchConditions(holder: Tree, bindings: Bindings): boolean | Error {
  const budget = new Budget(CONDITIONS_BUDGET)
  const results = compiledConditionsOf(holder).map((compiled, index) =>
    evaluate(
      text(items(holder, "matchConditions")[index], "expression"),
      compiled,
      bindings,
      budget,
    ),
  )
  if (results.includes(false)) return false
  const errors = results.flatMap((result) => (result instanceof Error ? result.message : []))
  return errors.length === 0 || new Error(joinErrors(errors))
}
