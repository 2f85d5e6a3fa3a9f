import { messageOf } from "../errors/classify.ts"

/**
 * A callback that only watches, and so must not change what it watches. The first time that it
 * throws or rejects, `warn` is told. It is called for later events all the same.
 */
export function observer<A>(
  name: string,
  observe: (value: A) => unknown,
  warn: (message: string) => void,
): (value: A) => void {
  let hasFailed = false
  function onFailure(error: unknown): void {
    if (hasFailed) return
    hasFailed = true
    warn(`${name} failed, and the work goes on: ${messageOf(error)}`)
  }
  return (value) => {
    try {
      const result = observe(value)
      if (result !== undefined) Promise.resolve(result).catch(onFailure)
    } catch (error) {
      onFailure(error)
    }
  }
}
