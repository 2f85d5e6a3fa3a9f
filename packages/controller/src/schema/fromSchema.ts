import { cloneJson, conditionsSchema, isRecord, Shape, statusSchema, stringAt } from "#core"
import { printerColumns } from "./columns.ts"
import { defaultProblem, fits } from "./defaults.ts"
import { InvalidSchema } from "./InvalidSchema.ts"
import { readSchema } from "./libraries/read.ts"
import type { Definition, FromSchemaOptions, Owner, StructuralSchema } from "./model.ts"
import { type Node, RULES } from "./Node.ts"
import { checkOptions, pluralOf } from "./options.ts"
import { Place, Refusals } from "./Place.ts"
import { Slot } from "./Slot.ts"
import { structuralSchema } from "./structural.ts"
import { rememberValidator } from "./validators.ts"

const OUR_STATUS = {
  plan: statusSchema,
  // Keyed by type, so that each writer of a condition owns that one alone.
  conditions: {
    ...conditionsSchema,
    "x-kubernetes-list-type": "map",
    "x-kubernetes-list-map-keys": ["type"],
  },
  observedGeneration: Shape.integer,
} as unknown as Readonly<Record<string, StructuralSchema>>

function readObject(source: unknown, place: Place): readonly [Node, StructuralSchema] | undefined {
  const node = readSchema(source, place)
  place.refusals.settle()
  const slot = new Slot([node], place)
  const isObject = slot.type === "object" && !slot.isNullable
  const problem = isObject
    ? defaultProblem(node)
    : "it must be an object, and never null; wrap the value in one"
  if (problem) place.refuse(problem)
  return isObject ? [node, { ...structuralSchema(slot), default: node.default }] : undefined
}

const hasRules = (schema: StructuralSchema): boolean =>
  schema[RULES] !== undefined || Object.values(schema.properties ?? {}).some(hasRules)

function specSchema(source: unknown, place: Place): StructuralSchema {
  const [node, schema] = readObject(source, place) ?? []
  if (!node || !schema) return {}
  // A spec that may be empty may be left out, and still gets its defaults. Only the server knows
  // whether a rule lets it be empty.
  const mayBeEmpty = fits({}, node) && !hasRules(schema)
  return { ...schema, default: node.default ?? (mayBeEmpty ? {} : undefined) }
}

function statusSchemaOf(source: unknown, place: Place): StructuralSchema {
  const [, schema = {}] = (source === undefined ? undefined : readObject(source, place)) ?? []
  for (const name of schema.required ?? []) {
    place.field(name).refuse("the controller writes a status without this field; make it optional")
  }
  for (const name of Object.keys(OUR_STATUS)) {
    if (schema.properties?.[name])
      place.field(name).refuse("the controller writes this field itself; remove or rename yours")
  }
  const limits = ["anyOf", "allOf", "not", "additionalProperties", "minProperties", "maxProperties"]
  if (limits.some((keyword) => schema[keyword] !== undefined)) {
    place.refuse(
      "the controller's fields stand beside yours, so it must be a plain object; move the union, map or limit into a field",
    )
  }
  return { ...schema, type: "object", properties: { ...schema.properties, ...OUR_STATUS } }
}

function rootSchema(options: FromSchemaOptions, refusals: Refusals): StructuralSchema {
  const spec = specSchema(options.spec, new Place(refusals, "spec"))
  const status = statusSchemaOf(options.status, new Place(refusals, "status"))
  return {
    type: "object",
    description: options.description,
    ...(spec["default"] === undefined && { required: ["spec"] }),
    properties: { spec, status },
    [RULES]: options.rules?.length ? options.rules : undefined,
  }
}

function throwIfRefused(options: unknown, { problems }: Refusals): void {
  const kind = stringAt(options, "kind") ?? "a kind with no name"
  if (problems.length > 0) throw new InvalidSchema({ kind, problems })
}

/**
 * A CustomResourceDefinition from a zod, Valibot, ArkType or Effect schema, with the status that a
 * controller writes. It throws `InvalidSchema` for whatever Kubernetes cannot express.
 */
export function fromSchema<Spec, Status = unknown>(
  options: FromSchemaOptions<Spec, Status>,
): Definition<Owner<Spec, Status>> {
  const ofOptions = new Refusals()
  checkOptions(isRecord(options) ? options : {}, ofOptions)
  throwIfRefused(options, ofOptions)

  const { group, kind, shortNames, categories, plural = pluralOf(kind) } = options
  const refusals = new Refusals(options.unenforced)
  const root = rootSchema(options, refusals)
  throwIfRefused(options, refusals)

  const columns = printerColumns(options.columns ?? [], root, new Place(refusals, "columns"))
  for (const path of refusals.unenforced) {
    if (!refusals.excused.has(path))
      refusals.add("unenforced", `no check is left out at "${path}"; remove or correct the path`)
  }
  throwIfRefused(options, refusals)

  // The copy shares nothing with the options or with other CRDs, and has no undefined field.
  const crd: Definition<Owner<Spec, Status>> = cloneJson({
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope: options.scope ?? "Namespaced",
      names: { kind, plural, ...(shortNames && { shortNames }), ...(categories && { categories }) },
      versions: [
        {
          name: options.version ?? "v1",
          served: true,
          storage: true,
          subresources: { status: {} },
          additionalPrinterColumns: columns,
          schema: { openAPIV3Schema: root },
        },
      ],
    },
  })
  rememberValidator(crd, options.spec)
  return crd
}
