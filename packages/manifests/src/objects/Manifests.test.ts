import { expect, it } from "vitest"
import { parseManifests } from "./Manifests.ts"

const head = "apiVersion: v1\nkind: ConfigMap\n"
const named = (name) => `${head}metadata: {name: ${name}}\n`
const parse = (text) => parseManifests(text, { file: "in.yaml" })

it("keeps empty values, nulls and unknown fields", () => {
  const spec = { off: false, zero: 0, text: "", list: [], map: {}, unset: null, from: ["x"] }
  const object = { apiVersion: "a.example.com/v1-4-0", kind: "A", metadata: { name: "a" }, spec }
  expect(parse(JSON.stringify(object)).objects).toEqual([object])
})

it("flattens lists, whose entries inherit the kind of a typed one", () => {
  const { objects, sourceOf } = parse(
    "apiVersion: v1\nkind: ConfigMapList\nitems:\n- metadata: {name: a}\n- metadata: {name: b}\n" +
      "---\napiVersion: v1\nkind: List\nitems:\n",
  )
  const kind = { apiVersion: "v1", kind: "ConfigMap" }
  expect(objects).toEqual(["a", "b"].map((name) => ({ ...kind, metadata: { name } })))
  expect(sourceOf({ ...kind, namespace: "default", name: "b" })).toEqual({
    file: "in.yaml",
    line: 5,
  })
  expect(sourceOf({ ...kind, name: "c" })).toBeUndefined()
})

it.each(["Menu", "AllowList"])("leaves a named %s with items whole", (kind) => {
  const object = { apiVersion: "example.com/v1", kind, metadata: { name: "a" }, items: ["x"] }
  expect(parse(JSON.stringify(object)).objects).toEqual([object])
})

it("tells duplicates by group, kind, namespace and name, not by version", () => {
  const widget = (apiVersion, namespace) =>
    `${JSON.stringify({ apiVersion, kind: "Widget", metadata: { name: "w", namespace } })}\n`
  const distinct = widget("a.io/v1", "x") + widget("b.io/v1", "x") + widget("a.io/v1", "y")
  expect(parse(distinct).objects).toHaveLength(3)
  expect(() => parse(distinct + widget("a.io/v2", "x"))).toThrow(
    "in.yaml:4: Widget x/w is written twice, first at in.yaml:1",
  )
})

it.each([
  ["- a", "expected a Kubernetes object, but found a list"],
  ["words", "expected a Kubernetes object, but found text"],
  ['// exported\n{"kind":"Pod"}', "neither JSON nor YAML has // or /* comments"],
  ["{}", "kind is missing"],
  ["kind: Pod", "Pod: apiVersion is missing"],
  [head, "ConfigMap: metadata.name is missing"],
  [named("123"), "ConfigMap: metadata.name must be text, but is a number; put it in quotes"],
  [named("'a-{{ .x }}'"), "ConfigMap a-{{ .x }}: metadata.name: this looks like a template"],
  [named("a, namespace: no"), "ConfigMap a: metadata.namespace must be text, but is a boolean"],
  [named("a, labels: {v: 1.0}"), "ConfigMap a: metadata.labels.v must be text"],
  [`${head}metadata: {generateName: a-}`, "ConfigMap: metadata.name is missing; an object with"],
  ["{kind: List, items: [{kind: List, items: []}]}", "a list cannot hold another list"],
])("refuses %j", (text, message) => {
  expect(() => parse(`${named("first")}---\n${text}`)).toThrow(`in.yaml:5: ${message}`)
})
