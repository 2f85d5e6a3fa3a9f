import { describe, expect, it } from "vitest"
import { judge } from "./judge.ts"

const at = (second) => new Date(Date.UTC(2030, 0, 1, 0, 0, second)).toISOString()
const wrote = (second, field = "f:template", more = {}) => ({
  manager: "someone",
  time: at(second),
  fieldsV1: { "f:spec": { [field]: {} } },
  ...more,
})

describe.each([
  ["apps/v1", "Deployment", "deployment.kubernetes.io/revision"],
  ["argoproj.io/v1alpha1", "Rollout", "rollout.argoproj.io/revision"],
])("a %s %s whose deadline passed at second 10", (apiVersion, kind, revision) => {
  const deadline = {
    type: "Progressing",
    status: "False",
    reason: "ProgressDeadlineExceeded",
    lastUpdateTime: at(10),
  }
  const stateWith = (managedFields, generation = 3) => {
    const metadata = {
      name: "d",
      generation,
      annotations: { [revision]: `${generation}` },
      managedFields,
    }
    const status = { observedGeneration: generation, conditions: [deadline] }
    return judge({ apiVersion, kind, metadata, spec: {}, status }, [], []).state
  }

  it("has failed if its spec is older", () => {
    expect(stateWith([wrote(9)])).toBe("Failed")
    expect(stateWith(undefined)).toBe("Failed")
    expect(stateWith([wrote(11)], 1)).toBe("Failed")
  })

  it("is waited for once its spec has changed, even within that second", () => {
    expect(stateWith([wrote(0), wrote(11)])).toBe("InProgress")
    expect(stateWith([wrote(10)])).toBe("InProgress")
  })

  it("has still failed after scaling, or a write of status", () => {
    const later = [wrote(11, "f:replicas"), wrote(11, "f:template", { subresource: "status" })]
    expect(stateWith([wrote(0), ...later])).toBe("Failed")
  })
})

const pod = (status, metadata = {}) => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name: "p", ...metadata },
  status,
})

describe("a crash-looping Pod", () => {
  const crashed = (restartCount) => ({
    name: "main",
    restartCount,
    state: { waiting: { reason: "CrashLoopBackOff" } },
    lastState: { terminated: { exitCode: 7, finishedAt: at(10) } },
  })

  it.each(["containerStatuses", "initContainerStatuses"])(
    "fails at the third restart in %s",
    (list) => {
      expect(judge(pod({ [list]: [crashed(2)] }), [], []).state).toBe("InProgress")
      expect(judge(pod({ [list]: [crashed(3)] }), [], [])).toEqual({
        state: "Failed",
        reason: expect.stringMatching(/keeps crashing.*main.*code 7/),
      })
    },
  )

  it("is waited for after its image was changed", () => {
    const mended = { generation: 2, managedFields: [wrote(11, "f:containers")] }
    expect(judge(pod({ containerStatuses: [crashed(9)] }, mended), [], []).state).toBe("InProgress")
  })
})

describe("a Pod without a node", () => {
  const stateAt = (second, reason = "Unschedulable", more = {}) => {
    const conditions = [
      { type: "PodScheduled", status: "False", reason, lastTransitionTime: at(0) },
    ]
    return judge(pod({ conditions, ...more }), [], [], Date.parse(at(second))).state
  }

  it("fails after two minutes", () => {
    expect([stateAt(119), stateAt(120)]).toEqual(["InProgress", "Failed"])
  })

  it("is waited for while it is gated, or room is being made", () => {
    expect(stateAt(999, "SchedulingGated")).toBe("InProgress")
    expect(stateAt(999, "Unschedulable", { nominatedNodeName: "n" })).toBe("InProgress")
  })
})

describe("a malformed verdict", () => {
  const widget = { apiVersion: "example.com/v1", kind: "Widget", metadata: { name: "w" } }

  it.each([
    [true, "a boolean"],
    [null, "null"],
    ["CANARY", "a string"],
    [["CANARY"], "an array"],
    [{ state: "CANARY" }, "no known state"],
    [{ state: "InProgress" }, "InProgress without a reason"],
    [{ state: "Failed", reason: { key: "CANARY" } }, "Failed without a reason"],
    [{ state: "Ready", note: 1 }, "a note that is not text"],
    [Promise.resolve({ state: "Ready" }), "must be synchronous"],
  ])("%j fails the object, and is not quoted", (verdict, words) => {
    for (const check of [() => verdict, { related: () => [], rule: () => verdict }]) {
      const { state, reason } = judge(widget, [], [check])
      expect(state).toBe("Failed")
      expect(reason).toContain("the readiness rule for Widget.example.com returned")
      expect(reason).toContain(words)
      expect(reason).not.toContain("CANARY")
    }
  })
})
