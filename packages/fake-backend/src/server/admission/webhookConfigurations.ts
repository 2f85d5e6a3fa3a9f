import { differsIn, fill } from "../kinds/common.ts"
import type { KindRules } from "../rest/Call.ts"
import { emptiesOf, holdsEmpty } from "../shape/empties.ts"
import { child, items, optional, text, texts, type Tree } from "../tree.ts"
import { dnsSubdomain } from "../validation/names.ts"
import type { Problems } from "../validation/Problems.ts"
import { validateClientConfig, validateReviewVersions } from "./validateClientConfig.ts"
import {
  refuseRepeats,
  validateMatchConditions,
  validateRule,
  validateSelectors,
} from "./validateMatching.ts"

function validateWebhook(problems: Problems, path: string, webhook: Tree): void {
  problems.requiredAs(`${path}.name`, text(webhook, "name"), (name) => {
    const isShort = name.split(".").length < 3
    return [
      ...dnsSubdomain(name),
      ...(isShort ? ["should be a domain with at least three segments separated by dots"] : []),
    ]
  })
  items(webhook, "rules").forEach((rule, index) =>
    validateRule(problems, `${path}.rules[${index}]`, rule),
  )
  problems.oneOf(`${path}.failurePolicy`, webhook["failurePolicy"], ["Fail", "Ignore"])
  problems.oneOf(`${path}.reinvocationPolicy`, webhook["reinvocationPolicy"], ["IfNeeded", "Never"])
  if (webhook["sideEffects"] === null)
    problems.required(`${path}.sideEffects`, "must specify one of None, NoneOnDryRun")
  else problems.oneOf(`${path}.sideEffects`, webhook["sideEffects"], ["None", "NoneOnDryRun"])
  problems.between(`${path}.timeoutSeconds`, webhook["timeoutSeconds"], 1, 30)
  validateSelectors(problems, path, webhook)
  validateClientConfig(problems, `${path}.clientConfig`, child(webhook, "clientConfig"))
  validateMatchConditions(problems, path, webhook)
  validateReviewVersions(
    problems,
    `${path}.admissionReviewVersions`,
    texts(webhook, "admissionReviewVersions"),
  )
}

/**
 * Builds the rules of a mutating or validating configuration. `defaults` are the ones specific to
 * that kind.
 */
export const webhookRules = (defaults: Tree): KindRules => ({
  defaults: (configuration) => {
    for (const webhook of items(configuration, "webhooks")) {
      fill(webhook, {
        failurePolicy: "Fail",
        matchPolicy: "Equivalent",
        timeoutSeconds: 10,
        ...defaults,
      })
      fill(webhook, { namespaceSelector: {}, objectSelector: {} })
      fill(optional(child(webhook, "clientConfig"), "service"), { port: 443 })
      for (const rule of items(webhook, "rules")) fill(rule, { scope: "*" })
    }
  },
  validate: (problems, configuration) => {
    const webhooks = items(configuration, "webhooks")
    webhooks.forEach((webhook, index) => validateWebhook(problems, `webhooks[${index}]`, webhook))
    refuseRepeats(problems, "webhooks", webhooks, "name")
  },
  isNewGeneration: (object, old) =>
    differsIn("webhooks")(object, old) ||
    holdsEmpty(object["webhooks"]) ||
    !!emptiesOf(object)?.includes("webhooks"),
  needsVersionOnUpdate: true,
  takesPlainFinalizers: true,
})
