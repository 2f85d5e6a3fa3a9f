import assert from "node:assert/strict"
import { cloneJson, refOf, toBase64, valueAt } from "#core"
import { deploymentOf, installKind } from "./fixtures.ts"
import { contractCase, failure, until, withMetadata } from "./Sandbox.ts"

export const writeCases = [
  contractCase("applies: creates, leaves alone, changes and removes fields", function* (sandbox) {
    const { cluster, configMap } = sandbox
    const desired = configMap("a", { kept: "1", dropped: "2" })
    const untouched = cloneJson(desired)
    const first = yield* cluster.apply(desired)
    const second = yield* cluster.apply(desired)
    assert.deepEqual([first.created, second.created], [true, false])
    assert.deepEqual(second.object, first.object)
    assert.deepEqual(desired, untouched)
    assert.equal(first.object.metadata.managedFields?.[0]?.manager, "kubeplan")

    const third = yield* cluster.apply(configMap("a", { kept: "3" }))
    assert.deepEqual(third.object["data"], { kept: "3" })
    assert.equal(third.object.metadata.uid, first.object.metadata.uid)
    assert.deepEqual(yield* cluster.get(refOf(desired)), third.object)
  }),

  contractCase("stores every value as it was written", function* (sandbox) {
    const { cluster, object } = sandbox
    const ingress = [{ from: [{ podSelector: { matchLabels: { role: "web" } } }] }]
    const policy = object("networking.k8s.io/v1", "NetworkPolicy", "np", {
      spec: { podSelector: {}, ingress },
    })
    yield* cluster.apply(policy)
    assert.deepEqual(valueAt(yield* cluster.get(refOf(policy)), "spec", "ingress"), ingress)

    const { apiVersion } = yield* installKind(sandbox)
    const spec = {
      empty: { count: 0, enabled: false, text: "", list: [], map: {} },
      keywords: { from: 1, default: 2, continue: 3, "x-kubernetes-y": "yes" },
      text: '\u0000\u007f a \u0085 b \u0090 \u2028 c \u2029 \ufeff\ufffe\uffff 😀 é \\ / " \n',
      "key \u2028 \u0085": -1.5,
    }
    const widget = object(apiVersion, "Widget", "w", { spec })
    yield* cluster.apply(widget)
    assert.deepEqual(valueAt(yield* cluster.get(refOf(widget)), "spec"), spec)
  }),

  contractCase("puts an object that names no namespace in the default one", function* (sandbox) {
    const { cluster, namespace: name } = sandbox
    const live = yield* sandbox.install({ apiVersion: "v1", kind: "ConfigMap", metadata: { name } })
    assert.equal(live.metadata.namespace, cluster.defaultNamespace)
    assert.deepEqual(yield* cluster.get({ apiVersion: "v1", kind: "ConfigMap", name }), live)
  }),

  contractCase("keeps apart names that need escaping or differ in case", function* (sandbox) {
    const { cluster, namespace, install } = sandbox
    const role = (suffix: string) => ({
      apiVersion: "rbac.authorization.k8s.io/v1",
      kind: "ClusterRole",
      metadata: { name: namespace + suffix },
    })
    const others = ["__reader", ":Reader", ".v1_x", "a?b#c", "a", " é+&"].map(role)
    for (const object of [role(":reader"), ...others]) yield* install(object)
    assert.equal(yield* cluster.delete(refOf(role(":reader"))), "accepted")
    assert.equal(yield* cluster.get(refOf(role(":reader"))), undefined)
    for (const object of others) {
      assert.equal((yield* cluster.get(refOf(object)))?.metadata.name, object.metadata.name)
    }
  }),

  contractCase("names the owner of a contested field, unless forced", function* (sandbox) {
    const { cluster, configMap } = sandbox
    yield* cluster.apply(configMap("a", { k: "theirs" }), { fieldManager: "the other" })
    const error = yield* failure("FieldConflict", cluster.apply(configMap("a", { k: "ours" })))
    assert.deepEqual(error.conflicts, [{ field: ".data.k", manager: "the other" }])
    const { object } = yield* cluster.apply(configMap("a", { k: "ours" }), { force: true })
    assert.deepEqual(object["data"], { k: "ours" })
  }),

  contractCase("writes nothing in a dry run", function* ({ cluster, configMap }) {
    const dryRun = { dryRun: true }
    const ref = refOf(configMap("a"))
    assert.ok((yield* cluster.apply(configMap("a"), dryRun)).created)
    yield* cluster.create(configMap("a"), dryRun)
    assert.equal(yield* cluster.get(ref), undefined)

    const { object } = yield* cluster.apply(configMap("a"))
    const preview = yield* cluster.apply(configMap("a", { k: "new" }), dryRun)
    assert.deepEqual(preview.object["data"], { k: "new" })
    yield* cluster.update({ ...object, data: {} }, dryRun)
    yield* cluster.patch(ref, { type: "merge", body: { data: null } }, dryRun)
    assert.equal(yield* cluster.delete(ref, dryRun), "accepted")
    assert.deepEqual(yield* cluster.get(ref), object)
  }),

  contractCase("creates once, and updates only the version that was read", function* (sandbox) {
    const { cluster, configMap } = sandbox
    const created = yield* cluster.create(configMap("a"))
    yield* failure("AlreadyExists", cluster.create(configMap("a")))
    const updated = yield* cluster.update({ ...created, data: { k: "2" } })
    assert.deepEqual(updated["data"], { k: "2" })
    yield* failure("Conflict", cluster.update({ ...created, data: { k: "3" } }))
    yield* failure("NotFound", cluster.update(configMap("absent")))
    const named = yield* cluster.create(withMetadata(configMap(""), { generateName: "job-" }))
    assert.match(named.metadata.name, /^job-.{5}$/)
  }),

  contractCase("patches by merge, strategic merge and JSON patch", function* (sandbox) {
    const { cluster, configMap } = sandbox
    const ref = refOf((yield* cluster.apply(configMap("a", { a: "1", b: "2" }))).object)
    yield* cluster.patch(ref, { type: "merge", body: { data: { a: null } } })
    yield* cluster.patch(ref, { type: "strategic", body: { data: { c: "3" } } })
    const body = [{ op: "replace", path: "/data/b", value: "4" }]
    assert.deepEqual((yield* cluster.patch(ref, { type: "json", body }))["data"], {
      b: "4",
      c: "3",
    })
    yield* failure(
      "NotFound",
      cluster.patch({ ...ref, name: "absent" }, { type: "merge", body: {} }),
    )
  }),

  contractCase("writes status and scale only through their subresources", function* (sandbox) {
    const { cluster, object } = sandbox
    const { apiVersion } = yield* installKind(sandbox, { hasStatus: true })
    const widget = object(apiVersion, "Widget", "w", { spec: { size: 1 }, status: { seen: 9 } })
    assert.equal((yield* cluster.apply(widget)).object["status"], undefined)
    const patch = { type: "merge", body: { spec: { size: 2 }, status: { seen: 1 } } } as const
    const live = yield* cluster.patch(refOf(widget), patch, { subresource: "status" })
    assert.deepEqual([live["spec"], live["status"]], [{ size: 1 }, { seen: 1 }])
    assert.equal(live.metadata.generation, 1)

    const ref = refOf((yield* cluster.apply(deploymentOf(sandbox))).object)
    const scale = { subresource: "scale" } as const
    const scaled = cluster.patch(ref, { type: "merge", body: { spec: { replicas: 1 } } }, scale)
    yield* until("the Deployment is scaled", scaled, () => true)
    assert.equal((yield* cluster.get(ref, scale))?.kind, "Scale")
    assert.equal(valueAt(yield* cluster.get(ref), "spec", "replicas"), 1)
  }),

  contractCase("does not take a missing subresource for a missing object", function* (sandbox) {
    const { cluster, object } = sandbox
    const { apiVersion } = yield* installKind(sandbox)
    const ref = refOf((yield* cluster.apply(object(apiVersion, "Widget", "w"))).object)
    const status = { subresource: "status" } as const
    yield* failure("Rejected", cluster.get(ref, status))
    yield* failure("Rejected", cluster.patch(ref, { type: "merge", body: { status: {} } }, status))
    assert.equal(yield* cluster.get({ ...ref, name: "absent" }, status), undefined)
  }),

  contractCase("stores a Secret's stringData as data", function* ({ cluster, object }) {
    const secret = object("v1", "Secret", "s", { stringData: { word: "é" } })
    assert.deepEqual((yield* cluster.apply(secret)).object["data"], { word: toBase64("é") })
  }),
]
