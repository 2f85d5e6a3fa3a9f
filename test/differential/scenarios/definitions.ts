import type { Json } from "../operations.ts"
import { apply, CRDS } from "../Pair.ts"
import {
  AGGREGATED,
  get,
  mergePatch,
  post,
  remove,
  type Scenarios,
  type Script,
  strategicPatch,
} from "./scenario.ts"

const OPEN = { type: "object", "x-kubernetes-preserve-unknown-fields": true }
const version = (name: string, more: object = {}, schema: object = OPEN) => ({
  name,
  served: true,
  storage: name === "v1",
  schema: { openAPIV3Schema: schema },
  ...more,
})
const withSpec = (spec: object) => [version("v1", {}, { type: "object", properties: { spec } })]

function fixtures({ id }: Script) {
  const group = `${id}.example.com`
  const crd = (spec: Json = {}) => ({
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${spec.names?.plural ?? "things"}.${spec.group ?? group}` },
    spec: {
      group,
      scope: "Namespaced",
      names: { plural: "things", kind: "Thing", shortNames: ["th"] },
      versions: [version("v1")],
      ...spec,
    },
  })
  const thing = (name: string, more: Json = {}) => ({
    apiVersion: `${group}/v1`,
    kind: "Thing",
    ...more,
    metadata: { name, ...more.metadata },
  })
  const things = (at = "v1") => `/apis/${group}/${at}/namespaces/${id}/things`
  const entry = ({ items }: Json) => items.find((one: Json) => one.metadata.name === group)
  return { group, crd, thing, things, entry, path: `${CRDS}/things.${group}` }
}

const holds =
  (type: string, status = "True") =>
  (crd: Json) =>
    crd.status?.conditions?.some((one: Json) => one.type === type && one.status === status)

/** The real server's controllers may write a CRD's status in one step or in several. */
const statusOf = ({ status, metadata }: Json) => ({
  status,
  finalizers: metadata.finalizers,
  generation: metadata.generation,
})

export const definitionScenarios: Scenarios = {
  "serves a CRD's versions, and only those": async (script) => {
    const { group, crd, thing, things, entry, path } = fixtures(script)
    const subresources = {
      status: {},
      scale: { specReplicasPath: ".spec.n", statusReplicasPath: ".status.n" },
    }
    const versions = [
      version("v1"),
      version("v1-10-0"),
      version("v2", { subresources }),
      version("v1alpha1", { deprecated: true, deprecationWarning: "old" }),
      version("v0-1-0"),
      version("v3", { served: false }),
    ]
    await script.same(201, apply(path, crd({ versions })))
    await script.settle(
      get("/apis", {}, AGGREGATED),
      (body) => entry(body)?.versions.filter((one: Json) => one.resources).length === 5,
    )
    await script.same(200, get(path))
    await script.samePart(get("/apis", {}, AGGREGATED), entry)
    await script.same(200, get(`/apis/${group}`))
    await script.samePart(get(`/apis/${group}/v2`), ({ resources }) =>
      resources.map((one: Json) => ({ ...one, storageVersionHash: 0 })),
    )
    await script.same(
      201,
      apply(`${things()}/a`, thing("a", { metadata: { finalizers: ["plain"] } })),
      { warnings: true },
    )
    await script.same(200, get(`${things("v1alpha1")}/a`), { warnings: true })
    await script.same(400, apply(`${things("v2")}/a`, thing("a")))
    await script.same(415, strategicPatch(`${things()}/a`, {}))
    for (const absent of [
      `${things("v3")}/a`,
      `${things()}/a/status`,
      `/apis/${group}/v1/things/a`,
      `/apis/${group}/v1/others/a`,
    ]) {
      await script.same(404, get(absent))
    }
    await script.same(422, apply(path, crd({ versions, scope: "Cluster" })))
    await script.same(422, apply(path, crd({ versions: [version("v2", { storage: true })] })))
  },

  "does not serve a CRD whose kind is taken": async (script) => {
    const { group, crd, path } = fixtures(script)
    const rival = `${CRDS}/others.${group}`
    await script.same(201, apply(path, crd()))
    await script.settle(get(path), holds("Established"))
    await script.same(
      201,
      apply(rival, crd({ names: { plural: "others", singular: "other", kind: "Thing" } })),
    )
    await script.settle(get(rival), holds("NamesAccepted", "False"))
    await script.samePart(get(rival), statusOf)
    await script.same(404, get(`/apis/${group}/v1/others`))
    await script.pair.send(remove(path))
    await script.settle(get(rival), holds("Established"))
    await script.samePart(get(rival), statusOf)
  },

  "keeps a deleted CRD until its last object is gone": async (script) => {
    const { crd, thing, things, entry, path } = fixtures(script)
    await script.pair.define(crd())
    await script.same(
      201,
      apply(`${things()}/held`, thing("held", { metadata: { finalizers: ["example.com/a"] } })),
    )
    await script.same(201, apply(`${things()}/free`, thing("free")))
    await script.same(200, remove(path))
    await script.settle(
      get(things()),
      ({ items }) => items.length === 1 && items[0].metadata.deletionTimestamp,
    )
    await script.settle(
      get("/apis", {}, AGGREGATED),
      (body) => !entry(body).versions[0].resources[0].verbs.includes("create"),
    )
    await script.samePart(get(path), statusOf)
    await script.samePart(get("/apis", {}, AGGREGATED), entry)
    await script.same(403, apply(`${things()}/new`, thing("new")))
    await script.same(403, post(things(), thing("new")))
    await script.same(200, mergePatch(`${things()}/held`, { spec: 1 }))
    await script.same(200, mergePatch(`${things()}/held`, { metadata: { finalizers: null } }))
    await script.settle(get(things()), (body) => typeof body === "string")
    await script.same(404, get(path))
    await script.same(404, get(things()))
  },

  "refuses malformed CRDs": async (script) => {
    const { crd } = fixtures(script)
    const text = { type: "string" }
    const keyed = { type: "array", "x-kubernetes-list-type": "map" }
    const schemas = [
      {},
      { type: "text" },
      { type: "array" },
      { type: "array", items: text, uniqueItems: true },
      { type: "string", pattern: "(?<=a)b" },
      { type: "string", default: 1 },
      { type: "object", properties: { a: text }, default: { b: "" } },
      { type: "object", properties: { a: text }, additionalProperties: text },
      { type: "object", "x-kubernetes-preserve-unknown-fields": false },
      { type: "object", "x-kubernetes-embedded-resource": true },
      { ...keyed, items: { type: "object" } },
      {
        ...keyed,
        "x-kubernetes-list-map-keys": ["a"],
        items: { type: "object", properties: { a: text } },
      },
      { type: "array", "x-kubernetes-list-type": "set", items: { type: "object" } },
    ]
    const faults = [
      ...schemas.map((schema) => ({ versions: withSpec(schema) })),
      { versions: [version("v1"), version("v1.4.0")] },
      { versions: [version("v1"), version("v2", { storage: true })] },
      { versions: [version("v1", { schema: undefined })] },
      {
        versions: [
          version("v1", {
            subresources: { scale: { specReplicasPath: ".a", statusReplicasPath: "" } },
          }),
        ],
      },
      { scope: "Everywhere" },
      { group: "nodot" },
      { group: "mine.k8s.io" },
      { names: { plural: "things", kind: "" } },
      { preserveUnknownFields: true },
    ]
    for (const fault of faults) await script.same(422, post(CRDS, crd(fault)))
  },

  "judges every value by every enum and bound": async (script) => {
    const { crd, thing, things } = fixtures(script)
    const types = [{ type: "integer" }, { type: "number" }, { "x-kubernetes-int-or-string": true }]
    const limits = [
      { minimum: 1.5 },
      { minimum: -1.5, exclusiveMinimum: true },
      { maximum: 2.5, exclusiveMaximum: true },
      { maximum: -0.5 },
      ...[0.5, 1.5, 2, -2].map((multipleOf) => ({ multipleOf })),
      ...[[1, 2], [1.5, "a"], [2, null], []].map((choices) => ({ enum: choices })),
    ]
    const schemas = [
      ...types.flatMap((type) => limits.map((limit) => ({ ...type, ...limit }))),
      { type: "string", enum: ["a"] },
      { type: "string", enum: ["a", null] },
      { type: "object", enum: [{}, null] },
    ].flatMap((schema) => [schema, { ...schema, nullable: true }])
    const properties = Object.fromEntries(schemas.map((schema, index) => [`f${index}`, schema]))
    const defined = await script.pair.define(
      crd({ versions: withSpec({ type: "object", properties }) }),
    )
    script.differences.push(...defined.differences)
    for (const value of [null, -2, -1, -0.5, 0, 1, 1.5, 2, 2.5, 3, 97, "a", {}]) {
      const spec = Object.fromEntries(Object.keys(properties).map((key) => [key, value]))
      await script.same(422, post(things(), thing("a", { spec })))
    }
  },

  "evaluates CEL rules": async (script) => {
    const { crd, thing, things } = fixtures(script)
    const text = { type: "string", maxLength: 20 }
    const list = { type: "array", maxItems: 5, items: { type: "integer" } }
    const cases: Array<[schema: object, rule: string, good: unknown, bad: unknown]> = [
      [text, "duration(self).getSeconds() >= 1", "2s", "5ms"],
      [text, "quantity(self).isLessThan(quantity('1Gi'))", "1G", "1024Mi"],
      [text, "isIP(self) || isCIDR(self)", "192.0.2.0/24", "nowhere"],
      [text, "self.replace('-', '').lowerAscii().split('/').size() == 2", "A-/b", "a"],
      [text, "self.matches('(?i)^[[:alpha:]]+\\\\z')", "Ab", "a1"],
      [
        { ...text, format: "date-time" },
        "self > timestamp('2020-06-01T00:00:00Z')",
        "2021-01-01T00:00:00Z",
        "2020-01-01T00:00:00Z",
      ],
      [list, "self.isSorted() && self.sum() < 5", [1, 2], [2, 1]],
      [list, "self.all(a, self.exists_one(b, a == b))", [1, 2], [1, 1]],
      [{ type: "number" }, "self / 2.0 == 0.5", 1, 2],
      [
        { "x-kubernetes-int-or-string": true },
        "type(self) == string ? self == 'all' : self > 0",
        "all",
        0,
      ],
      [
        { type: "object", properties: { namespace: text } },
        "self.__namespace__ == 'a'",
        { namespace: "a" },
        {},
      ],
      [{ type: "object", properties: { a: text } }, "self.?a.orValue('x') == 'x'", {}, { a: "y" }],
      [
        { type: "object", maxProperties: 5, additionalProperties: text },
        "'a' in self && self.all(k, self[k] != '')",
        { a: "b" },
        { a: "" },
      ],
    ]
    const properties = Object.fromEntries(
      cases.map(([schema, rule], index) => [
        `f${index}`,
        { ...schema, "x-kubernetes-validations": [{ rule }] },
      ]),
    )
    script.differences.push(
      ...(await script.pair.define(crd({ versions: withSpec({ type: "object", properties }) })))
        .differences,
    )
    for (const [index, [, , good, bad]] of cases.entries()) {
      await script.same(
        422,
        apply(`${things()}/a${index}`, thing(`a${index}`, { spec: { [`f${index}`]: bad } })),
      )
      await script.same(
        201,
        apply(`${things()}/a${index}`, thing(`a${index}`, { spec: { [`f${index}`]: good } })),
      )
    }
  },
}
