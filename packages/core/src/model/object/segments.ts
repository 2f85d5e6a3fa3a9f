import type { KubeObject } from "./KubeObject.ts"

/** Why a text cannot be one segment of a URL. An empty name would address the whole collection. */
export function segmentProblem(text: unknown): string | undefined {
  if (typeof text !== "string") return "must be a string"
  if (text === "") return "must not be empty"
  if (text === "." || text === "..") return `must not be "${text}"`
  if (text.includes("/")) return 'must not contain "/"'
  return /\p{Surrogate}/u.test(text) ? "must be valid Unicode" : undefined
}

/** Why no object can have this name or namespace. The server refuses even to look one up. */
export const addressProblem = (text: unknown): string | undefined =>
  segmentProblem(text) ?? (String(text).includes("%") ? 'must not contain "%"' : undefined)

/** Of the first object that no URL can address. */
export function unaddressable(objects: ReadonlyArray<KubeObject>): string | undefined {
  for (const { kind, metadata } of objects) {
    for (const field of metadata.namespace
      ? (["name", "namespace"] as const)
      : (["name"] as const)) {
      const problem = addressProblem(metadata[field])
      if (problem) return `${kind} ${JSON.stringify(metadata.name)}: metadata.${field} ${problem}`
    }
  }
  return undefined
}
