import type { KubeObject } from "kubeplan"
import { isRecord, type JsonRecord, stringAt, valueAt, UNRENDERED_TEMPLATE } from "#core"
import { ManifestError, type Source } from "../ManifestError.ts"
import type { Document } from "../syntax/Document.ts"

export interface SourcedObject {
  readonly object: KubeObject
  readonly source: Source
}

function typeOf(value: unknown): string {
  if (value === null) return "null"
  if (Array.isArray(value)) return "a list"
  if (typeof value === "string") return "text"
  return typeof value === "object" ? "a mapping" : `a ${typeof value}`
}

const isUnset = (value: unknown): boolean => value === undefined || value === null

function flawOfText(field: string, value: unknown): string | undefined {
  if (isUnset(value) || typeof value === "string") return undefined
  const hint = typeof value === "object" ? "" : "; put it in quotes"
  return `${field} must be text, but is ${typeOf(value)}${hint}`
}

function flawOfIdentifier(field: string, value: unknown): string | undefined {
  if (isUnset(value) || value === "") return `${field} is missing`
  if (typeof value === "string" && value.includes("{{")) return `${field}: ${UNRENDERED_TEMPLATE}`
  return flawOfText(field, value)
}

function flawOfTextMap(field: string, map: unknown): string | undefined {
  if (isUnset(map)) return undefined
  if (!isRecord(map)) return `${field} must be a mapping, but is ${typeOf(map)}`
  const key = Object.keys(map).find((name) => typeof map[name] !== "string" && map[name] !== null)
  return key === undefined ? undefined : flawOfText(`${field}.${key}`, map[key])
}

function flawOfMetadata(metadata: unknown): string | undefined {
  if (isUnset(metadata)) return "metadata.name is missing"
  if (!isRecord(metadata)) return `metadata must be a mapping, but is ${typeOf(metadata)}`
  const { name, generateName, namespace, labels, annotations } = metadata
  if (isUnset(name) && generateName) {
    return "metadata.name is missing; an object with only generateName cannot be applied"
  }
  return (
    flawOfIdentifier("metadata.name", name) ??
    (isUnset(namespace) || namespace === ""
      ? undefined
      : flawOfIdentifier("metadata.namespace", namespace)) ??
    flawOfTextMap("metadata.labels", labels) ??
    flawOfTextMap("metadata.annotations", annotations)
  )
}

function flawOfObject(value: unknown): string | undefined {
  // YAML reads a commented line of JSON as one long text.
  if (typeof value === "string" && /^\/[/*]/.test(value))
    return "neither JSON nor YAML has // or /* comments"
  if (!isRecord(value)) return `expected a Kubernetes object, but found ${typeOf(value)}`
  if (isList(value)) return "a list cannot hold another list"
  const flaw =
    flawOfIdentifier("kind", value["kind"]) ??
    flawOfIdentifier("apiVersion", value["apiVersion"]) ??
    flawOfMetadata(value["metadata"])
  if (flaw === undefined) return undefined
  const subject = [stringAt(value, "kind"), stringAt(value, "metadata", "name")].filter(Boolean)
  return subject.length === 0 ? flaw : `${subject.join(" ")}: ${flaw}`
}

export const isNamedKustomization = (file: string): boolean =>
  /(?:^|[/\\])(?:kustomization\.ya?ml|Kustomization)$/.test(file)

/** Flux has a kind of the same name in another group, which is an ordinary object. */
const isKustomization = (value: unknown, file: string): boolean =>
  stringAt(value, "apiVersion")?.startsWith("kustomize.config.k8s.io/") ??
  isNamedKustomization(file)

const NEEDS_KUSTOMIZE =
  "this is a kustomization, which has to be built first: run `kubectl kustomize` on its folder " +
  "and read the output, as in `kubectl kustomize FOLDER | kubeplan apply -f -`"

function checked(value: unknown, source: Source): SourcedObject {
  const flaw = flawOfObject(value)
  if (flaw === undefined) return { object: value as KubeObject, source }
  const detail = isKustomization(value, source.file) ? NEEDS_KUSTOMIZE : flaw
  throw new ManifestError({ ...source, detail })
}

/** kubectl takes anything with `items` for a list, and so loses a custom object that has them. */
function isList(value: JsonRecord): boolean {
  const { kind, items } = value
  if (typeof kind !== "string" || !(items === null || Array.isArray(items))) return false
  if (kind === "List" || valueAt(value, "metadata", "name") === undefined) return true
  return kind.endsWith("List") && isRecord(valueAt(items?.[0], "metadata"))
}

/** The entries of a typed list, such as a ConfigMapList, may leave their kind out. */
function inheritingKind(item: unknown, list: JsonRecord): unknown {
  if (!isRecord(item) || "kind" in item || "apiVersion" in item) return item
  return {
    apiVersion: list["apiVersion"],
    kind: stringAt(list, "kind")?.replace(/List$/, ""),
    ...item,
  }
}

/** The object that a document is, or the objects that it lists. */
export function extractObjects(
  { value, line, itemLines }: Document,
  file: string,
): Array<SourcedObject> {
  if (!isRecord(value) || !isList(value)) return [checked(value, { file, line })]
  const items: ReadonlyArray<unknown> = Array.isArray(value["items"]) ? value["items"] : []
  return items.map((item, index) =>
    checked(inheritingKind(item, value), { file, line: itemLines[index] ?? line }),
  )
}
