import assert from "node:assert/strict"
import { inspect } from "node:util"
import * as Effect from "effect/Effect"
import { refOf, toBase64 } from "#core"
import { definitionOf, deploymentOf, installKind, jobOf } from "./fixtures.ts"
import { contractCase, failure, until, withMetadata } from "./Sandbox.ts"

const HOLD = { finalizers: ["example.com/hold"] }

export const refusalCases = [
  contractCase("calls a malformed object invalid, whatever the status", function* (sandbox) {
    const { cluster, configMap } = sandbox
    const typo = yield* failure(
      "InvalidObject",
      cluster.apply(deploymentOf(sandbox, { replica: 3 })),
    )
    assert.match(typo.message, /Deployment .*web.*spec\.replica/)
    yield* failure("InvalidObject", cluster.apply(configMap("a", { k: 1 })))
    const name = yield* failure("InvalidObject", cluster.apply(configMap("Not_Valid")))
    assert.equal(name.causes[0]?.field, "metadata.name")
    yield* failure("InvalidObject", cluster.apply(configMap("big", { k: "x".repeat(1_100_000) })))
  }),

  contractCase("keeps a Secret's values out of errors", function* ({ cluster, object }) {
    const stringData = { pin: 90817263, word: "CANARY-1" }
    const invalid = yield* failure(
      "InvalidObject",
      cluster.apply(object("v1", "Secret", "s", { stringData })),
    )
    assert.match(invalid.message, /stringData\.pin/)

    const stored = object("v1", "Secret", "s", { stringData: { word: "CANARY-1" } })
    yield* cluster.apply(stored)
    const patch = { type: "merge", body: { data: { pin: 90817263 } } } as const
    const patched = yield* Effect.flip(cluster.patch(refOf(stored), patch))
    const text = inspect([invalid, patched], { depth: null, maxStringLength: null })
    for (const value of ["90817263", "CANARY-1"].flatMap((plain) => [plain, toBase64(plain)])) {
      assert.ok(!text.includes(value), `${value} is in ${text}`)
    }
  }),

  contractCase("tells an immutable field from an invalid object", function* (sandbox) {
    const { cluster, configMap } = sandbox
    yield* cluster.apply(jobOf(sandbox, "example.invalid/demo:1"))
    const changed = cluster.apply(jobOf(sandbox, "example.invalid/demo:2"))
    const error = yield* failure("ImmutableField", changed)
    assert.deepEqual(error.fields, ["spec.template"])
    assert.ok(error.message.length < 200)

    yield* cluster.apply(deploymentOf(sandbox))
    const template = { metadata: { labels: { app: "demo" } }, spec: { containers: [] } }
    yield* failure("InvalidObject", cluster.apply(deploymentOf(sandbox, { template })))

    yield* cluster.apply(configMap("a"))
    const uid = "00000000-0000-4000-8000-000000000000"
    yield* failure("Conflict", cluster.apply(withMetadata(configMap("a"), { uid })))
  }),

  contractCase("tells a missing namespace from a missing object", function* (sandbox) {
    const { cluster, configMap, namespace } = sandbox
    const absent = `${namespace}-absent`
    const homeless = withMetadata(configMap(absent), { namespace: absent })
    yield* failure("NamespaceNotFound", cluster.apply(homeless))
    assert.equal(yield* cluster.get(refOf(homeless)), undefined)
    assert.equal(yield* cluster.delete(refOf(homeless)), "absent")
    assert.deepEqual((yield* cluster.list(refOf(homeless))).items, [])
    assert.equal(
      yield* cluster.get({ apiVersion: "v1", kind: "Namespace", name: absent }),
      undefined,
    )
  }),

  contractCase("creates nothing under a terminating CRD or namespace", function* (sandbox) {
    const { cluster, configMap, object, namespace } = sandbox
    const { apiVersion } = yield* installKind(sandbox)
    const held = withMetadata(object(apiVersion, "Widget", "held"), HOLD)
    yield* cluster.apply(held)
    const release = { type: "merge", body: { metadata: { finalizers: null } } } as const
    yield* Effect.addFinalizer(() => Effect.ignore(cluster.patch(refOf(held), release)))

    for (const [container, content] of [
      [refOf(definitionOf(sandbox)), object(apiVersion, "Widget", "late")],
      [{ apiVersion: "v1", kind: "Namespace", name: namespace }, configMap("late")],
    ] as const) {
      yield* cluster.delete(container)
      const refusal = Effect.flip(cluster.create(content, { dryRun: true }))
      yield* until(`the ${container.kind} refuses`, refusal, ({ _tag }) => _tag === "Terminating")
    }
  }),
]
