import { bundledCatalogue } from "../../../packages/fake-backend/src/server/index.ts"
import type { Json } from "../operations.ts"
import { apply } from "../Pair.ts"
import { AGGREGATED, configMap, get, post, remove, type Scenarios } from "./scenario.ts"

const isBuiltIn = (group = "") => !group.includes("example")

export const discoveryScenarios: Scenarios = {
  "describes the built-in kinds": async (script) => {
    await script.same(200, get("/version"))
    await script.same(200, get("/readyz"))
    await script.same(200, get("/apis/autoscaling"))
    await script.same(200, get("/api", {}, AGGREGATED))
    await script.same(406, get("/apis", {}, AGGREGATED.replace("v2", "v2beta1")))
    await script.samePart(get("/apis", {}, AGGREGATED), ({ items }) =>
      items.filter((one: Json) => isBuiltIn(one.metadata.name)),
    )
    await script.samePart(
      get("/apis", {}, `${AGGREGATED.replace("v2", "v9")},application/json`),
      ({ groups }) => groups.filter((one: Json) => isBuiltIn(one.name)),
    )
    for (const { apiVersion } of bundledCatalogue().groupVersions) {
      await script.same(200, get(apiVersion === "v1" ? "/api/v1" : `/apis/${apiVersion}`))
    }
  },

  "has three kinds of 404": async (script) => {
    const paths = [
      "/nothing",
      "/apis/none.example.com",
      "/apis/none.example.com/v1",
      "/apis/none.example.com/v1/things/a",
      "/api/v2",
      "/api/v1/nothings/a",
      "/apis/apps/v9",
      "/apis/apps/v9/namespaces/default/deployments/a",
      "/apis/apps/v1/deployments/a",
      "/api/v1/namespaces/default/nodes/a",
      "/api/v1/namespaces/default/configmaps/absent/status",
      "/apis/apps/v1/namespaces/absent/deployments/a",
    ]
    for (const path of paths)
      for (const request of [get, remove]) await script.same(404, request(path))
    await script.same(200, get("/api/v1/namespaces/absent/configmaps"))
    await script.same(
      404,
      apply("/api/v1/namespaces/absent/configmaps/a", configMap("a"), { dryRun: "All" }),
    )
    await script.same(404, post("/api/v1/namespaces/absent/configmaps", configMap("a")))
  },

  "marks the group of an unreachable APIService stale": async (script) => {
    const group = `${script.id}.example.com`
    const path = `/apis/apiregistration.k8s.io/v1/apiservices/v1.${group}`
    const spec = {
      group,
      version: "v1",
      groupPriorityMinimum: 100,
      versionPriority: 100,
      insecureSkipTLSVerify: true,
      service: { namespace: script.id, name: "absent" },
    }
    const entry = ({ items }: Json) => items.find((one: Json) => one.metadata.name === group)
    await script.same(
      201,
      apply(path, {
        apiVersion: "apiregistration.k8s.io/v1",
        kind: "APIService",
        metadata: { name: `v1.${group}` },
        spec,
      }),
    )
    await script.settle(get(path), ({ status }) => status.conditions)
    await script.settle(get("/apis", {}, AGGREGATED), entry)
    await script.same(200, get(path))
    await script.samePart(get("/apis", {}, AGGREGATED), entry)
    await script.same(200, get(`/apis/${group}`))
    await script.same(503, get(`/apis/${group}/v1`))
    await script.same(503, get(`/apis/${group}/v1/things/a`))
    await script.same(200, remove(path))
  },
}
