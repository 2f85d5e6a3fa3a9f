import { expect, it } from "vitest"
import { ok, refusal, scriptedCluster } from "../../../../../../test/support/scriptedCluster.ts"

const ALL = ["create", "delete", "get", "list", "patch", "update", "watch"]
const template = { apiVersion: "example.com/v1", kind: "Template", metadata: { name: "a" } }
const stored = { name: "templates", verbs: ALL }
const processed = { name: "processedtemplates", verbs: ["create"] }

const aggregated = (listed) => {
  const resources = listed.map(({ name, verbs }) => ({
    resource: name,
    responseKind: { kind: "Template" },
    verbs,
  }))
  const items = [{ metadata: { name: "example.com" }, versions: [{ version: "v1", resources }] }]
  return { "/apis": ok({ kind: "APIGroupDiscoveryList", items }) }
}

const legacy = (listed) => ({
  "/apis": ok({
    kind: "APIGroupList",
    groups: [{ versions: [{ groupVersion: "example.com/v1" }] }],
  }),
  "/apis/example.com/v1": ok({
    kind: "APIResourceList",
    resources: listed.map((resource) => ({ ...resource, kind: "Template" })),
  }),
})

it.each([aggregated, legacy])(
  "of a kind listed twice, the stored one is used (%#)",
  async (form) => {
    for (const listed of [
      [processed, stored],
      [stored, processed],
    ]) {
      const routes = { ...form(listed), "/apis/example.com/v1/templates/a": ok(template) }
      const { cluster, run } = scriptedCluster({ routes })
      expect(await run(cluster.apply(template))).toMatchObject({ object: template })
    }
  },
)

it.each([refusal(404), refusal(405)])("a verb that a kind lacks is refused (%#)", async (reply) => {
  const { cluster, failure } = scriptedCluster({
    routes: { ...aggregated([processed]), "*": reply },
  })
  const ref = { ...template, name: "a" }
  const calls = {
    get: cluster.get(ref),
    list: cluster.list(ref),
    patch: cluster.apply(template),
    delete: cluster.delete(ref),
  }
  for (const [verb, call] of Object.entries(calls)) {
    expect(await failure(call)).toMatchObject({
      _tag: "Rejected",
      detail: `the kind Template does not support ${verb}: it can only be created, and is not stored`,
    })
  }
})

it("a CRD that lacks verbs while it is being deleted is only terminating", async () => {
  const routes = {
    ...aggregated([{ name: "templates", verbs: ["delete", "get", "list", "watch"] }]),
    "*": refusal(405, "create not allowed while custom resource definition is terminating"),
  }
  const { cluster, failure } = scriptedCluster({ routes })
  expect((await failure(cluster.apply(template)))._tag).toBe("Terminating")
})
