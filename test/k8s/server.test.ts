import { readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { KubeConfig } from "@kubernetes/client-node"
import { Effect, Metric, Tracer } from "effect"
import { realCluster } from "kubeplan/k8s"
import { expect, it, onTestFinished } from "vitest"
import { refOf, Warnings } from "#core"
import { eventually } from "../support/eventually.ts"
import { configMap, widget, withMetadata } from "../support/objects.ts"
import { openCluster } from "../support/openCluster.ts"
import { describeOnRealServer } from "../support/suites.ts"
import { startTcpRelay } from "../support/tcpRelay.ts"
import { freePort } from "../support/loopback.ts"

const CONFIG_MAPS = { apiVersion: "v1", kind: "ConfigMap", namespace: "default" }

// The server sends GOAWAY on one request in fifty.
describeOnRealServer("the real backend", { flags: ["--goaway-chance=0.02"] }, (plane) => {
  const open = (user = "admin", options = {}) =>
    openCluster(realCluster({ kubeconfigPath: plane().kubeconfigs[user], ...options }))

  function editedKubeconfig(name: string, edit: (text: string) => string) {
    const file = join(plane().dir, name)
    writeFileSync(file, edit(readFileSync(plane().kubeconfig, "utf8")))
    return file
  }

  it("loses no request to GOAWAY, with 150 watches open", async () => {
    const { cluster, run, watch } = await open()
    const watches = Array.from({ length: 150 }, (_, index) =>
      watch({ ...CONFIG_MAPS, fieldSelector: `metadata.name=many-${index}` }),
    )
    await eventually(() => watches.every((seen) => seen.includes("Synced")))
    const objects = Array.from({ length: 400 }, (_, index) => configMap(`many-${index}`))
    await run(Effect.forEach(objects, (object) => cluster.create(object), { concurrency: 64 }))
    await eventually(() => watches.every((seen, index) => seen.includes(`Added many-${index}`)))
  })

  it("asks discovery once for many callers, and never again on a hit", async () => {
    const { cluster, run } = await open("audited", { userAgent: "counted" })
    const read = (name: string) => cluster.get({ ...CONFIG_MAPS, name })
    await run(Effect.forEach(["a", "b", "c"], read, { concurrency: "unbounded" }))
    await run(read("d"))
    await eventually(() => {
      const sent = plane()
        .auditLog()
        .filter(({ userAgent }) => userAgent === "counted")
      expect(
        sent
          .map(({ requestURI }) => requestURI.split("/").at(-1))
          .sort((a, b) => a.localeCompare(b)),
      ).toEqual(["a", "api", "b", "c", "d"])
    })
  })

  it("reads a list that is large enough to be compressed", async () => {
    const { cluster, run } = await open()
    const data = { text: "é".repeat(200_000) }
    await run(cluster.apply(configMap("large", data)))
    const { items } = await run(
      cluster.list({ ...CONFIG_MAPS, fieldSelector: "metadata.name=large" }),
    )
    expect(items[0].data).toEqual(data)
  })

  it("knows a kind is absent even for a user with no rights", async () => {
    const { cluster, run, failure, watch } = await open("limited")
    expect(await failure(cluster.get(refOf(configMap("a"))))).toMatchObject({ _tag: "Forbidden" })
    expect(await run(cluster.resolve(widget("w", {}, "absent.example.com/v1")))).toEqual({
      _tag: "NotInstalled",
    })
    const seen = watch(CONFIG_MAPS)
    await eventually(() => expect(seen).toEqual(["Forbidden"]))
  })

  it("does not take a refused token for absence", async () => {
    const kubeconfigPath = editedKubeconfig("refused", (text) =>
      text.replace("admin-token", "wrong-token"),
    )
    const { cluster, failure } = await openCluster(realCluster({ kubeconfigPath }))
    const error = await failure(cluster.delete(refOf(widget("w"))))
    expect(error._tag).toBe("DiscoveryUnavailable")
    expect(error.message).toMatch(/Widget w.*401/)
  })

  it("impersonates a user with groups, uid and extras", async () => {
    const as = `admin-token
      as: zoë
      as-uid: "7"
      as-groups: [readers, "a, b"]
      as-user-extra: { example.com/scopes: [x, z] }`
    const kubeconfigPath = editedKubeconfig("as", (text) => text.replace("admin-token", as))
    const { cluster, run } = await openCluster(realCluster({ kubeconfigPath }))
    const review = { apiVersion: "authentication.k8s.io/v1", kind: "SelfSubjectReview" }
    const { status } = await run(cluster.create({ ...review, metadata: { name: "" } }))
    expect(status.userInfo).toEqual({
      username: "zoë",
      uid: "7",
      groups: ["readers", "a, b", "system:authenticated"],
      extra: { "example.com/scopes": ["x", "z"] },
    })
  })

  it("works from a host's KubeConfig, and passes on warnings, spans and metrics", async () => {
    const kubeConfig = new KubeConfig()
    kubeConfig.loadFromFile(plane().kubeconfig)
    const { cluster, run } = await openCluster(realCluster({ kubeConfig }))
    const warnings = []
    const spans = []
    const tracer = Tracer.make({
      span: (options) => spans[spans.push(new Tracer.NativeSpan(options)) - 1],
    })
    const metrics = await run(
      cluster.create({ ...configMap("odd"), extra: 1, mörk: 2 }).pipe(
        Effect.andThen(Metric.snapshot),
        Effect.provideService(Warnings, (text) => Effect.sync(() => void warnings.push(text))),
        Effect.provideService(Metric.MetricRegistry, new Map()),
        Effect.withTracer(tracer),
      ),
    )
    expect(warnings).toEqual([
      'ConfigMap default/odd: unknown field "extra"',
      'ConfigMap default/odd: unknown field "mörk"',
    ])
    expect(Object.fromEntries(spans.at(-1).attributes)).toEqual({
      "http.request.method": "POST",
      "server.address": "127.0.0.1",
      "server.port": Number(new URL(plane().url).port),
      "url.full": `${plane().url}/api/v1/namespaces/default/configmaps`,
      "url.path": "/api/v1/namespaces/default/configmaps",
      "http.response.status_code": 201,
    })
    expect(metrics.map(({ id, attributes, state }) => [id, attributes, state.count])).toEqual(
      expect.arrayContaining([
        ["kubeplan_requests_total", { method: "POST", status: "201" }, 1],
        ["kubeplan_request_duration_seconds", undefined, 2],
      ]),
    )
  })

  it("tells a policy's denial from a webhook that is down", async () => {
    const { cluster, run, failure } = await open()
    const rules = [
      { apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE"], resources: ["configmaps"] },
    ]
    const admission = (kind: string, fields: object) => ({
      apiVersion: "admissionregistration.k8s.io/v1",
      kind,
      metadata: { name: "test" },
      ...fields,
    })
    const only = (check: string) => ({ objectSelector: { matchLabels: { check } } })
    const webhook = {
      name: "down.example.com",
      clientConfig: { url: `https://127.0.0.1:${await freePort()}` },
      admissionReviewVersions: ["v1"],
      sideEffects: "None",
      rules,
      ...only("webhook"),
    }
    const validations = [{ expression: "false", message: "the field is immutable" }]
    const matchConstraints = { resourceRules: rules, ...only("policy") }
    for (const object of [
      admission("ValidatingWebhookConfiguration", { webhooks: [webhook] }),
      admission("ValidatingAdmissionPolicy", { spec: { matchConstraints, validations } }),
      admission("ValidatingAdmissionPolicyBinding", {
        spec: { policyName: "test", validationActions: ["Deny"] },
      }),
    ]) {
      await run(cluster.apply(object))
    }
    for (const [check, _tag] of [
      ["policy", "Rejected"],
      ["webhook", "Unavailable"],
    ]) {
      const object = withMetadata(configMap("checked"), { labels: { check } })
      const refusal = () => failure(cluster.apply(object, { dryRun: true }))
      expect(await eventually(refusal)).toMatchObject({ _tag })
    }
  })

  it("keeps a watch going over connections that are cut or go silent", async () => {
    const relay = await startTcpRelay(Number(new URL(plane().url).port))
    onTestFinished(relay.stop)
    const kubeconfigPath = editedKubeconfig("relayed", (text) =>
      text.replace(plane().url, `https://127.0.0.1:${relay.port}`),
    )
    const direct = await open()
    const { cluster, run, watch, close } = await openCluster(
      realCluster({ kubeconfigPath, requestTimeoutMs: 2000 }),
    )
    const seen = watch({ ...CONFIG_MAPS, labelSelector: "relayed" })
    for (const fault of ["none", "cut", "silence"]) {
      await eventually(() => seen.includes("Synced"))
      relay[fault]?.()
      await direct.run(
        direct.cluster.apply(withMetadata(configMap(fault), { labels: { relayed: "" } })),
      )
      await eventually(() => seen.includes(`Added ${fault}`))
      await eventually(() => run(cluster.serverVersion))
    }
    // A reset can look like a clean end, after which the watch is renewed at once and says nothing.
    expect(seen.join(", ")).toMatch(
      /^Synced, Added none, (Interrupted, Resumed, )*Added cut, (Interrupted, Resumed, )+Added silence/,
    )
    await close()
    await eventually(() => relay.sockets.size === 0)
  })
})
