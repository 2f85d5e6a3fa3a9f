import * as Result from "effect/Result"
import { cloneJson } from "../object/json.ts"
import type { KubeObject } from "../object/KubeObject.ts"

/**
 * The last field that `select` has looked for in vain, such as `status.endpoint`. It calls the
 * function once more, on a copy that notes what is asked of it.
 */
export function missingField(
  select: (live: unknown) => unknown,
  object: KubeObject,
): string | undefined {
  let missing: string | undefined
  const noting = (value: unknown, path: string): unknown => {
    if (typeof value !== "object" || value === null) return value
    return new Proxy(value, {
      get(target, key) {
        const child: unknown = Reflect.get(target, key)
        if (typeof key === "symbol" || key === "toJSON") return child
        const step = /^[A-Za-z_]\w*$/.test(key)
          ? `${path && "."}${key}`
          : `[${Array.isArray(target) ? key : JSON.stringify(key)}]`
        if (child === undefined) missing = path + step
        return noting(child, path + step)
      },
    })
  }
  Result.try(() => select(noting(cloneJson(object), "")))
  return missing
}
