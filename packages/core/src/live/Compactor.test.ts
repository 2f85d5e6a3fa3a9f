import { expect, it } from "vitest"
import { PART_OF, SET_ID } from "../model/object/marks.ts"
import { Compactor, MAX_PARSED_SETS } from "./Compactor.ts"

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

function crowded(options) {
  const compactor = new Compactor(options)
  for (let set = 0; set < MAX_PARSED_SETS; set++) compactor.compact(member("ConfigMap", `${set}`))
  return compactor
}

it("packs the objects of later sets, until the record of an earlier one is deleted", () => {
  const compactor = crowded({ packs: true })
  const late = member("Secret", "late")
  expect(compactor.pack(member("Secret", "0"))).toBeUndefined()
  compactor.forget(member("ConfigMap", "0"))
  expect(compactor.pack(late).unpack()).toEqual(late)
  compactor.forget({ metadata: { labels: { [SET_ID]: "0" } } })
  expect(compactor.pack(late)).toBeUndefined()
})

it("packs nothing unless it is asked to", () => {
  expect(crowded().pack(member("Secret", "late"))).toBeUndefined()
})

it("still unpacks an object whose model has left the table", () => {
  const compactor = crowded({ packs: true })
  const given = ["A", "A", "B", "C", "D", "A"].map((kind, index) => ({
    ...member(kind, `late-${index}`),
    data: { text: `${index}`.repeat(1024 * 1024) },
  }))
  const packed = given.map((it) => compactor.pack(it))
  expect(packed.map((it) => it.unpack())).toEqual(given)
})
