import assert from "node:assert/strict"
import { randomBytes } from "node:crypto"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import {
  type Backend,
  Cluster,
  type ClusterError,
  type ClusterService,
  type KubeObject,
} from "kubeplan"
import { refOf } from "#core"

/** One thing that every backend must do. `run` rejects when it does not. */
export interface ContractCase {
  readonly name: string
  readonly run: (backend: Backend) => Promise<void>
}

/** A namespace and an API group that no other case uses. */
export interface Sandbox {
  readonly cluster: ClusterService
  readonly namespace: string
  readonly group: string
  /** An object in the sandbox's namespace. */
  readonly object: (apiVersion: string, kind: string, name: string, fields?: object) => KubeObject
  readonly configMap: (name: string, data?: object) => KubeObject
  /** Applies a cluster-scoped object, and deletes it when the case ends. */
  readonly install: (object: KubeObject) => Effect.Effect<KubeObject, ClusterError, Scope.Scope>
}

const POLL_MS = 100
const MAX_POLLS = 600

/** Polls until the effect gives a value that is accepted. */
export const until = Effect.fnUntraced(function* <A, E>(
  what: string,
  effect: Effect.Effect<A, E>,
  accept: (value: A) => boolean,
) {
  for (let polls = 0; ; polls++) {
    const result = yield* Effect.result(effect)
    if (result._tag === "Success" && accept(result.success)) return result.success
    assert.ok(polls < MAX_POLLS, `gave up waiting until ${what}: ${JSON.stringify(result)}`)
    yield* Effect.sleep(POLL_MS)
  }
})

/** The error of an effect that must fail with this tag. */
export const failure = Effect.fnUntraced(function* <Tag extends ClusterError["_tag"]>(
  tag: Tag,
  effect: Effect.Effect<unknown, ClusterError>,
) {
  const result = yield* Effect.result(effect)
  assert.ok(result._tag === "Failure", `expected ${tag}, but the call succeeded`)
  assert.equal(result.failure._tag, tag, `expected ${tag}, got ${String(result.failure)}`)
  return result.failure as Extract<ClusterError, { _tag: Tag }>
})

export const withMetadata = (object: KubeObject, metadata: object): KubeObject => ({
  ...object,
  metadata: { ...object.metadata, ...metadata },
})

const openSandbox = Effect.gen(function* () {
  const cluster = yield* Cluster
  const namespace = `contract-${randomBytes(5).toString("hex")}`
  const object: Sandbox["object"] = (apiVersion, kind, name, fields) => ({
    apiVersion,
    kind,
    metadata: { name, namespace },
    ...fields,
  })
  const install: Sandbox["install"] = (installed) =>
    Effect.acquireRelease(
      Effect.map(cluster.apply(installed), (applied) => applied.object),
      () => Effect.ignore(cluster.delete(refOf(installed))),
    )
  const configMap: Sandbox["configMap"] = (name, data = { k: "v" }) =>
    object("v1", "ConfigMap", name, { data })
  yield* install({ apiVersion: "v1", kind: "Namespace", metadata: { name: namespace } })
  return { cluster, namespace, group: `${namespace}.example.com`, object, configMap, install }
})

export const contractCase = (
  name: string,
  body: (sandbox: Sandbox) => Generator<Effect.Effect<unknown, unknown, Scope.Scope>, void, never>,
): ContractCase => ({
  name,
  run: (backend) =>
    openSandbox.pipe(
      Effect.flatMap((sandbox) => Effect.gen(() => body(sandbox))),
      Effect.scoped,
      Effect.provide(backend.layer),
      Effect.runPromise,
    ),
})
