// The kinds that plug other servers into the API. The fake stores them and calls none.
import type { KindRules } from "../rest/Call.ts"
import { emptiesOf, holdsEmpty } from "../shape/empties.ts"
import {
  child,
  ensure,
  int,
  items,
  metaOf,
  optional,
  specOf,
  text,
  texts,
  type Tree,
} from "../tree.ts"
import { validateSelector } from "../validation/metadata.ts"
import { dns1035Label, dnsSubdomain, pathSegment } from "../validation/names.ts"
import type { Problems } from "../validation/Problems.ts"
import { differsIn, fill, keepsMetadata } from "./common.ts"

const OPERATIONS = ["*", "CONNECT", "CREATE", "DELETE", "UPDATE"]

function validateClientConfig(problems: Problems, path: string, config: Tree): void {
  const service = optional(config, "service")
  if (!service === (config["url"] === undefined))
    return problems.required(path, "exactly one of url or service is required")
  if (!service && !text(config, "url").startsWith("https://")) {
    problems.invalid(`${path}.url`, config["url"], "'https' is the only allowed URL scheme")
  }
  // The server reports each of the two under the other's path.
  if (service?.["name"] === "")
    problems.required(`${path}.service.namespace`, "service name is required")
  if (service?.["namespace"] === "")
    problems.required(`${path}.service.name`, "service namespace is required")
  problems.between(`${path}.service.port`, service?.["port"], 1, 65_535)
}

function validateWebhook(problems: Problems, path: string, hook: Tree): void {
  problems.requiredAs(`${path}.name`, text(hook, "name"), (name) => [
    ...dnsSubdomain(name),
    ...(name.split(".").length < 3
      ? ["should be a domain with at least three segments separated by dots"]
      : []),
  ])
  items(hook, "rules").forEach((rule, index) => {
    for (const key of ["operations", "apiGroups", "apiVersions", "resources"]) {
      const at = `${path}.rules[${index}].${key}`
      if (!rule[key]) problems.required(at)
      texts(rule, key).forEach((value, place) => {
        if (key === "operations") problems.oneOf(`${at}[${place}]`, value, OPERATIONS)
        else if (!value && key !== "apiGroups") problems.required(`${at}[${place}]`)
      })
    }
  })
  problems.oneOf(`${path}.failurePolicy`, hook["failurePolicy"], ["Fail", "Ignore"])
  problems.oneOf(`${path}.matchPolicy`, hook["matchPolicy"], ["Equivalent", "Exact"])
  if (hook["sideEffects"] === null) problems.required(`${path}.sideEffects`)
  else problems.oneOf(`${path}.sideEffects`, hook["sideEffects"], ["None", "NoneOnDryRun"])
  problems.between(`${path}.timeoutSeconds`, hook["timeoutSeconds"], 1, 30)
  for (const key of ["namespaceSelector", "objectSelector"])
    validateSelector(problems, `${path}.${key}`, child(hook, key))
  validateClientConfig(problems, `${path}.clientConfig`, child(hook, "clientConfig"))
  const [versions, at] = [texts(hook, "admissionReviewVersions"), `${path}.admissionReviewVersions`]
  versions.forEach((version, index) => problems.check(`${at}[${index}]`, version, dns1035Label))
  if (versions.length === 0) problems.required(at, "must specify one of v1, v1beta1")
  else if (!versions.includes("v1") && !versions.includes("v1beta1")) {
    problems.invalid(at, versions, "must include at least one of v1, v1beta1")
  }
}

export const webhookRules = (more: Tree): KindRules => ({
  defaults: (configuration) => {
    for (const hook of items(configuration, "webhooks")) {
      fill(hook, { failurePolicy: "Fail", matchPolicy: "Equivalent", timeoutSeconds: 10, ...more })
      fill(hook, { namespaceSelector: {}, objectSelector: {} })
      fill(optional(child(hook, "clientConfig"), "service"), { port: 443 })
      for (const rule of items(hook, "rules")) fill(rule, { scope: "*" })
    }
  },
  validate: (problems, configuration) =>
    items(configuration, "webhooks").forEach((hook, index, all) => {
      validateWebhook(problems, `webhooks[${index}]`, hook)
      if (hook["name"] && all.findIndex(({ name }) => name === hook["name"]) < index) {
        problems.duplicate(`webhooks[${index}].name`, hook["name"])
      }
    }),
  isNewGeneration: (object, old) =>
    differsIn("webhooks")(object, old) ||
    holdsEmpty(object["webhooks"]) ||
    !!emptiesOf(object)?.includes("webhooks"),
  needsVersionOnUpdate: true,
  takesPlainFinalizers: true,
})

function defaultMatch(match: Tree | undefined): void {
  fill(match, { matchPolicy: "Equivalent", namespaceSelector: {}, objectSelector: {} })
  for (const rule of [...items(match, "resourceRules"), ...items(match, "excludeResourceRules")])
    fill(rule, { scope: "*" })
}

export const admissionPolicyRules: KindRules = {
  defaults: (policy) => {
    if (policy["kind"] === "ValidatingAdmissionPolicy")
      fill(ensure(policy, "spec"), { failurePolicy: "Fail" })
    for (const key of ["matchConstraints", "matchResources"])
      defaultMatch(optional(specOf(policy), key))
  },
  isNewGeneration: differsIn("spec"),
  needsVersionOnUpdate: true,
  takesPlainFinalizers: true,
}

export const apiServiceRules: KindRules = {
  name: pathSegment,
  defaults: (object) => fill(optional(specOf(object), "service"), { port: 443 }),
  validate: (problems, object) => {
    const spec = specOf(object)
    const [name, wanted] = [
      metaOf(object)["name"],
      `${text(spec, "version")}.${text(spec, "group")}`,
    ]
    if (name !== wanted)
      problems.invalid(
        "metadata.name",
        name,
        `must be \`spec.version+"."+spec.group\`: "${wanted}"`,
      )
    problems.between("spec.groupPriorityMinimum", int(spec, "groupPriorityMinimum"), 1, 20_000)
    problems.between("spec.versionPriority", int(spec, "versionPriority"), 1, 1000)
    for (const key of spec["service"] ? ["namespace", "name"] : []) {
      if (!child(spec, "service")[key]) problems.required(`spec.service.${key}`)
    }
  },
  prepareStatus: keepsMetadata("labels", "annotations", "finalizers", "ownerReferences"),
  ignored: { status: ["spec", "metadata"] },
  needsVersionOnUpdate: true,
  takesPlainFinalizers: true,
}
