import { base64 } from "@scure/base"
import { isRecord, utf8Text } from "#core"
import { validateClientConfig, validateReviewVersions } from "../admission/validateClientConfig.ts"
import type { Call } from "../rest/Call.ts"
import { child, items, metaOf, optional, specOf, text, texts, type Tree } from "../tree.ts"
import { dns1035Label, dnsSubdomain } from "../validation/names.ts"
import type { Problems } from "../validation/Problems.ts"
import { conditionIs, schemaOfVersion } from "./definition.ts"
import { isKnownFormat } from "./formats.ts"
import { parseGoUrl } from "./goUrl.ts"
import { validateVersions } from "./validateVersions.ts"

const APPROVAL = "api-approved.kubernetes.io"

function validateNames(problems: Problems, names: Tree): void {
  for (const key of ["plural", "singular", "kind", "listKind"]) {
    const name = text(names, key)
    problems.requiredAs(
      `spec.names.${key}`,
      /kind/i.test(key) ? name.toLowerCase() : name,
      dns1035Label,
    )
  }
  for (const key of ["shortNames", "categories"]) {
    texts(names, key).forEach((name, index) =>
      problems.check(`spec.names.${key}[${index}]`, name, dns1035Label),
    )
  }
  if (names["kind"] && names["kind"] === names["listKind"]) {
    problems.invalid(
      "spec.names.listKind",
      names["listKind"],
      "kind and listKind may not be the same",
    )
  }
}

const holdsCertificate = (bundle: string): boolean =>
  /-----BEGIN CERTIFICATE-----\s+MI[\w+/=\s]+-----END CERTIFICATE-----/.test(
    utf8Text(base64.decode(bundle)),
  )

const conversionWebhookOf = (crd: Tree): Tree => child(child(specOf(crd), "conversion"), "webhook")

function validateConversion(problems: Problems, crd: Tree, old: Tree | undefined): void {
  const { strategy } = child(specOf(crd), "conversion")
  const config = optional(conversionWebhookOf(crd), "clientConfig")
  const versions = texts(conversionWebhookOf(crd), "conversionReviewVersions")
  const [configPath, versionsPath] = [
    "spec.conversion.webhookClientConfig",
    "spec.conversion.conversionReviewVersions",
  ]
  problems.requiredOneOf("spec.conversion.strategy", strategy, ["None", "Webhook"])
  if (strategy !== "Webhook") {
    const detail = "should not be set when strategy is not set to Webhook"
    if (config) problems.forbidden(configPath, detail)
    if (versions.length > 0) problems.forbidden(versionsPath, detail)
    return
  }
  if (specOf(crd)["preserveUnknownFields"]) {
    problems.invalid(
      "spec.conversion.strategy",
      strategy,
      "must be None if spec.preserveUnknownFields is true",
    )
  }
  if (config) validateClientConfig(problems, configPath, config)
  else problems.required(configPath, "required when strategy is set to Webhook")
  validateReviewVersions(problems, versionsPath, versions)
  // Installers create a CRD with a placeholder, so only a bundle that goes bad later is refused.
  const isSound = (one: Tree): boolean => {
    const bundle = text(child(conversionWebhookOf(one), "clientConfig"), "caBundle")
    return !bundle || holdsCertificate(bundle)
  }
  if (old && conditionIs(old, "Established") && isSound(old) && !isSound(crd)) {
    const detail = "unable to load root certificates: unable to parse bytes as PEM block"
    problems.invalid(`${configPath}.caBundle`, config?.["caBundle"], detail)
  }
}

function validateApproval(problems: Problems, crd: Tree): void {
  if (!/(^|\.)(k8s|kubernetes)\.io$/.test(text(specOf(crd), "group"))) return
  const [path, approval] = [
    `metadata.annotations[${APPROVAL}]`,
    text(child(metaOf(crd), "annotations"), APPROVAL),
  ]
  const detail = `protected groups must have approval annotation "${APPROVAL}"`
  const url = parseGoUrl(approval)
  if (!approval) problems.required(path, detail)
  else if (
    !approval.startsWith("unapproved") &&
    (typeof url === "string" || !url.scheme || !url.host)
  ) {
    problems.invalid(
      path,
      approval,
      `${detail} with either a URL or a reason starting with "unapproved"`,
    )
  }
}

function validateStoredVersions(problems: Problems, crd: Tree): void {
  const [stored, path] = [texts(child(crd, "status"), "storedVersions"), "status.storedVersions"]
  if (stored.length === 0)
    return problems.invalid(path, stored, "must have at least one stored version")
  for (const version of items(specOf(crd), "versions").filter(({ storage }) => storage)) {
    const name = text(version, "name")
    if (!stored.includes(name))
      problems.invalid(path, stored, `must have the storage version ${name}`)
  }
  stored.forEach((name, index) => {
    if (items(specOf(crd), "versions").some((version) => version["name"] === name)) return
    problems.invalid(
      `${path}[${index}]`,
      name,
      `missing from spec.versions; ${name} was previously a storage version, and must remain in spec.versions until a storage migration ensures no data remains persisted in ${name} and removes ${name} from status.storedVersions`,
    )
  })
}

function unknownFormatsIn(crd: Tree): ReadonlySet<string> {
  const found = new Set<string>()
  function visit(schema: unknown): void {
    if (!isRecord(schema)) return
    const format = text(schema, "format")
    if (format && schema["type"] === "string" && !isKnownFormat(format)) found.add(format)
    Object.values(child(schema, "properties")).forEach(visit)
    visit(schema["items"])
    visit(schema["additionalProperties"])
  }
  items(specOf(crd), "versions").map(schemaOfVersion).forEach(visit)
  return found
}

export function warnOfFormats(
  crd: Tree,
  old: Tree | undefined,
  { warnings, subresource }: Call,
): void {
  for (const format of subresource ? [] : unknownFormatsIn(crd)) {
    if (!old || !unknownFormatsIn(old).has(format)) warnings.push(`unrecognized format "${format}"`)
  }
}

export function validateDefinition(problems: Problems, crd: Tree, old: Tree | undefined): void {
  const spec = specOf(crd)
  const [group, names, name] = [text(spec, "group"), child(spec, "names"), metaOf(crd)["name"]]
  if (!old && name !== `${text(names, "plural")}.${group}`) {
    problems.invalid("metadata.name", name, 'must be spec.names.plural+"."+spec.group')
  }
  problems.requiredAs("spec.group", group, (value) =>
    value.includes(".") ? dnsSubdomain(value) : ["should be a domain with at least one dot"],
  )
  problems.requiredOneOf("spec.scope", spec["scope"], ["Cluster", "Namespaced"])
  validateNames(problems, names)
  validateVersions(problems, items(spec, "versions"), items(old && specOf(old), "versions"))
  validateStoredVersions(problems, crd)
  validateConversion(problems, crd, old)
  validateApproval(problems, crd)
  if (spec["preserveUnknownFields"]) {
    const detail =
      "cannot set to true, set x-kubernetes-preserve-unknown-fields to true in spec.versions[*].schema instead"
    problems.invalid("spec.preserveUnknownFields", true, detail)
  }
  if (!old) return
  const oldNames = child(specOf(old), "names")
  problems.immutable("spec.group", group, specOf(old)["group"])
  problems.immutable("spec.names.plural", names["plural"], oldNames["plural"])
  if (!conditionIs(old, "Established")) return
  problems.immutable("spec.scope", spec["scope"], specOf(old)["scope"])
  problems.immutable("spec.names.kind", names["kind"], oldNames["kind"])
}
