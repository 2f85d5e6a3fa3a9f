// The defaults and validation of ValidatingAdmissionPolicies and their bindings.
import { RESERVED } from "../../cel/ast.ts"
import { fill, specChanged } from "../../kinds/common.ts"
import type { KindRules } from "../../rest/Call.ts"
import {
  child,
  ensure,
  items,
  metaOf,
  optional,
  specOf,
  text,
  texts,
  type Tree,
} from "../../tree.ts"
import { validateConditions } from "../../validation/conditions.ts"
import { Field } from "../../validation/Field.ts"
import { validateSelector } from "../../validation/metadata.ts"
import { dns1035Label, dnsSubdomain, pathSegment, qualifiedName } from "../../validation/names.ts"
import type { Problems } from "../../validation/Problems.ts"
import {
  refuseRepeats,
  validateExpression,
  validateMatchConditions,
  validateRule,
  validateSelectors,
} from "../validateMatching.ts"
import { compiledPolicyOf } from "./expressions.ts"

const RULE_LISTS = ["resourceRules", "excludeResourceRules"]
const MOST_ANNOTATIONS = 20
const MOST_ANNOTATION_LENGTH = 5120

function defaultCriteria(criteria: Tree | undefined): void {
  fill(criteria, { matchPolicy: "Equivalent", namespaceSelector: {}, objectSelector: {} })
  for (const key of RULE_LISTS) for (const rule of items(criteria, key)) fill(rule, { scope: "*" })
}

function validateCriteria(problems: Problems, path: string, criteria: Tree): void {
  validateSelectors(problems, path, criteria)
  for (const key of RULE_LISTS) {
    items(criteria, key).forEach((rule, index) =>
      validateRule(problems, `${path}.${key}[${index}]`, rule),
    )
  }
}

function validateParamKind(problems: Problems, paramKind: Tree): void {
  const [path, apiVersion] = ["spec.paramKind.apiVersion", text(paramKind, "apiVersion")]
  const [version = "", group, extra] = apiVersion.split("/").reverse()
  problems.requiredAs(path, apiVersion, () =>
    extra === undefined
      ? [
          ...(group ? dnsSubdomain(group) : []),
          ...(version ? dns1035Label(version) : ["version must be specified"]),
        ]
      : [`unexpected GroupVersion string: ${apiVersion}`],
  )
  problems.requiredAs("spec.paramKind.kind", text(paramKind, "kind"), (kind) =>
    dns1035Label(kind.toLowerCase()),
  )
}

function validateExpressions(problems: Problems, policy: Tree): void {
  const spec = specOf(policy)
  const { variables, validations, messages, annotations } = compiledPolicyOf(policy)
  items(spec, "variables").forEach((variable, index) => {
    const [at, name] = [`spec.variables[${index}]`, text(variable, "name")]
    if (!name.trim()) problems.required(`${at}.name`, "name is not specified")
    else if (!/^[A-Za-z_]\w*$/.test(name) || RESERVED.has(name)) {
      problems.invalid(`${at}.name`, name, "must be a valid CEL identifier")
    }
    validateExpression(problems, `${at}.expression`, text(variable, "expression"), variables[index])
  })
  items(spec, "validations").forEach((validation, index) => {
    const at = `spec.validations[${index}]`
    const [message, computed] = [text(validation, "message"), messages[index]]
    validateExpression(
      problems,
      `${at}.expression`,
      text(validation, "expression"),
      validations[index],
    )
    if (typeof computed === "string")
      problems.invalid(`${at}.messageExpression`, validation["messageExpression"], computed)
    if (message && !message.trim())
      problems.invalid(`${at}.message`, message, "must be non-empty if specified")
    else if (/[\n\r]/.test(message.trim()))
      problems.invalid(`${at}.message`, message, "must not contain line breaks")
    problems.oneOf(`${at}.reason`, validation["reason"], [
      "Forbidden",
      "Invalid",
      "RequestEntityTooLarge",
    ])
  })
  items(spec, "auditAnnotations").forEach((annotation, index) => {
    const [at, source] = [`spec.auditAnnotations[${index}]`, text(annotation, "valueExpression")]
    problems.check(
      `${at}.key`,
      `${text(metaOf(policy), "name")}/${text(annotation, "key")}`,
      qualifiedName,
    )
    if (source.trim().length > MOST_ANNOTATION_LENGTH) {
      problems.required(
        `${at}.valueExpression`,
        `must not exceed ${MOST_ANNOTATION_LENGTH} bytes in length`,
      )
    } else validateExpression(problems, `${at}.valueExpression`, source, annotations[index])
  })
}

const SHARED: KindRules = {
  isNewGeneration: specChanged,
  needsVersionOnUpdate: true,
  takesPlainFinalizers: true,
}

export const admissionPolicyRules: KindRules = {
  ...SHARED,
  defaults: (policy) => {
    fill(ensure(policy, "spec"), { failurePolicy: "Fail" })
    defaultCriteria(optional(specOf(policy), "matchConstraints"))
  },
  validate: (problems, policy) => {
    const spec = specOf(policy)
    const [constraints, annotations] = [
      optional(spec, "matchConstraints"),
      items(spec, "auditAnnotations"),
    ]
    problems.oneOf("spec.failurePolicy", spec["failurePolicy"], ["Fail", "Ignore"])
    if (spec["paramKind"]) validateParamKind(problems, child(spec, "paramKind"))
    if (!constraints) problems.required("spec.matchConstraints")
    else if (!constraints["resourceRules"]) problems.required("spec.matchConstraints.resourceRules")
    validateCriteria(problems, "spec.matchConstraints", constraints ?? {})
    validateMatchConditions(problems, "spec", spec)
    validateExpressions(problems, policy)
    for (const key of spec["validations"] || annotations.length > 0
      ? []
      : ["validations", "auditAnnotations"]) {
      problems.required(
        `spec.${key}`,
        "validations or auditAnnotations must contain at least one item",
      )
    }
    if (annotations.length > MOST_ANNOTATIONS) {
      problems.invalid(
        "spec.auditAnnotations",
        annotations,
        `must not have more than ${MOST_ANNOTATIONS} auditAnnotations`,
      )
    }
    refuseRepeats(problems, "spec.auditAnnotations", annotations, "key")
  },
  validateStatus: (problems, policy) => {
    const status = new Field(problems, policy).at("status")
    validateConditions(status.at("conditions"))
    for (const warning of status.at("typeChecking").at("expressionWarnings").items()) {
      warning.require("fieldRef")
      warning.require("warning")
    }
  },
}

function validateParamRef(problems: Problems, reference: Tree): void {
  const { name, selector, parameterNotFoundAction: action } = reference
  problems.check("spec.paramRef.name", text(reference, "name"), pathSegment)
  validateSelector(problems, "spec.paramRef.selector", child(reference, "selector"))
  for (const key of name && selector ? ["name", "selector"] : []) {
    problems.forbidden(`spec.paramRef.${key}`, "name and selector are mutually exclusive")
  }
  if (!name && !selector)
    problems.required("spec.paramRef", "one of name or selector must be specified")
  problems.requiredOneOf("spec.paramRef.parameterNotFoundAction", action, ["Deny", "Allow"])
}

export const policyBindingRules: KindRules = {
  ...SHARED,
  defaults: (binding) => defaultCriteria(optional(specOf(binding), "matchResources")),
  validate: (problems, binding) => {
    const spec = specOf(binding)
    const [path, actions] = ["spec.validationActions", texts(spec, "validationActions")]
    problems.requiredAs("spec.policyName", text(spec, "policyName"), dnsSubdomain)
    if (spec["paramRef"]) validateParamRef(problems, child(spec, "paramRef"))
    validateCriteria(problems, "spec.matchResources", child(spec, "matchResources"))
    actions.forEach((action, index) => {
      problems.oneOf(`${path}[${index}]`, action, ["Audit", "Deny", "Warn"])
      if (actions.indexOf(action) < index) problems.duplicate(`${path}[${index}]`, action)
    })
    if (actions.length === 0) problems.required(path, "at least one validation action is required")
    if (actions.includes("Deny") && actions.includes("Warn")) {
      const detail =
        "must not contain both Deny and Warn (repeating the same validation failure information in the API response and headers serves no purpose)"
      problems.invalid(path, actions, detail)
    }
  },
}
