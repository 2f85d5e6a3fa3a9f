import assert from "node:assert/strict"
import * as Effect from "effect/Effect"
import { refOf } from "#core"
import { definitionOf, installKind, untilGone, untilResolved } from "./fixtures.ts"
import { contractCase, failure, until } from "./Sandbox.ts"

export const discoveryCases = [
  contractCase("resolves built-in kinds to their plural and scope", function* ({ cluster }) {
    for (const served of [
      { apiVersion: "v1", kind: "Endpoints", plural: "endpoints", namespaced: true },
      { apiVersion: "v1", kind: "Namespace", plural: "namespaces", namespaced: false },
      { apiVersion: "apps/v1", kind: "Deployment", plural: "deployments", namespaced: true },
    ]) {
      assert.deepEqual(yield* cluster.resolve(served), { _tag: "Served", served })
    }
    const { major, minor, gitVersion } = yield* cluster.serverVersion
    assert.ok(gitVersion.startsWith(`v${major}.${minor}.`))
  }),

  contractCase("fails every call on a kind that is not installed", function* (sandbox) {
    const { cluster, group, object } = sandbox
    for (const apiVersion of [`${group}/v1`, "apps/v1", "v1"]) {
      const resolution = yield* cluster.resolve({ apiVersion, kind: "Widget" })
      assert.deepEqual(resolution, { _tag: "NotInstalled" })
    }
    const widget = object(`${group}/v1`, "Widget", "w")
    for (const call of [
      cluster.get(refOf(widget)),
      cluster.list(widget),
      cluster.apply(widget),
      cluster.create(widget),
      cluster.update(widget),
      cluster.patch(refOf(widget), { type: "merge", body: {} }),
      cluster.delete(refOf(widget)),
    ]) {
      const error = yield* failure("UnknownKind", call)
      assert.deepEqual(error.servedVersions, [])
      assert.match(error.message, /Widget/)
    }
  }),

  contractCase("lists the versions of a kind that is served only at others", function* (sandbox) {
    const { cluster, group, object } = sandbox
    const versions = ["v1alpha1", "v1", "v2"]
    const kind = yield* installKind(sandbox, { versions })
    yield* cluster.apply(object(kind.apiVersion, "Widget", "w"))
    yield* cluster.apply(definitionOf(sandbox, { versions, unserved: ["v1alpha1"] }))
    yield* untilResolved(sandbox, kind, "OtherVersions")

    const error = yield* failure("UnknownKind", cluster.get({ ...kind, name: "w" }))
    assert.deepEqual(error.servedVersions, [`${group}/v2`, `${group}/v1`])
    assert.ok(yield* cluster.get(refOf(object(`${group}/v2`, "Widget", "w"))))
    const builtIn = yield* failure(
      "UnknownKind",
      cluster.apply(object("apps/v9", "Deployment", "d")),
    )
    assert.deepEqual(builtIn.servedVersions, ["apps/v1"])
  }),

  contractCase("uses a version as written, though another is preferred", function* (sandbox) {
    const { apiVersion } = yield* installKind(sandbox, { versions: ["v1-4-0", "v1"] })
    const { object } = yield* sandbox.cluster.apply(
      sandbox.object(apiVersion, "Widget", "w", { spec: {} }),
    )
    assert.equal(object.apiVersion, `${sandbox.group}/v1-4-0`)
    assert.equal(object.metadata.managedFields?.[0]?.apiVersion, apiVersion)
  }),

  contractCase("learns of a kind added to a group that it already knows", function* (sandbox) {
    const { cluster, group, object, install } = sandbox
    const { apiVersion } = yield* installKind(sandbox)
    yield* cluster.apply(object(apiVersion, "Widget", "w"))
    const gadget = object(`${group}/v2`, "Gadget", "g")
    yield* failure("UnknownKind", cluster.apply(gadget))
    yield* install(definitionOf(sandbox, { kind: "Gadget", versions: ["v2"] }))
    yield* until("the Gadget is applied", cluster.apply(gadget), ({ created }) => created)
  }),

  contractCase("notices that a kind went, and came back with another scope", function* (sandbox) {
    const { cluster, object } = sandbox
    const kind = yield* installKind(sandbox)
    const widget = object(kind.apiVersion, "Widget", "w")
    yield* cluster.apply(widget)
    const definition = definitionOf(sandbox, { scope: "Cluster" })
    yield* cluster.delete(refOf(definition))
    yield* untilGone(sandbox, definition)
    yield* cluster.apply(definition)
    const applied = yield* until("the Widget is applied", cluster.apply(widget), () => true)
    assert.equal(applied.object.metadata.namespace, undefined)

    yield* cluster.delete(refOf(definition))
    yield* untilResolved(sandbox, kind, "NotInstalled")
    yield* failure("UnknownKind", cluster.delete(refOf(widget)))
  }),
]

export const brokenGroupCase = contractCase(
  "never takes a broken group for an absent one, and lets it block no other",
  function* ({ cluster, group, namespace, object, configMap, install }) {
    yield* install({
      apiVersion: "apiregistration.k8s.io/v1",
      kind: "APIService",
      metadata: { name: `v1.${group}` },
      spec: {
        group,
        version: "v1",
        groupPriorityMinimum: 100,
        versionPriority: 100,
        insecureSkipTLSVerify: true,
        service: { name: "absent", namespace },
      },
    })
    const ref = refOf(object(`${group}/v1`, "Widget", "w"))
    const outcome = (apiVersion: string) =>
      cluster.resolve({ apiVersion, kind: "Widget" }).pipe(Effect.flip)
    yield* until("the group is broken", outcome(ref.apiVersion), () => true)
    yield* until("its other versions are in doubt", outcome(`${group}/v2`), () => true)
    yield* failure("DiscoveryUnavailable", cluster.delete(ref))
    yield* failure("DiscoveryUnavailable", cluster.get(ref))

    assert.ok((yield* cluster.apply(configMap("a"))).created)
    const elsewhere = yield* cluster.resolve({ apiVersion: `other.${group}/v1`, kind: "Widget" })
    assert.deepEqual(elsewhere, { _tag: "NotInstalled" })
  },
)
