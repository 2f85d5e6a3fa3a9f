import { jsonEquals } from "#core"
import { child, items, optional, text, type Tree } from "../tree.ts"
import { dns1035Label } from "../validation/names.ts"
import type { Problems } from "../validation/Problems.ts"
import { schemaOfVersion } from "./definition.ts"
import { fieldAt } from "./fieldPath.ts"
import { validateSchema } from "./validateSchema.ts"

const COLUMN_TYPES = ["boolean", "date", "integer", "number", "string"]
const COLUMN_FORMATS = [
  "byte",
  "date",
  "date-time",
  "double",
  "float",
  "int32",
  "int64",
  "password",
]
const MOST_SELECTABLE_FIELDS = 8

const under =
  (...roots: ReadonlyArray<string>) =>
  (path: string): ReadonlyArray<string> => {
    if (!path.startsWith(".")) return ["must be a simple json path starting with ."]
    if (roots.length === 0 || roots.some((root) => path.startsWith(`${root}.`))) return []
    return [`should be a json path under ${roots.length > 1 ? "either " : ""}${roots.join(" or ")}`]
  }

function validateScale(problems: Problems, path: string, scale: Tree): void {
  for (const part of ["spec", "status"]) {
    const key = `${part}ReplicasPath`
    problems.requiredAs(`${path}.${key}`, text(scale, key), under(`.${part}`))
  }
  const selector = text(scale, "labelSelectorPath")
  if (selector) problems.check(`${path}.labelSelectorPath`, selector, under(".spec", ".status"))
}

function validateColumn(problems: Problems, path: string, column: Tree): void {
  const [type, format] = [text(column, "type"), text(column, "format")]
  if (!column["name"]) problems.required(`${path}.name`)
  const types = `must be one of ${COLUMN_TYPES.join()}`
  if (!type) problems.required(`${path}.type`, types)
  else if (!COLUMN_TYPES.includes(type)) problems.invalid(`${path}.type`, type, types)
  if (format && !COLUMN_FORMATS.includes(format)) {
    problems.invalid(`${path}.format`, format, `must be one of ${COLUMN_FORMATS.join()}`)
  }
  problems.requiredAs(`${path}.JSONPath`, text(column, "jsonPath"), under())
}

function validateSelectableFields(problems: Problems, path: string, version: Tree): void {
  const seen = new Set<string>()
  items(version, "selectableFields").forEach((one, index) => {
    const [at, jsonPath] = [`${path}[${index}].jsonPath`, text(one, "jsonPath")]
    if (!jsonPath) return problems.required(at)
    const field = jsonPath.includes("[")
      ? "array notation is not allowed"
      : fieldAt(schemaOfVersion(version), jsonPath)
    if (typeof field === "string")
      return problems.invalid(at, jsonPath, `is an invalid path: ${field}`)
    if (/^\.metadata(\.|$)/.test(jsonPath))
      problems.invalid(at, jsonPath, "must not point to fields in metadata")
    if (!["string", "boolean", "integer"].includes(text(field.schema, "type"))) {
      const detail =
        "must point to a field of type string, boolean or integer. Enum string fields and strings with formats are allowed."
      problems.invalid(at, jsonPath, detail)
    }
    if (seen.has(field.path)) problems.duplicate(at, jsonPath)
    seen.add(field.path)
  })
  if (seen.size > MOST_SELECTABLE_FIELDS) problems.tooMany(path, seen.size, MOST_SELECTABLE_FIELDS)
}

function deprecationComplaints({ deprecated }: Tree, warning: string): ReadonlyArray<string> {
  if (!deprecated) return ["can only be set for deprecated versions"]
  if (warning === "") return ["must not be an empty string"]
  const odd = warning.search(/(?! )[\p{C}\p{Z}]/u)
  return [
    ...(warning.length > 256 ? ["must be <= 256 characters long"] : []),
    ...(odd < 0
      ? []
      : [
          `must only contain printable UTF-8 characters; non-printable character found at index ${odd}`,
        ]),
  ]
}

const hasStatus = (version: Tree): boolean => child(version, "subresources")["status"] !== undefined

export function validateVersions(
  problems: Problems,
  versions: ReadonlyArray<Tree>,
  oldVersions: ReadonlyArray<Tree>,
): void {
  const names = versions.map((version) => text(version, "name"))
  // The real server moves a setting that all versions share to the top of the spec, and reports its
  // errors there.
  const shared = new Set(
    ["schema", "subresources", "additionalPrinterColumns", "selectableFields"].filter((key) =>
      versions.every((one) => jsonEquals(one[key], versions[0]?.[key])),
    ),
  )
  versions.forEach((version, index) => {
    const at = `spec.versions[${index}]`
    const pathOf = (key: string): string => `${shared.has(key) ? "spec" : at}.${key}`
    problems.check(`${at}.name`, text(version, "name"), dns1035Label)
    const { deprecationWarning: warning } = version
    if (typeof warning === "string") {
      problems.check(`${at}.deprecationWarning`, warning, () =>
        deprecationComplaints(version, warning),
      )
    }
    const servesStatus = shared.has("schema") ? versions.some(hasStatus) : hasStatus(version)
    // A stored schema stays, even one that an earlier release took and this one would not.
    const isStored = (old: Tree): boolean =>
      old["name"] === version["name"] &&
      hasStatus(old) === servesStatus &&
      jsonEquals(old["schema"], version["schema"])
    if (!child(version, "schema")["openAPIV3Schema"])
      problems.required(`${at}.schema.openAPIV3Schema`)
    else if ((index === 0 || !shared.has("schema")) && !oldVersions.some(isStored)) {
      const holder = shared.has("schema") ? "spec.validation" : `${at}.schema`
      validateSchema(problems, `${holder}.openAPIV3Schema`, schemaOfVersion(version), servesStatus)
    }
    const scale = optional(child(version, "subresources"), "scale")
    if (scale) validateScale(problems, `${pathOf("subresources")}.scale`, scale)
    items(version, "additionalPrinterColumns").forEach((column, place) =>
      validateColumn(problems, `${pathOf("additionalPrinterColumns")}[${place}]`, column),
    )
    // The real server has a bug here. It finds no schema if only one of `schema` and
    // `selectableFields` is shared by all versions.
    const findsSchema = version["schema"] && shared.has("schema") === shared.has("selectableFields")
    if (findsSchema) validateSelectableFields(problems, pathOf("selectableFields"), version)
    else if (version["selectableFields"]) {
      problems.invalid(
        pathOf("selectableFields"),
        "",
        "may only be set when validations.schema is included",
      )
    }
  })
  if (new Set(names).size < names.length) {
    problems.invalid("spec.versions", names, "must contain unique version names")
  }
  if (names[0]) problems.check("spec.version", names[0], dns1035Label)
  if (versions.filter((version) => version["storage"]).length !== 1) {
    problems.invalid(
      "spec.versions",
      names,
      "must have exactly one version marked as storage version",
    )
  }
}
