import { expect, it } from "vitest"
import { podSelectorOf, podTrouble } from "./podTrouble.ts"

const pod = (name, container, metadata = {}) => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name, ...metadata },
  status: { containerStatuses: [{ name: "main", ...container }] },
})
const waiting = (reason, message) => ({ state: { waiting: { reason, message } } })

it("writes a workload's selector as a query", () => {
  const selector = {
    matchLabels: { app: "demo" },
    matchExpressions: [
      { key: "tier", operator: "NotIn", values: ["a", "b"] },
      { key: "on", operator: "Exists" },
      { key: "off", operator: "DoesNotExist" },
    ],
  }
  const workload = { apiVersion: "apps/v1", kind: "Deployment", spec: { selector } }
  expect(podSelectorOf(workload)).toBe("app=demo,tier notin (a,b),on,!off")
  expect(podSelectorOf({ ...workload, spec: { selector: {} } })).toBeUndefined()
  expect(podSelectorOf({ ...workload, apiVersion: "v1", kind: "Service" })).toBeUndefined()
})

it("names the newest pod's trouble and counts the rest", () => {
  const pods = [
    pod("old", waiting("CrashLoopBackOff"), { creationTimestamp: "2030-01-01T00:00:00Z" }),
    pod("new", waiting("ImagePullBackOff", "no such image"), {
      creationTimestamp: "2030-01-02T00:00:00Z",
    }),
  ]
  expect(podTrouble(pods)).toBe(
    "pod new: container main is waiting (ImagePullBackOff: no such image); 1 more pod is in trouble",
  )
})

it("says how a crashing container last ended, without the program's output", () => {
  const lastState = { terminated: { exitCode: 137, reason: "OOMKilled", message: "CANARY" } }
  expect(podTrouble([pod("a", { ...waiting("CrashLoopBackOff"), lastState })])).toBe(
    "pod a: container main is waiting (CrashLoopBackOff), and last exited with code 137 (OOMKilled)",
  )
})

it("reports a failing readiness probe", () => {
  expect(podTrouble([pod("a", { ready: false, state: { running: {} } })])).toContain("probe")
})

it("finds no trouble in pods that are starting, healthy or leaving", () => {
  const pods = [
    pod("a", waiting("ContainerCreating")),
    pod("b", { ready: true, state: { running: {} } }),
    pod("c", waiting("ErrImagePull"), { deletionTimestamp: "2030-01-01T00:00:00Z" }),
  ]
  expect(podTrouble(pods)).toBeUndefined()
})
