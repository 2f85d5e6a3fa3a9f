import { expect, it } from "vitest"
import { fakeCluster } from "kubeplan/fake"
import { parseLabelSelector } from "./labelSelector.ts"

const objects = [{}, { a: "1" }, { a: "" }, { a: "2", "x.io/b": "y" }].map((labels, index) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name: `c${index}`, labels },
}))
const cluster = fakeCluster({ objects })
const names = (list) => list.map(({ metadata }) => metadata.name)

it.each([
  "",
  "a",
  "!a",
  "a=1",
  "a == 1",
  "a!=1",
  "a=",
  "a in (1, 2),x.io/b",
  "a notin (1)",
  "a>1",
  "a<2",
  "constructor",
])("selects what the server does with %j", (labelSelector) => {
  expect(names(objects.filter(parseLabelSelector(labelSelector)))).toEqual(
    names(cluster.list("ConfigMap", { labelSelector })),
  )
})

it.each(["a,", "a in 1", "=1", "a=1 b=2", "a>x"])("refuses %j", (selector) => {
  expect(parseLabelSelector(selector)).toBeUndefined()
})
