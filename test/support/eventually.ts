import { setTimeout as sleep } from "node:timers/promises"

/**
 * Polls until `check` neither throws nor returns `false`, and gives its result.
 * `undefined` counts as success, so that a block of assertions can be the check.
 */
export async function eventually<A>(
  check: () => A | false | Promise<A | false>,
  { timeoutMs = 60_000, intervalMs = 50 }: { timeoutMs?: number; intervalMs?: number } = {},
): Promise<A> {
  const deadline = performance.now() + timeoutMs
  for (;;) {
    try {
      const result = await check()
      if (result !== false) return result
      throw new Error(`Still false after ${timeoutMs} ms: ${check.toString()}`)
    } catch (error) {
      if (performance.now() > deadline) throw error
    }
    await sleep(intervalMs)
  }
}
