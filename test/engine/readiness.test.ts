import { Ready, Task } from "kubeplan"
import { fakeCluster } from "kubeplan/fake"
import { realCluster } from "kubeplan/k8s"
import { describe, expect, it } from "vitest"
import { eventually } from "../support/eventually.ts"
import { configMap, crd, deployment, job, pods } from "../support/objects.ts"
import { describeOnRealServer } from "../support/suites.ts"
import { actions, annotated, type Open, openWorld } from "./world.ts"

const thenNext = (objects, options = {}) => [
  Task.apply("first", objects, options),
  Task.apply("second", [configMap("next")]),
]
const states = ({ status }) => status.tasks.map(({ state }) => state)
const readyWhen = (object, text) => annotated(object, { "kubeplan.dev/ready-when": text })

const barePod = {
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name: "p" },
  spec: pods().template.spec,
}

async function warningsOf(w, plan, options = {}) {
  const warnings = []
  await w.run(plan, {
    ...options,
    onEvent: ({ type, message }) => type === "Warning" && warnings.push(message),
  })
  return warnings
}

function scenarios(open: Open) {
  it("holds a plan at a Gateway until it is programmed", async () => {
    const w = await open()
    const definition = crd("Gateway", {
      group: "gateway.networking.k8s.io",
      statusSubresource: true,
    })
    const approved = annotated(definition, { "api-approved.kubernetes.io": "unapproved, a test" })
    const gateway = {
      apiVersion: "gateway.networking.k8s.io/v1",
      kind: "Gateway",
      metadata: { name: "g" },
      spec: {},
    }
    await w.run([Task.apply("crd", [approved])])
    const plan = thenNext([gateway])
    const programmed = (status) =>
      w.setStatus(gateway, {
        conditions: [
          { type: "Accepted", status: "True" },
          { type: "Programmed", status, reason: "Test" },
        ],
      })
    expect(states(await w.reconcile(plan))).toEqual(["Waiting", "Pending"])
    await programmed("False")
    expect((await w.fails(plan, { timeout: "1 second" })).message).toContain("Programmed is False")
    expect(await w.exists(configMap("next"))).toBe(false)
    await programmed("True")
    expect(actions(await w.run(plan)).next).toBe("created")
  })

  it("ends the wait for a suspended Job with a warning, and awaits it once resumed", async () => {
    const w = await open()
    const plan = (suspend) => thenNext([job("j", undefined, { suspend })])
    expect(await warningsOf(w, plan(true))).toEqual([
      expect.stringMatching(/Job.*j: the Job is suspended/),
    ])
    expect(states(await w.reconcile(plan(false)))).toEqual(["Waiting", "Pending"])
  })

  it("warns about a suspended Job that would remove itself", async () => {
    const w = await open()
    const suspended = job("j", undefined, { suspend: true, ttlSecondsAfterFinished: 60 })
    expect(await warningsOf(w, thenNext([suspended]))).toEqual([
      expect.stringContaining("suspended"),
    ])
  })

  it("follows the annotation on a kind that is otherwise ready once stored", async () => {
    const w = await open()
    const filled = readyWhen(configMap("c"), "/data/address")
    const stateInSet = async () =>
      (await w.inspect({ set: "app" })).members.find(({ name }) => name === "c").state
    expect(states(await w.reconcile(thenNext([filled]), { set: "app" }))).toEqual([
      "Waiting",
      "Pending",
    ])
    expect(await stateInSet()).toBe("InProgress")
    await w.patchAs("other", filled, { data: { address: "x" } })
    expect(actions(await w.run(thenNext([filled]), { set: "app" })).next).toBe("created")
    expect(await stateInSet()).toBe("Ready")
  })

  it("refuses a malformed annotation before any write", async () => {
    const w = await open()
    const error = await w.fails(thenNext([configMap("a"), readyWhen(configMap("c"), "Synced")]))
    expect(error._tag).toBe("InvalidPlan")
    expect(error.message).toMatch(
      /ConfigMap.*c: the annotation kubeplan.dev\/ready-when is malformed/,
    )
    expect(w.takeWrites()).toEqual([])
  })

  it("fails at a crash-looping Pod without waiting for the timeout", async () => {
    const w = await open()
    await w.applyAs("test", {
      apiVersion: "v1",
      kind: "ServiceAccount",
      metadata: { name: "default" },
    })
    const running = w.start(thenNext([barePod]))
    await w.created(barePod)
    const state = { waiting: { reason: "CrashLoopBackOff" } }
    const container = {
      name: "main",
      image: "x",
      imageID: "",
      ready: false,
      restartCount: 3,
      state,
    }
    await w.setStatus(barePod, { phase: "Running", containerStatuses: [container] })
    expect(await running).toMatchObject({
      _tag: "ObjectFailed",
      detail: expect.stringContaining("keeps crashing"),
    })
  })

  it("warns about a status in which nothing was recognised, until there is a rule", async () => {
    const w = await open()
    await w.install(w.crd({ statusSubresource: true }))
    const widget = w.widget("w")
    expect(await warningsOf(w, thenNext([widget]))).toEqual([])
    await w.setStatus(widget, { mood: "grim" })
    expect(await warningsOf(w, thenNext([widget]))).toEqual([
      expect.stringMatching(/Widget.*w: .*nothing in its status was recognised/),
    ])
    const plans = [
      thenNext([widget], { ready: Ready.field("/status/mood", "fine") }),
      thenNext([readyWhen(widget, "/status/mood=fine")]),
    ]
    for (const plan of plans)
      expect(states(await w.reconcile(plan))).toEqual(["Waiting", "Pending"])
    await w.setStatus(widget, { mood: "fine" })
    for (const plan of plans) expect(await warningsOf(w, plan)).toEqual([])
  })

  it("names the kind and the object when a rule's verdict is malformed", async () => {
    const w = await open()
    const error = await w.fails(thenNext([configMap("c")]), {
      readiness: { ConfigMap: () => true },
    })
    expect(error).toMatchObject({ _tag: "ObjectFailed", subject: { name: "c" } })
    expect(error.message).toMatch(/\/c: the readiness rule for ConfigMap returned a boolean/)
    expect(await w.exists(configMap("next"))).toBe(false)
  })
}

describe("readiness on the fake", () => {
  scenarios(() => openWorld(fakeCluster({ workloads: "manual" })))

  it("gives an unschedulable Pod two minutes", async () => {
    const cluster = fakeCluster({ workloads: "never" })
    const w = await openWorld(cluster)
    await w.reconcile(thenNext([barePod]))
    const since = (await w.get(barePod)).metadata.creationTimestamp
    const unschedulable = {
      type: "PodScheduled",
      status: "False",
      reason: "Unschedulable",
      lastTransitionTime: since,
    }
    await w.setStatus(barePod, { conditions: [unschedulable] })
    expect((await w.fails(thenNext([barePod]), { timeout: "100 seconds" }))._tag).toBe("TimedOut")
    expect((await w.fails(thenNext([barePod]))).message).toMatch(
      /no node for 2 minutes.*Unschedulable/,
    )
  })

  it("fails a later rollout that fails in the second in which it starts", async () => {
    const cluster = fakeCluster()
    const w = await openWorld(cluster)
    await w.run(thenNext([deployment("d")]))
    cluster.setWorkloads("failed")
    expect((await w.fails(thenNext([deployment("d", pods("bad"))])))._tag).toBe("ObjectFailed")
  })
})

describeOnRealServer("readiness with a controller manager", { controllers: true }, (plane) => {
  const open = () => openWorld(realCluster({ kubeconfigPath: plane().kubeconfig }))
  scenarios(open)

  it("waits for a rollback after a rollout passed its progress deadline", async () => {
    const w = await open()
    const good = deployment("d")
    const bad = deployment("d", { ...pods("example.invalid/bad:1"), progressDeadlineSeconds: 2 })
    await w.run([Task.apply("first", [good], { wait: false })])
    const query = { apiVersion: "v1", kind: "Pod", namespace: w.namespace }
    const pod = await eventually(
      async () => (await w.call(w.cluster.list(query))).items[0] ?? false,
    )
    const setReady = (status) =>
      w.setStatus(pod, { phase: "Running", conditions: [{ type: "Ready", status }] })
    await setReady("True")
    await w.run([Task.apply("first", [good])])
    // While the good pod is down, the controller makes no progress that would clear the condition.
    await setReady("False")
    expect((await w.fails(thenNext([bad]))).message).toContain("passed its progress deadline")
    // Under load the deadline can pass before the new pod is counted, which then resets it once.
    await eventually(async () => {
      const { replicas, conditions } = (await w.get(bad)).status
      return (
        replicas === 2 && conditions.some(({ reason }) => reason === "ProgressDeadlineExceeded")
      )
    })

    const rollback = w.start(thenNext([good]))
    const { status } = await eventually(async () => {
      const live = await w.get(good)
      return live.metadata.generation === 3 && live.status.observedGeneration === 3 && live
    })
    expect(status.conditions).toContainEqual(
      expect.objectContaining({ reason: "ProgressDeadlineExceeded" }),
    )
    expect(states(await w.reconcile(thenNext([good])))).toEqual(["Waiting", "Pending"])
    await setReady("True")
    expect(actions(await rollback)).toEqual({ d: "configured", next: "created" })
  })
})
