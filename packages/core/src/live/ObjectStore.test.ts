import fc from "fast-check"
import { expect, it } from "vitest"
import { PART_OF, SET_ID } from "../model/object/marks.ts"
import { isLaterVersion } from "../model/object/versions.ts"
import { Compactor, MAX_PARSED_SETS } from "./Compactor.ts"
import { ObjectStore } from "./ObjectStore.ts"

const IDENTITY = "ConfigMap//a"
const at = (resourceVersion: string) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name: "a", uid: "1", resourceVersion },
})
const versionIn = (store: ObjectStore) => store.get(IDENTITY)?.metadata.resourceVersion

it("orders versions as numbers of any length, and other text not at all", () => {
  const ascending = ["9", "10", "9007199254740992", "9007199254740993", `1${"0".repeat(400)}`]
  for (const [index, version] of ascending.entries()) {
    expect(ascending.filter((other) => isLaterVersion(version, other))).toEqual(
      ascending.slice(0, index),
    )
    for (const other of ["abc", "", undefined])
      expect([isLaterVersion(version, other), isLaterVersion(other, version)]).toEqual([
        false,
        false,
      ])
  }
})

it("keeps our own write ahead of a lagging watch, at versions that a double cannot tell apart", () => {
  const store = new ObjectStore()
  store.take({ type: "Synced", objects: [at("18014398509481984")] })
  store.offer(IDENTITY, at("18014398509481986"))
  store.take({ type: "Modified", object: at("18014398509481985") })
  expect(versionIn(store)).toBe("18014398509481986")
})

it("takes in our own writes again after a list at a lower version", () => {
  const store = new ObjectStore()
  store.take({ type: "Synced", objects: [at("900")] })
  store.take({ type: "Synced", objects: [at("5")] })
  store.offer(IDENTITY, at("6"))
  expect(versionIn(store)).toBe("6")
})

const inSet = (set, metadata) => ({
  ...at("1"),
  metadata: { ...metadata, labels: { [PART_OF]: set } },
})

function crowded() {
  const compactor = new Compactor({ packs: true })
  for (let set = 0; set < MAX_PARSED_SETS; set++) compactor.compact(inSet(`${set}`, {}))
  return compactor
}

it.each([
  ["small", 1000, false],
  ["large", 20_000, true],
])("unpacks the member of a late set for good only if that is large: %s", (_, size, isKept) => {
  const compactor = crowded()
  const [members, records] = [new ObjectStore(compactor), new ObjectStore(compactor)]
  const member = inSet("late", { name: "a", uid: "1" })
  const metadata = { name: "record", labels: { [SET_ID]: "late" } }
  const record = { apiVersion: "v1", kind: "Secret", metadata, data: { record: "A".repeat(size) } }
  members.take({ type: "Added", object: member })
  records.take({ type: "Added", object: record })
  expect(members.get(IDENTITY)).toEqual(member)
  expect(members.get(IDENTITY) === members.get(IDENTITY)).toBe(isKept)
})

it("answers the same whether it packs its objects or not", () => {
  const objects = fc
    .record({
      name: fc.constantFrom("a", "b"),
      uid: fc.constantFrom("1", "2"),
      resourceVersion: fc.constantFrom("8", "9", "10", "11"),
    })
    .chain((metadata) => fc.constantFrom(inSet("0", metadata), inSet("late", metadata)))
  const verbs = fc.constantFrom("Modified", "Deleted", "Synced", "offer", "evict")
  let unpacked = 0
  fc.assert(
    fc.property(fc.array(fc.tuple(verbs, objects), { minLength: 1 }), (steps) => {
      const [packing, plain] = [new ObjectStore(crowded()), new ObjectStore()]
      for (const [type, object] of steps) {
        const identity = `ConfigMap//${object.metadata.name}`
        for (const store of [packing, plain]) {
          if (type === "offer") store.offer(identity, object)
          else if (type === "evict") store.evict(identity, object.metadata.uid)
          else store.take(type === "Synced" ? { type, objects: [object] } : { type, object })
        }
        expect(packing.get(identity)).toEqual(plain.get(identity))
        expect([...packing.entries()]).toEqual([...plain.entries()])
        if (packing.get(identity) !== packing.get(identity)) unpacked++
      }
    }),
    { seed: 1, numRuns: 500 },
  )
  expect(unpacked).toBeGreaterThan(0)
})
