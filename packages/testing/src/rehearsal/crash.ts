import type { FakeCluster } from "kubeplan/fake"

interface Crash {
  /** Is aborted when the process tries to send one request too many. */
  readonly signal: AbortSignal
  /** Whether the process has sent its last request. */
  hasHappened(): boolean
  /** Lets requests through again, for the next process. */
  clear(): void
}

/** Refuses every request after the first `limit`. A dead process sends none, even from finalizers. */
export function crashAfterRequests(cluster: FakeCluster, limit: number): Crash {
  const death = new AbortController()
  let sent = 0
  const fault = cluster.fail({
    as: "connection-refused",
    when() {
      if (++sent > limit) queueMicrotask(() => death.abort())
      return sent > limit
    },
  })
  return { signal: death.signal, hasHappened: () => sent >= limit, clear: () => fault.clear() }
}
