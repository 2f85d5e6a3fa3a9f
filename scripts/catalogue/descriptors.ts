import {
  type Descriptors,
  type FieldDescriptor,
  JSON_FORMS,
} from "../../packages/fake-backend/src/http/protobuf/Descriptors.ts"
import {
  type Catalogue,
  fullTypeName,
  shortTypeName,
} from "../../packages/fake-backend/src/server/catalogue/Catalogue.ts"
import type { GoField, GoStructs } from "./goStructs.ts"

const META = "io.k8s.apimachinery.pkg.apis.meta.v1"
const SCALARS: Readonly<Record<string, string>> = {
  bool: "bool",
  int32: "int32",
  int64: "int64",
  float64: "double",
  string: "string",
  "[]byte": "bytes",
}

/** The protobuf messages of every kind in the catalogue, from the tags of their Go structs. */
export function descriptorsOf(catalogue: Catalogue, structs: GoStructs): Descriptors {
  const messages: Record<string, Array<FieldDescriptor>> = {}

  function typeOf(goType: string): string {
    const scalar = SCALARS[goType]
    if (scalar) return scalar
    if (goType.startsWith("[]")) return `[]${typeOf(goType.slice(2))}`
    // A protobuf map cannot hold a list, so Kubernetes wraps the list in a message.
    if (goType === "map[string][]string") return "{}ExtraValue"
    if (goType.startsWith("map[string]")) return `{}${typeOf(goType.slice("map[string]".length))}`
    const own = goType.slice(goType.lastIndexOf(".") + 1)
    if (Object.hasOwn(JSON_FORMS, own)) return own
    const name = shortTypeName(goType)
    const fields = structs.get(goType)
    if (!fields) throw new Error(`There is no protobuf form for the Go type ${goType}`)
    if (!messages[name]) {
      messages[name] = []
      // The kind and the version are in the envelope around the message.
      messages[name] = fields.filter(({ type }) => type !== `${META}.TypeMeta`).map(describe)
    }
    return name
  }

  function describe({ name, type, kind, omitEmpty, protobufNumber }: GoField): FieldDescriptor {
    if (protobufNumber === undefined) throw new Error(`The field ${name} has no protobuf number`)
    const field = [protobufNumber, name, typeOf(type)] as const
    return kind === "scalar" && omitEmpty ? [...field, "omitempty"] : field
  }

  const kinds: Record<string, string> = { DeleteOptions: typeOf(`${META}.DeleteOptions`) }
  for (const { apiVersion, resources } of catalogue.groupVersions) {
    for (const { group, version, kind, type } of resources) {
      const served = version ? [group, version].filter(Boolean).join("/") : apiVersion
      if (type) kinds[`${served}/${kind}`] = typeOf(fullTypeName(type))
    }
  }
  return { kinds, messages }
}
