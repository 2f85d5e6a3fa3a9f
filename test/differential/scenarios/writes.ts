import { deepStrictEqual, ok } from "node:assert/strict"
import type { Json } from "../operations.ts"
import { apply } from "../Pair.ts"
import {
  configMap,
  get,
  mergePatch,
  post,
  put,
  remove,
  type Scenarios,
  template,
} from "./scenario.ts"

const PARTIAL = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1"

export const writeScenarios: Scenarios = {
  "keeps status, versions and finalizers apart": async (script) => {
    const path = `/apis/apps/v1/namespaces/${script.id}/deployments/a`
    const head = { apiVersion: "apps/v1", kind: "Deployment", metadata: { name: "a" } }
    const spec = { selector: { matchLabels: { app: "a" } }, template }
    const metadata = { name: "a", finalizers: ["example.com/a"] }
    const created = await script.same(
      201,
      apply(path, { ...head, metadata, spec, status: { readyReplicas: 9 } }),
    )
    deepStrictEqual(created.status, {})
    const updated = await script.same(
      200,
      apply(`${path}/status`, { ...head, status: { replicas: 1 } }, { fieldManager: "controller" }),
    )
    deepStrictEqual(
      [updated.spec, updated.metadata.generation, updated.status],
      [created.spec, 1, { replicas: 1 }],
    )
    await script.same(
      409,
      put(path, { ...head, metadata: { name: "a", resourceVersion: "1" }, spec }),
    )
    ok((await script.same(200, remove(path))).metadata.deletionTimestamp)
    await script.same(200, get(path))
    await script.same(200, mergePatch(path, { metadata: { finalizers: null } }))
    await script.same(404, get(path))
  },

  "can create and never update": async (script) => {
    const all = `/api/v1/namespaces/${script.id}/configmaps`
    const guarded = configMap("a", {}, { resourceVersion: "9007199254740991" })
    await script.same(201, apply(`${all}/a`, guarded))
    await script.same(409, apply(`${all}/a`, guarded, { force: "true" }))
    await script.same(200, apply(`${all}/a`, configMap("a", {}, { resourceVersion: "0" })))
    await script.same(422, post(all, configMap("a", { "bad key": "" }), { dryRun: "All" }))
    await script.same(409, post(all, configMap("a"), { dryRun: "All" }))
    await script.same(500, post(all, configMap("b", {}, { resourceVersion: "5" })))
  },

  "refuses malformed requests": async (script) => {
    const all = `/api/v1/namespaces/${script.id}/configmaps`
    const path = `${all}/a`
    await script.same(422, apply(path, configMap("a"), { fieldManager: "" }))
    await script.same(422, apply(path, configMap("a"), { dryRun: "Some" }))
    await script.same(422, mergePatch(path, {}, { force: "true" }))
    await script.same(415, {
      ...mergePatch(path, {}),
      headers: { "content-type": "application/json" },
    })
    await script.same(400, apply(path, configMap("b")))
    await script.same(400, apply(path, configMap("a", {}, { namespace: "default" })))
    await script.same(400, apply(path, configMap("a", {}, { managedFields: [{ manager: "m" }] })))
    await script.same(400, apply(path, { ...configMap("a"), kind: "Secret" }))
    await script.same(400, apply(path, configMap("", {}, { generateName: "a" })))
    await script.same(405, apply(all, configMap("a")))
    await script.same(405, post(path, configMap("a")))
    await script.same(400, post(all, []))
    await script.same(
      400,
      post(all, { ...configMap("a"), bogus: 1 }, { fieldValidation: "Strict" }),
    )
    await script.same(201, post(all, { ...configMap("c"), bogus: 1 }), { warnings: true })
    for (const name of ["", "Upper", "a".repeat(254)])
      await script.same(422, post(all, configMap(name)))
    await script.same(
      422,
      post(`/api/v1/namespaces/${script.id}/services`, {
        metadata: { name: "1a" },
        spec: { ports: [{ port: 1 }] },
      }),
    )
    await script.same(422, remove(path, { propagationPolicy: "Sideways" }))
    await script.same(422, apply(path, configMap("a", { a: "x".repeat(1_048_577) })))
    await script.same(
      422,
      apply(path, configMap("a", {}, { annotations: { a: "é".repeat(131_072) } })),
    )
    await script.same(413, apply(path, configMap("a", { a: "x".repeat(3_145_728) })))
    const revision = { metadata: { name: "a" }, revision: 1, data: { a: "x".repeat(1_600_000) } }
    await script.same(
      500,
      post(`/apis/apps/v1/namespaces/${script.id}/controllerrevisions`, revision),
    )
  },

  "generates names": async (script) => {
    const request = post(
      `/api/v1/namespaces/${script.id}/configmaps`,
      configMap("", {}, { generateName: `${"a".repeat(60)}-` }),
    )
    await script.samePart(request, ({ metadata }) => ({
      ...metadata,
      name: metadata.name.replace(/[b-z2-9]{5}$/, "#"),
    }))
  },

  "lists in pages, by selector and as metadata": async (script) => {
    const all = `/api/v1/namespaces/${script.id}/configmaps`
    for (const name of ["d", "b", "c", "a"])
      await script.same(201, post(all, configMap(name, {}, { labels: { name, rank: "5" } })))
    const first: Json = await script.pair.send(get(all, { limit: "2" }))
    await script.same(200, remove(`${all}/c`))
    const second = await script.pair.sendEach((side) =>
      get(all, { limit: "2", continue: first[side].body.metadata.continue }),
    )
    script.differences.push(...first.differences, ...second.differences)
    deepStrictEqual(
      (second.fake.body as Json).items.map((one: Json) => one.metadata.name),
      ["c", "d"],
    )
    for (const labelSelector of ["rank>4", "rank<5", "name in (a, d),!other", "name==b", "name="])
      await script.same(200, get(all, { labelSelector }))
    await script.same(
      200,
      get("/api/v1/configmaps", {
        fieldSelector: `metadata.namespace=${script.id},metadata.name!=a`,
      }),
    )
    await script.same(200, get(all, {}, PARTIAL.replace("Metadata", "MetadataList")))
    await script.same(200, get(`${all}/a`, {}, PARTIAL))
    for (const query of [
      { continue: "nonsense" },
      { fieldSelector: "data.a=b" },
      { labelSelector: "a b" },
    ])
      await script.same(400, get(all, query))
    await script.same(422, get(all, { resourceVersionMatch: "Exact" }))
    await script.same(504, get(all, { resourceVersion: "999999999999" }))
  },

  "has the traps of delete": async (script) => {
    const all = `/api/v1/namespaces/${script.id}/configmaps`
    for (const name of ["a", "b"]) await script.same(201, post(all, configMap(name)))
    await script.same(200, remove(`${all}/a`, undefined, { dryRun: "All" }))
    await script.same(200, remove(`${all}/a`, {}, { dryRun: "All" }))
    await script.same(404, get(`${all}/a`))
    await script.same(200, remove(`${all}/`))
    await script.same(404, get(`${all}/b`))
    await script.same(403, remove("/api/v1/namespaces/default"))
    const jobs = `/apis/batch/v1/namespaces/${script.id}/jobs`
    await script.same(
      201,
      post(jobs, {
        metadata: { name: "a" },
        spec: { template: { spec: { ...template.spec, restartPolicy: "Never" } } },
      }),
    )
    await script.same(200, remove(`${jobs}/a`), { warnings: true })
  },

  "ends a namespace when it is finalized": async (script) => {
    const path = `/api/v1/namespaces/${script.id}`
    await script.same(201, apply(`${path}/configmaps/a`, configMap("a")))
    await script.same(200, remove(path))
    await script.settle(
      post(`${path}/configmaps`, configMap("probe"), { dryRun: "All" }),
      (_, code) => code === 403,
    )
    await script.same(403, apply(`${path}/configmaps/b`, configMap("b")))
    await script.same(200, apply(`${path}/configmaps/a`, configMap("a", { a: "b" })))
    await script.same(200, remove(path))
    await script.same(200, put(`${path}/finalize`, { metadata: { name: script.id }, spec: {} }))
    await script.same(404, get(path))
  },

  "lets kubectl take over what it last applied": async (script) => {
    const all = `/api/v1/namespaces/${script.id}/configmaps`
    const annotations = {
      "kubectl.kubernetes.io/last-applied-configuration": JSON.stringify(
        configMap("a", { a: "1", b: "1" }),
      ),
    }
    await script.same(
      201,
      post(all, configMap("a", { a: "1", b: "2" }, { annotations }), {
        fieldManager: "kubectl-client-side-apply",
      }),
    )
    await script.same(409, apply(`${all}/a`, configMap("a", { a: "3" })))
    await script.same(
      409,
      apply(`${all}/a`, configMap("a", { a: "3", b: "3" }), { fieldManager: "kubectl" }),
    )
    await script.same(
      200,
      apply(`${all}/a`, configMap("a", { a: "3" }), { fieldManager: "kubectl" }),
    )
  },

  "folds the oldest of too many updaters": async (script) => {
    const path = `/api/v1/namespaces/${script.id}/configmaps/a`
    await script.same(201, apply(path, configMap("a")))
    for (const key of "abcdefghijklm")
      await script.same(200, mergePatch(path, { data: { [key]: "" } }, { fieldManager: key }))
  },
}
