// ValidatingAdmissionPolicies, through their bindings.
import type { Bindings } from "../../cel/evaluate.ts"
import { fromJson, LazyMap } from "../../cel/json.ts"
import { Budget, messageFrom, run } from "../../cel/Program.ts"
import { fail } from "../../cel/values.ts"
import type { Resource } from "../../rest/Call.ts"
import { child, items, nameOf, optional, specOf, text, texts, type Tree } from "../../tree.ts"
import { type Attributes, denialAs } from "../Attributes.ts"
import { matchRules, matchSelectors, REGISTRATION, sortedByName } from "../matching.ts"
import { bindingsOf, evaluate, matchConditions } from "./evaluation.ts"
import { compiledPolicyOf } from "./expressions.ts"
import { paramResourceOf, paramsFor } from "./params.ts"

const POLICY = `ValidatingAdmissionPolicy.${REGISTRATION}`
const BINDING = `ValidatingAdmissionPolicyBinding.${REGISTRATION}`
const CODES: Readonly<Record<string, number>> = {
  Unauthorized: 401,
  Forbidden: 403,
  RequestEntityTooLarge: 413,
}

interface Failure {
  readonly message: string
  readonly reason?: string
  /** It denies the write whatever the binding's actions are. */
  readonly isFatal?: boolean
}

function match(attributes: Attributes, criteria: Tree): Resource | undefined {
  const matching = (key: string): Resource | undefined =>
    matchRules(attributes, items(criteria, key), criteria["matchPolicy"])
  if (!matchSelectors(attributes, criteria) || matching("excludeResourceRules")) return undefined
  return criteria["resourceRules"] ? matching("resourceRules") : attributes.call.resource
}

/**
 * Adds `variables` and `namespaceObject`, which match conditions cannot read. A variable is
 * computed when it is first read.
 */
function withVariables(
  { call }: Attributes,
  policy: Tree,
  base: Bindings,
  budget: Budget,
): Bindings {
  const names = items(specOf(policy), "variables").map((one) => text(one, "name"))
  const namespace = fromJson(call.server.store.get("Namespace", "", call.namespace))
  const started = new Set<string>()
  const variables = new LazyMap(
    () => names,
    (name) => {
      const compiled = compiledPolicyOf(policy).variables[names.indexOf(name)]
      if (compiled === undefined || started.has(name)) return undefined
      if (typeof compiled === "string")
        fail(`composited variable "${name}" fails to compile: ${compiled}`)
      started.add(name)
      const result = run(compiled, bindings, budget)
      started.delete(name)
      return result instanceof Error
        ? fail(`composited variable "${name}" fails to evaluate: ${result.message}`)
        : result
    },
  )
  const bindings: Bindings = (name) =>
    name === "variables" ? variables : name === "namespaceObject" ? namespace : base(name)
  return bindings
}

function validate(attributes: Attributes, policy: Tree, base: Bindings): ReadonlyArray<Failure> {
  const spec = specOf(policy)
  const errors = (result: unknown, isFatal = false): ReadonlyArray<Failure> =>
    result instanceof Error && spec["failurePolicy"] !== "Ignore"
      ? [{ message: result.message, isFatal }]
      : []
  const matches = matchConditions(spec, base)
  if (matches !== true) return errors(matches)
  const budget = new Budget()
  const bindings = withVariables(attributes, policy, base, budget)
  const { validations, messages, annotations } = compiledPolicyOf(policy)
  const failures = items(spec, "validations").flatMap(
    (validation, index): ReadonlyArray<Failure> => {
      const source = text(validation, "expression")
      const result = evaluate(source, validations[index] ?? "", bindings, budget)
      if (result === true || result instanceof Error) return errors(result)
      const program = messages[index]
      const computed =
        typeof program === "object" ? messageFrom(run(program, bindings, budget)) : ""
      const message =
        computed || text(validation, "message").trim() || `failed expression: ${source.trim()}`
      return [{ message, reason: text(validation, "reason") }]
    },
  )
  // There is no audit log to annotate, but an annotation that cannot be computed still denies.
  const ofAnnotations = items(spec, "auditAnnotations").flatMap((one, index) =>
    errors(
      evaluate(text(one, "valueExpression"), annotations[index] ?? "", bindings, new Budget()),
      true,
    ),
  )
  return [...failures, ...ofAnnotations]
}

function denialsBy(
  attributes: Attributes,
  policy: Tree,
  bindings: ReadonlyArray<Tree>,
): ReadonlyArray<Failure> {
  const { server, warnings } = attributes.call
  const spec = specOf(policy)
  const wanted = bindings.length > 0 && match(attributes, child(spec, "matchConstraints"))
  if (!wanted) return []
  const subject = `ValidatingAdmissionPolicy '${nameOf(policy)}'`
  const misconfigured = (message: string): ReadonlyArray<Failure> =>
    spec["failurePolicy"] === "Ignore" ? [] : [{ message, isFatal: true }]
  const paramKind = optional(spec, "paramKind")
  const resource = paramKind && paramResourceOf(server, paramKind)
  if (paramKind && !resource) {
    const kind = `${text(paramKind, "apiVersion").replace(/^[^/]*$/, "/$&")}, Kind=${text(paramKind, "kind")}`
    const why = `failed to configure policy: failed to find resource referenced by paramKind: '${kind}'`
    return misconfigured(`${subject} denied request: ${why}`)
  }
  return bindings.flatMap((binding) => {
    if (!match(attributes, child(specOf(binding), "matchResources"))) return []
    const params = paramsFor(attributes, resource, binding)
    const failures =
      typeof params === "string"
        ? misconfigured(`failed to configure binding: ${params}`)
        : params.flatMap((one) => validate(attributes, policy, bindingsOf(attributes, wanted, one)))
    const [actions, both] = [
      texts(specOf(binding), "validationActions"),
      `${subject} with binding '${nameOf(binding)}'`,
    ]
    for (const { message, isFatal } of actions.includes("Warn") ? failures : []) {
      if (!isFatal) warnings.push(`Validation failed for ${both}: ${message}`)
    }
    return failures
      .filter(({ isFatal }) => isFatal || actions.includes("Deny"))
      .map((failure) => ({ ...failure, message: `${both} denied request: ${failure.message}` }))
  })
}

export function checkPolicies(attributes: Attributes): void {
  const { server, resource } = attributes.call
  // Policies and their bindings are exempt from policies, so that a broken one can be removed.
  const isExempt = resource.group === REGISTRATION && resource.kind.includes("AdmissionPolicy")
  if (!server.store.has(BINDING) || isExempt) return
  const bindings = sortedByName(server.store.list(BINDING))
  const [first] = sortedByName(server.store.list(POLICY)).flatMap((policy) =>
    denialsBy(
      attributes,
      policy,
      bindings.filter((one) => specOf(one)["policyName"] === nameOf(policy)),
    ),
  )
  if (!first) return
  const reason = first.reason || "Invalid"
  throw denialAs(attributes, [CODES[reason] ?? 422, reason], first.message)
}
