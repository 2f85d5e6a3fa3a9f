import assert from "node:assert/strict"
import * as Effect from "effect/Effect"
import { refOf } from "#core"
import { untilGone } from "./fixtures.ts"
import { contractCase, failure, until, withMetadata } from "./Sandbox.ts"

export const deleteCases = [
  contractCase("deletes, and says when there was nothing to delete", function* (sandbox) {
    const { cluster, configMap } = sandbox
    const ref = refOf((yield* cluster.apply(configMap("a"))).object)
    assert.equal(yield* cluster.delete(ref), "accepted")
    assert.equal(yield* cluster.get(ref), undefined)
    assert.equal(yield* cluster.delete(ref), "absent")
  }),

  contractCase("refuses a name that would address something else", function* (sandbox) {
    const { cluster, configMap } = sandbox
    const ref = refOf((yield* cluster.apply(configMap("a"))).object)
    for (const name of ["", ".", "..", "/", "a/status"]) {
      yield* failure("InvalidObject", cluster.delete({ ...ref, name }))
      yield* failure("InvalidObject", cluster.get({ ...ref, name }))
    }
    yield* failure("InvalidObject", cluster.delete({ ...ref, namespace: ".." }))
    assert.ok(yield* cluster.get(ref))
  }),

  contractCase("deletes only what meets the preconditions", function* ({ cluster, configMap }) {
    const ref = refOf(configMap("a"))
    const old = (yield* cluster.apply(configMap("a"))).object.metadata
    yield* cluster.delete(ref)
    const { uid, resourceVersion } = (yield* cluster.apply(configMap("a"))).object.metadata
    yield* failure("Conflict", cluster.delete(ref, { uid: old.uid }))
    yield* failure("Conflict", cluster.delete(ref, { resourceVersion: old.resourceVersion }))
    assert.equal(yield* cluster.delete(ref, { uid, resourceVersion }), "accepted")
    assert.equal(yield* cluster.delete(ref, { uid }), "absent")
  }),

  contractCase("keeps a deleted object until its finalizers go", function* (sandbox) {
    const { cluster, configMap } = sandbox
    const ref = refOf(configMap("a"))
    yield* cluster.apply(withMetadata(configMap("a"), { finalizers: ["example.com/hold"] }))
    assert.equal(yield* cluster.delete(ref), "accepted")
    assert.ok((yield* cluster.get(ref))?.metadata.deletionTimestamp)
    yield* cluster.patch(ref, { type: "merge", body: { metadata: { finalizers: null } } })
    assert.equal(yield* cluster.get(ref), undefined)
  }),

  contractCase("collects dependents, unless they are orphaned", function* (sandbox) {
    const { cluster, configMap } = sandbox
    for (const propagation of [undefined, "Foreground", "Orphan"] as const) {
      const { object: owner } = yield* cluster.apply(configMap("owner"))
      const reference = { apiVersion: "v1", kind: "ConfigMap", name: "owner" }
      const ownerReferences = [{ ...reference, uid: owner.metadata.uid, blockOwnerDeletion: true }]
      const dependent = withMetadata(configMap("dependent"), { ownerReferences })
      yield* cluster.apply(dependent)
      yield* cluster.delete(refOf(owner), { propagation })
      yield* untilGone(sandbox, owner)
      if (propagation !== "Orphan") yield* untilGone(sandbox, dependent)
      else {
        const live = yield* cluster.get(refOf(dependent))
        assert.ok(live)
        assert.equal(live.metadata.ownerReferences, undefined)
      }
    }
  }),

  contractCase("deletes a namespace with all that is in it", function* (sandbox) {
    const { cluster, configMap, namespace } = sandbox
    yield* cluster.apply(configMap("a"))
    const ref = { apiVersion: "v1", kind: "Namespace", name: namespace }
    yield* cluster.delete(ref)
    const isGone = Effect.map(cluster.get(ref), (live) => live === undefined)
    yield* until("the namespace is gone", isGone, Boolean)
    assert.equal(yield* cluster.get(refOf(configMap("a"))), undefined)
  }),
]
