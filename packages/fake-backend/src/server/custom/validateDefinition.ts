import { jsonEquals } from "#core"
import { child, items, metaOf, optional, specOf, text, texts, type Tree } from "../tree.ts"
import { dns1035Label, dnsSubdomain } from "../validation/names.ts"
import type { Problems } from "../validation/Problems.ts"
import { conditionIs, schemaOfVersion } from "./definition.ts"
import { validateSchema } from "./validateSchema.ts"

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

function validateScale(problems: Problems, path: string, scale: Tree): void {
  for (const part of ["spec", "status"]) {
    problems.requiredAs(
      `${path}.${part}ReplicasPath`,
      text(scale, `${part}ReplicasPath`),
      (value) => (value.startsWith(`.${part}.`) ? [] : [`should be a json path under .${part}`]),
    )
  }
}

function validateVersions(problems: Problems, versions: ReadonlyArray<Tree>): void {
  const names = versions.map((version) => text(version, "name"))
  // The server folds what all versions have in common into one field, and reports it there.
  const isShared = (key: string): boolean =>
    versions.every((one) => jsonEquals(one[key], versions[0]?.[key]))
  const [sharesSchema, sharesSubresources] = [isShared("schema"), isShared("subresources")]
  versions.forEach((version, index) => {
    const at = `spec.versions[${index}]`
    problems.check(`${at}.name`, text(version, "name"), dns1035Label)
    if (!child(version, "schema")["openAPIV3Schema"])
      problems.required(`${at}.schema.openAPIV3Schema`, "schemas are required")
    else if (!sharesSchema || index === 0) {
      const holder = sharesSchema ? "spec.validation" : `${at}.schema`
      validateSchema(problems, `${holder}.openAPIV3Schema`, schemaOfVersion(version))
    }
    const scale = optional(child(version, "subresources"), "scale")
    if (scale)
      validateScale(problems, `${sharesSubresources ? "spec" : at}.subresources.scale`, scale)
  })
  if (new Set(names).size < names.length)
    problems.invalid("spec.versions", names, "must contain unique version names")
  if (names[0]) problems.check("spec.version", names[0], dns1035Label)
  if (versions.filter((version) => version["storage"]).length !== 1) {
    problems.invalid(
      "spec.versions",
      names,
      "must have exactly one version marked as storage version",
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
  validateVersions(problems, items(spec, "versions"))
  validateStoredVersions(problems, crd)
  const conversion = child(spec, "conversion")
  problems.requiredOneOf("spec.conversion.strategy", conversion["strategy"], ["None", "Webhook"])
  if (conversion["strategy"] === "Webhook" && !child(conversion, "webhook")["clientConfig"]) {
    problems.required(
      "spec.conversion.webhookClientConfig",
      "required when strategy is set to Webhook",
    )
  }
  if (spec["preserveUnknownFields"]) {
    const detail =
      "cannot set to true, set x-kubernetes-preserve-unknown-fields to true in spec.versions[*].schema instead"
    problems.invalid("spec.preserveUnknownFields", true, detail)
  }
  if (/(^|\.)(k8s|kubernetes)\.io$/.test(group) && !child(metaOf(crd), "annotations")[APPROVAL]) {
    problems.required(
      `metadata.annotations[${APPROVAL}]`,
      `protected groups must have approval annotation "${APPROVAL}"`,
    )
  }
  if (!old) return
  const oldNames = child(specOf(old), "names")
  problems.immutable("spec.group", group, specOf(old)["group"])
  problems.immutable("spec.names.plural", names["plural"], oldNames["plural"])
  if (!conditionIs(old, "Established")) return
  problems.immutable("spec.scope", spec["scope"], specOf(old)["scope"])
  problems.immutable("spec.names.kind", names["kind"], oldNames["kind"])
}
