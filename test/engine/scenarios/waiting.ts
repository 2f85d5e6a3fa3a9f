import { Task } from "kubeplan"
import { describe, expect, it } from "vitest"
import { eventually } from "../../support/eventually.ts"
import {
  configMap,
  deployment,
  job,
  pods,
  statefulSet,
  withMetadata,
} from "../../support/objects.ts"
import { actions, claim, type Open } from "../world.ts"

const NOW = "2026-01-01T00:00:00Z"
const rolledOut = (observedGeneration) => ({
  observedGeneration,
  replicas: 1,
  updatedReplicas: 1,
  readyReplicas: 1,
  availableReplicas: 1,
})
const conditions = (...types) =>
  types.map((type) => ({ type, status: "True", reason: "Test", lastTransitionTime: NOW }))
const succeeded = {
  startTime: NOW,
  completionTime: NOW,
  succeeded: 1,
  conditions: conditions("SuccessCriteriaMet", "Complete"),
}
const failed = { startTime: NOW, failed: 1, conditions: conditions("FailureTarget", "Failed") }
const next = configMap("next")
const thenNext = (objects, options = {}) => [
  Task.apply("first", objects, options),
  Task.apply("second", [next]),
]

/** These write status themselves, so they need a cluster where no controller does. */
export function waitingScenarios(open: Open) {
  describe("readiness", () => {
    it("does not take the previous rollout's status for the new one", async () => {
      const w = await open()
      await w.run([Task.apply("first", [deployment("d")], { wait: false })])
      await w.setStatus(deployment("d"), rolledOut(1))
      const plan = thenNext([deployment("d", pods("example.invalid/demo:2"))])
      let pass = await w.reconcile(plan)
      expect(pass.status.tasks.map((it) => it.state)).toEqual(["Waiting", "Pending"])
      await w.setStatus(deployment("d"), { ...rolledOut(2), replicas: 2 })
      pass = await w.reconcile(plan, { status: pass.status })
      expect(pass).toMatchObject({
        status: { state: "Running" },
        watch: [{ kind: "Deployment", name: "d" }],
      })
      await w.setStatus(deployment("d"), rolledOut(2))
      expect(actions(await w.reconcile(plan, { status: pass.status }))).toEqual({ next: "created" })
    })

    it("wakes a run, which sends each object once", async () => {
      const w = await open()
      const running = w.start(thenNext([deployment("d")]))
      await w.created(deployment("d"))
      await w.setStatus(deployment("d"), rolledOut(1))
      expect(actions(await running)).toEqual({ d: "created", next: "created" })
      expect(w.takeWrites()).toEqual(["apply Deployment d", "apply ConfigMap next"])
    })

    it("ends at once on a failed Job, also behind an object that is not ready", async () => {
      const w = await open()
      const running = w.start(thenNext([deployment("d"), job("j")]))
      await w.created(job("j"))
      await w.setStatus(job("j"), failed)
      expect(await running).toMatchObject({ _tag: "ObjectFailed", subject: { name: "j" } })
    })

    const fleeting = job("j", "example.invalid/demo:1", { ttlSecondsAfterFinished: 0 })
    it.each([
      ["a seen success", succeeded, { changes: [{ name: "j" }, { name: "next" }] }],
      [
        "a seen failure",
        failed,
        { _tag: "ObjectFailed", message: expect.not.stringContaining("unknown") },
      ],
      [
        "an end that was never seen",
        undefined,
        { _tag: "ObjectFailed", message: expect.stringContaining("unknown") },
      ],
    ])("judges a Job that its TTL removed by %s", async (_, status, expected) => {
      const w = await open()
      const running = w.start(thenNext([fleeting]))
      await w.created(fleeting)
      if (status) await w.setStatus(fleeting, status)
      await w.remove(fleeting)
      expect(await running).toMatchObject(expected)
      expect(w.takeWrites().filter((it) => it.includes("Job"))).toHaveLength(1)
    })

    it("does not create a removed Job again on repair", async () => {
      const w = await open()
      const plan = thenNext([fleeting])
      let { status } = await w.reconcile(plan)
      await w.setStatus(fleeting, succeeded)
      ;({ status } = await w.reconcile(plan, { status }))
      await w.remove(fleeting)
      expect((await w.reconcile(plan, { status, repair: true })).status).toEqual(status)
      expect([status.state, await w.exists(fleeting)]).toEqual(["Complete", false])
    })

    it.each([
      [{ type: "OnDelete" }, 0, "Complete"],
      [{ rollingUpdate: { partition: 2 } }, 1, "Complete"],
      [{ rollingUpdate: { partition: 5 } }, 0, "Complete"],
      [{ rollingUpdate: { partition: 2 } }, 0, "Running"],
    ])(
      "judges a StatefulSet with %j and %i updated",
      async (updateStrategy, updatedReplicas, state) => {
        const w = await open()
        const db = statefulSet("db", { replicas: 3, updateStrategy })
        const { status } = await w.reconcile(thenNext([db]))
        const counts = {
          replicas: 3,
          readyReplicas: 3,
          availableReplicas: 3,
          currentReplicas: 3 - updatedReplicas,
          updatedReplicas,
        }
        await w.setStatus(db, {
          observedGeneration: 1,
          currentRevision: "old",
          updateRevision: "new",
          ...counts,
        })
        expect((await w.reconcile(thenNext([db]), { status })).status.state).toBe(state)
      },
    )

    it("does not wait for a paused or an empty Deployment", async () => {
      const w = await open()
      const objects = [deployment("paused", { paused: true }), deployment("empty", { replicas: 0 })]
      const warnings: Array<string> = []
      const running = w.start(thenNext(objects), {
        onEvent: (it) => it.type === "Warning" && warnings.push(it.message),
      })
      for (const object of objects) {
        await w.created(object)
        await w.setStatus(object, { observedGeneration: 1 })
      }
      expect((await running).status.state).toBe("Complete")
      expect(warnings).toEqual([expect.stringMatching(/paused.*paused/)])
    })

    it.each([
      ["WaitForFirstConsumer", "Complete"],
      ["Immediate", "Running"],
    ])("judges a pending claim of a class that binds %s", async (volumeBindingMode, state) => {
      const w = await open()
      const storageClass = {
        apiVersion: "storage.k8s.io/v1",
        kind: "StorageClass",
        metadata: { name: w.namespace },
        provisioner: "example.com/none",
        volumeBindingMode,
      }
      const pass = await w.reconcile(
        thenNext([storageClass, claim("c", { storageClassName: w.namespace })]),
      )
      expect(pass.status.state).toBe(state)
    })

    it("takes rules per task and per kind, and can wait for someone else's object", async () => {
      const w = await open()
      const ready = (object) =>
        object.data.k === "go" ? { state: "Ready" } : { state: "InProgress", reason: "not go" }
      const waitFor = [
        Task.waitFor("t", [{ apiVersion: "v1", kind: "ConfigMap", name: "gate" }], { ready }),
      ]
      const message = async (plan, options?) =>
        (await w.reconcile(plan, options)).status.tasks[0].message
      expect(await message(waitFor)).toContain("does not exist yet")
      expect(
        await message([Task.apply("t", [configMap("gate")])], { readiness: { ConfigMap: ready } }),
      ).toContain("not go")
      const running = w.start(waitFor)
      await w.patchAs("test", configMap("gate"), { data: { k: "go" } })
      expect((await running).status.state).toBe("Complete")
    })

    it.each([statefulSet("s"), job("s")])(
      "says on a timeout why a $kind's pod was refused",
      async (workload) => {
        const w = await open()
        const { apiVersion, kind, metadata } = await w.applyAs("kubeplan", workload)
        const event = (name, lastTimestamp, uid = metadata.uid) =>
          w.createAs("controller", {
            apiVersion: "v1",
            kind: "Event",
            metadata: { name },
            involvedObject: { apiVersion, kind, name: "s", namespace: w.namespace, uid },
            reason: "FailedCreate",
            message: `violates ${name}`,
            lastTimestamp,
          })
        await event("policy", "2020-01-02T00:00:00Z")
        await event("quota", "2020-01-01T00:00:00Z")
        await event("namesake", "2020-01-03T00:00:00Z", "another-uid")
        const timeout = async () =>
          (await w.fails([Task.apply("t", [workload], { timeout: 100 })])).message
        expect(await timeout()).toContain("a pod was refused (FailedCreate: violates policy)")
        const labels = (await w.get(workload)).spec.selector.matchLabels
        const pod = {
          apiVersion: "v1",
          kind: "Pod",
          ...pods().template,
          metadata: { name: "s-0", labels },
        }
        await w.createAs("controller", pod)
        expect(await timeout()).not.toContain("refused")
      },
    )

    it("says on a timeout what was awaited, and what troubles its pod", async () => {
      const w = await open()
      const pod = {
        apiVersion: "v1",
        kind: "Pod",
        ...pods().template,
        metadata: { name: "d-1", labels: { app: "demo" } },
      }
      await w.createAs("test", pod)
      const state = { waiting: { reason: "ImagePullBackOff", message: "no such image" } }
      await w.setStatus(pod, {
        containerStatuses: [
          { name: "main", image: "x", imageID: "", ready: false, restartCount: 0, state },
        ],
      })
      const error = await w.fails([Task.apply("first", [deployment("d")], { timeout: 300 })])
      expect(error).toMatchObject({
        _tag: "TimedOut",
        message: expect.stringMatching(/Deployment .*\/d.*ImagePullBackOff/),
      })
    })
  })

  describe("deletion", () => {
    const held = withMetadata(configMap("held"), { finalizers: ["example.com/hold"] })
    const release = (w) => w.patchAs("test", held, { metadata: { finalizers: null } })

    it("names the finalizers, holds back earlier stages, and leaves a successor alone", async () => {
      const w = await open()
      const account = { apiVersion: "v1", kind: "ServiceAccount", metadata: { name: "account" } }
      for (const object of [held, account]) await w.createAs("test", object)
      const plan = [Task.delete("t", [account, held])]
      const { status } = await w.reconcile(plan)
      expect(status.tasks[0].message).toContain("example.com/hold")
      expect(await w.exists(account)).toBe(true)
      await release(w)
      await w.createAs("test", configMap("held"))
      expect((await w.reconcile(plan, { status })).status.state).toBe("Complete")
      expect([await w.exists(held), await w.exists(account)]).toEqual([true, false])
    })

    it("makes an apply wait for the old object to go, even without readiness", async () => {
      const w = await open()
      await w.createAs("test", held)
      await w.remove(held)
      const waits: Array<string> = []
      const running = w.start([Task.apply("t", [configMap("held")], { wait: false })], {
        onEvent: (it) => it.state === "Waiting" && waits.push(it.message),
      })
      await eventually(() => waits.length > 0)
      await release(w)
      expect(actions(await running)).toEqual({ held: "created" })
      expect((await w.get(held)).metadata.deletionTimestamp).toBeUndefined()
    })
  })
}
