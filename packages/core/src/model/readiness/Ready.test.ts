import { describe, expect, it } from "vitest"
import { readyAnnotationProblem } from "./annotation.ts"
import { judge } from "./judge.ts"
import * as Ready from "./Ready.ts"

const widget = (status, text?) => ({
  apiVersion: "example.com/v1",
  kind: "Widget",
  metadata: { name: "w", generation: 2, annotations: { "kubeplan.dev/ready-when": text } },
  status,
})
const has = (type, status, observedGeneration?) => ({
  conditions: [{ type, status, observedGeneration }],
})

// oxfmt-ignore
describe.each([
  ["condition=Brewed", Ready.condition("Brewed"), [has("Brewed", "True"), has("Brewed", "True", 2)], [undefined, has("Brewed", "False"), has("Brewed", "True", 1), has("Ready", "True")]],
  [" condition = Cold = False\n", Ready.condition("Cold", "False"), [has("Cold", "False")], [{}, has("Cold", "Unknown")]],
  ["/status/phase=Hot|Warm", Ready.field("/status/phase", "Hot", "Warm"), [{ phase: "Warm" }], [{}, { phase: "Cold" }, { phase: ["Hot"] }, { phase: "Hot", observedGeneration: 1 }]],
  ["/status/left=0", Ready.field("/status/left", 0), [{ left: 0 }], [{}, { left: 1 }]],
  ["/status/busy=false", Ready.field("/status/busy", false), [{ busy: false }], [{}, { busy: true }]],
  ["/status/a~1b/0/ip", Ready.field("/status/a~1b/0/ip"), [{ "a/b": [{ ip: "x" }] }], [{ "a/b": [] }, { "a/b": [{ ip: "" }] }, { "a/b": [{ ip: null }] }]],
  ["/status/constructor", Ready.field("/status/constructor"), [{ constructor: 0 }], [{}, { constructor: false }, { constructor: [] }]],
  ["exists", Ready.exists(), [undefined, has("Stalled", "True")], []],
])("%j and its builder", (text, rule, ready, waiting) => {
  it("give the same verdicts", () => {
    for (const status of ready.concat(waiting)) {
      const verdict = judge(widget(status), [], [rule])
      expect(verdict.state).toBe(ready.includes(status) ? "Ready" : "InProgress")
      expect(judge(widget(status, text), [], [])).toEqual(verdict)
    }
  })
})

it("puts a rule in code before the annotation", () => {
  expect(judge(widget({}, "exists"), [], [Ready.condition("Brewed")]).state).toBe("InProgress")
})

it("quotes no value from outside the status", () => {
  const secret = {
    apiVersion: "v1",
    kind: "Secret",
    metadata: { name: "s" },
    data: { k: "CANARY1" },
  }
  expect(judge(secret, [], [Ready.field("/data/k", "CANARY2")])).toEqual({
    state: "InProgress",
    reason: "its /data/k does not have the awaited value",
  })
})

it.each([
  true,
  "",
  "Ready",
  "exists=true",
  "condition",
  "condition=",
  "condition=A=true",
  "condition=A,B",
  "status.phase=Up",
  "/",
  "/a=",
  "/a==b",
  "/a!=b",
  "/a=b|",
])("refuses the annotation %j", (text) => {
  expect(readyAnnotationProblem(widget({}, text))).toContain("kubeplan.dev/ready-when is malformed")
  expect(judge(widget({}, text), [], []).state).toBe("Failed")
})

it("refuses malformed arguments at once", () => {
  expect(() => Ready.condition("Synced", true)).toThrow(/^Ready.condition: .*"True"/)
  expect(() => Ready.condition(undefined)).toThrow(/type of one condition/)
  expect(() => Ready.field("status.phase", "Up")).toThrow(/JSON pointer/)
  expect(() => Ready.field("/status/phase", ["Up"])).toThrow(/each value/)
})
