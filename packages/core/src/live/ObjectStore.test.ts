import { expect, it } from "vitest"
import { isLaterVersion } from "../model/object/versions.ts"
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
