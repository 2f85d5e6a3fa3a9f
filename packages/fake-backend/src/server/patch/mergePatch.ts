import { isRecord, setOwn } from "#core"
import { own, type Tree } from "../tree.ts"

/** RFC 7386. The result shares parts with both arguments. */
export function mergePatch(target: unknown, patch: unknown): unknown {
  if (Array.isArray(patch) && !isRecord(target)) return patch.map((item) => mergePatch(null, item))
  if (!isRecord(patch)) return patch
  const result: Tree = isRecord(target) ? { ...target } : {}
  for (const key in patch) {
    if (patch[key] === null) delete result[key]
    else if (patch[key] !== undefined) setOwn(result, key, mergePatch(own(result, key), patch[key]))
  }
  return result
}
