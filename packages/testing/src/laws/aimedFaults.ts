import type { Fault, LoggedRequest } from "kubeplan/fake"
import { describeRequest, isAboutRecord } from "../report/Trace.ts"

/** One case tries at most this many faults. Later cases try the rest. */
const MOST_FAULTS = 6

/**
 * Repeats a run once for each of its requests: a write that changed something loses its reply, and
 * a read gets 503. A request that an earlier case has tried is left out.
 */
export async function withEachFault(
  { phase, requests }: { readonly phase: string; readonly requests: ReadonlyArray<LoggedRequest> },
  withstood: Set<string>,
  attempt: (fault: Fault) => Promise<void>,
): Promise<void> {
  const seen = new Map<string, number>()
  let left = MOST_FAULTS
  for (const request of requests) {
    const { verb, path, changed } = request
    const after = seen.get(`${verb} ${path}`) ?? 0
    seen.set(`${verb} ${path}`, after + 1)
    const isRead = verb === "get" || verb === "list"
    const target = `${phase}: ${describeRequest(request)} ${Math.min(after, 1)}`
    if (!(changed || isRead) || isAboutRecord(request) || withstood.has(target)) continue
    if (left-- === 0) return
    const as = changed ? "response-lost" : 503
    await attempt({ verb, when: (it) => it.path === path, as, after, times: 1 })
    withstood.add(target)
  }
}
