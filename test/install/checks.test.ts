import { Effect } from "effect"
import { Cluster, Install, Plan } from "kubeplan"
import { fakeCluster, type FakeCluster } from "kubeplan/fake"
import { describe, expect, it } from "vitest"
import * as make from "../support/objects.ts"
import { failureOn, runOn } from "./support.ts"

const { Checks, Steps } = Install

const found = (cluster: FakeCluster, check: Install.Check<unknown>) =>
  runOn(cluster, Install.verify([Install.step("s", { after: [check] })])).then((it) => it.steps[0]!)

const errorsOf = async (...input: Parameters<typeof found>) => (await found(...input)).errors

/** Verifies with some answers of the cluster replaced. */
const errorsWith = (cluster: FakeCluster, check: Install.Check<unknown>, replaced: object) =>
  runOn(
    cluster,
    Install.verify([Install.step("s", { after: [check] })]).pipe(
      Effect.updateService(Cluster, (service) => ({ ...service, ...replaced })),
      Effect.map(({ errors }) => errors),
    ),
  )

describe("a namespace", () => {
  it("is refused while it terminates", async () => {
    const held = make.withMetadata(make.namespace("n"), { finalizers: ["example.com/hold"] })
    const cluster = fakeCluster({ objects: [held] })
    cluster.delete(held)
    for (const create of [true, false]) {
      const error = await failureOn(cluster, Install.run("app", [Steps.namespace("n", { create })]))
      expect(error.message).toMatch(/Namespace n: it is being deleted.*example.com\/hold/)
    }
  })

  it("must exist if it is someone else's to create", async () => {
    const run = Install.run("app", [Steps.namespace("n", { create: false })])
    expect((await failureOn(fakeCluster(), run)).message).toMatch(/Namespace n: it does not exist/)
  })

  it("is torn down only if the install created it", async () => {
    const cluster = fakeCluster({ objects: [make.namespace("theirs")] })
    const steps = [Steps.namespace("theirs"), Steps.namespace("ours")]
    await runOn(cluster, Install.run("app", steps, { set: "s" }))
    await runOn(cluster, Plan.run(Plan.teardown({ pruneData: true }), { set: "s" }))
    expect(cluster.get(make.namespace("theirs"))).toBeDefined()
    expect(cluster.get(make.namespace("ours"))).toBeUndefined()
  })
})

describe("a service account", () => {
  const pods = { apiGroups: [""], resources: ["pods"], verbs: ["get", "list"] }
  const account = { name: "a", namespace: "default", rules: [pods] }

  it("is told each right that it lacks", async () => {
    const cluster = fakeCluster()
    expect(await errorsOf(cluster, Checks.serviceAccount(account))).toEqual([
      "ServiceAccount default/a: it does not exist",
    ])
    await runOn(cluster, Install.run("app", [Steps.serviceAccount(account)]))
    const more = {
      ...account,
      rules: [{ ...pods, resources: ["pods", "pods/log"], resourceNames: ["p"] }],
      clusterRules: [pods, { nonResourceURLs: ["/metrics"], verbs: ["get"] }],
    }
    expect(await errorsOf(cluster, Checks.serviceAccount(more))).toEqual([
      'ServiceAccount default/a: it may not get, list pods/log "p" in the namespace default',
      "ServiceAccount default/a: it may not get, list pods cluster-wide",
      "ServiceAccount default/a: it may not get the path /metrics",
    ])
  })

  it.each([{ allowed: false, evaluationError: "the webhook timed out" }, {}])(
    "is not found wanting by the review %j",
    async (status) => {
      const cluster = fakeCluster()
      await runOn(cluster, Install.run("app", [Steps.serviceAccount(account)]))
      const create = (review: object) => Effect.succeed({ ...review, status })
      await expect(
        errorsWith(cluster, Checks.serviceAccount(account), { create }),
      ).rejects.toMatchObject({ _tag: "Unavailable" })
    },
  )
})

describe("CRDs", () => {
  const widgets = (...versions: Array<string>) => [make.crd("Widget", { versions })]
  const name = "CustomResourceDefinition widgets.example.com"

  it("must be present and serve the wanted versions", async () => {
    const check = Checks.crdsServed(widgets("v1", "v2"))
    expect(await errorsOf(fakeCluster(), check)).toEqual([`${name}: it does not exist`])
    expect(await errorsOf(fakeCluster({ crds: widgets("v1") }), check)).toEqual([
      `${name}: it does not serve example.com/v2`,
    ])
    expect(await errorsOf(fakeCluster({ crds: widgets("v3", "v2", "v1") }), check)).toEqual([])
  })

  it("must be established", async () => {
    const get = () => Effect.succeed(widgets("v1")[0])
    expect(await errorsWith(fakeCluster(), Checks.crdsServed(widgets("v1")), { get })).toEqual([
      `s: ${name}: it is not established`,
    ])
  })

  it("may drop a version only if nothing is stored in it", async () => {
    const cluster = fakeCluster({ crds: widgets("v1", "v2") })
    expect(await errorsOf(cluster, Checks.storedVersionsKept(widgets("v1")))).toEqual([])
    expect(await errorsOf(cluster, Checks.storedVersionsKept(widgets("v2")))).toEqual([
      expect.stringMatching(/stored as v1, which the new definition drops/),
    ])
  })
})

describe("a required kind", () => {
  const step = Steps.requiredKind("w", {
    kinds: ["Widget", "Gadget"],
    apiVersions: ["example.com/v1", "example.com/v1beta1", "old.example.com/v1"],
    objects: (apiVersion) => [make.widget("w", {}, apiVersion)],
  })
  const clusterWith = (widget: Array<string>, gadget: Array<string>, group = "example.com") =>
    fakeCluster({
      crds: Object.entries({ Widget: widget, Gadget: gadget })
        .filter(([, versions]) => versions.length > 0)
        .map(([kind, versions]) => make.crd(kind, { versions, group })),
    })

  it.each([
    [["v1beta1", "v1"], ["v1beta1", "v1"], "example.com/v1", 0],
    [["v1beta1", "v1"], ["v1beta1"], "example.com/v1beta1", 0],
    [["v2", "v1"], ["v2", "v1"], "example.com/v1", 0],
    [["v1"], ["v1"], "old.example.com/v1", 0],
    [["v2beta1", "v2", "v3"], ["v2beta1", "v2"], "example.com/v2", 1],
  ])("served at %j and %j is used at %s", async (widget, gadget, apiVersion, warnings) => {
    const cluster = clusterWith(widget, gadget, apiVersion.split("/")[0])
    const { changes, findings } = await runOn(cluster, Install.run("app", [step]))
    expect(changes).toMatchObject([{ action: "created", apiVersion }])
    expect(findings.warnings).toHaveLength(warnings)
  })

  it.each([
    [[], [], /the kind Widget .* is not installed/],
    [["v1"], [], /the kind Gadget .* is not installed/],
    [["v1"], ["v1beta1"], /Gadget is not served at example.com\/v1, only at example.com\/v1beta1/],
  ])("served at %j and %j is one finding, and never skipped", async (widget, gadget, message) => {
    const cluster = clusterWith(widget, gadget)
    const { errors } = await runOn(cluster, Install.verify([step]))
    expect(errors).toEqual([expect.stringMatching(message)])
    const error = await failureOn(cluster, Install.run("app", [step], { ignoreErrors: true }))
    expect(error._tag).toBe("UnknownKind")
  })
})

describe("the server's version", () => {
  it.each([
    ["v1.29.4-eks-036c24b", "1.29", 0],
    ["v1.29.4+k3s1", "v1.29.4", 0],
    ["v1.29.4", "1.29.10", 1],
    ["v1.9.0", "1.29", 1],
    ["v2.0.0", "1.29.4", 0],
  ])("%s against %s gives %i errors", async (gitVersion, minimum, count) => {
    const serverVersion = Effect.succeed({ gitVersion })
    const errors = await errorsWith(fakeCluster(), Checks.serverVersion(minimum), { serverVersion })
    expect(errors).toHaveLength(count)
  })
})

describe("a workload", () => {
  const web = (image: string) => [make.deployment("web", make.pods(image))]

  it("must exist and be ready, and another image only warns", async () => {
    const cluster = fakeCluster({ workloads: "never" })
    const verify = () => runOn(cluster, Install.verify([Steps.workload("w", web("new"))]))
    expect((await verify()).errors).toEqual(["w: Deployment default/web: it does not exist"])
    cluster.apply(web("old")[0]!)
    expect((await verify()).errors).toEqual([expect.stringMatching(/^w: Deployment default\/web/)])
    cluster.markReady()
    expect(await verify()).toMatchObject({
      errors: [],
      warnings: ['w: Deployment default/web: the container "main" has the image old, not new'],
    })
  })

  it("is verified by the rules that it was installed by", async () => {
    const ready = () => ({ state: "Ready" }) as const
    const job = make.job("j", undefined, { ttlSecondsAfterFinished: 0 })
    const errors = async (step: Install.Step<unknown>, options = {}) => {
      const cluster = fakeCluster({ workloads: "never" })
      cluster.apply(web("a")[0]!)
      return (await runOn(cluster, Install.verify([step], options))).errors
    }
    expect(await errors(Steps.workload("w", web("a"), { wait: false }))).toEqual([])
    expect(await errors(Steps.workload("w", [...web("a"), job], { ready }))).toEqual([])
    const readiness = { "Deployment.apps": ready }
    expect(await errors(Steps.workload("w", web("a")), { readiness })).toEqual([])
  })
})

describe("an absent object", () => {
  it("is looked for at any served version", async () => {
    const check = Checks.absent([make.widget("w", {}, "example.com/v9")])
    expect(await errorsOf(fakeCluster(), check)).toEqual([])
    const cluster = fakeCluster({ crds: [make.crd()], objects: [make.widget("w")] })
    expect(await errorsOf(cluster, check)).toEqual(["Widget default/w: it already exists"])
  })
})
