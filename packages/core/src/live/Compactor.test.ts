import { expect, it } from "vitest"
import { PART_OF } from "../model/object/marks.ts"
import { Compactor } from "./Compactor.ts"

const member = (kind: string, owner: string) => ({
  apiVersion: "v1",
  kind,
  metadata: {
    name: `${owner}-${kind}`,
    labels: { [PART_OF]: owner },
    ownerReferences: [{ apiVersion: "v1", kind: "App", name: owner, uid: owner }],
  },
  data: { kind },
})

it("shares the owner within a set and the body within a kind, when sets come in turns", () => {
  const compactor = new Compactor()
  const given = ["ConfigMap", "Secret"].flatMap((kind) => [member(kind, "a"), member(kind, "b")])
  const held = given.map((it) => compactor.compact(it))
  expect(held).toEqual(given)
  expect(held[2].metadata.ownerReferences).toBe(held[0].metadata.ownerReferences)
  expect(held[1].data).toBe(held[0].data)
})

it("keeps the held object when the watch repeats our own write", () => {
  const held = member("ConfigMap", "a")
  expect(new Compactor().compact(member("ConfigMap", "a"), held)).toBe(held)
})

it("shares between objects that have a status, when new ones without it come in between", () => {
  const owner = (name, ...managers) => ({
    apiVersion: "v1",
    kind: "App",
    metadata: { name, managedFields: managers.map((manager) => ({ manager })) },
  })
  const compactor = new Compactor()
  const given = [owner("a", "user", "status"), owner("b", "user"), owner("c", "user", "status")]
  const held = given.map((it) => compactor.compact(it))
  expect(held).toEqual(given)
  expect(held[2].metadata.managedFields).toBe(held[0].metadata.managedFields)
})
