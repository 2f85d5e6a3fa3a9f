import { Result } from "effect"
import { expect, it } from "vitest"
import { digest } from "../model/object/digests.ts"
import { identifySet } from "../model/set/identity.ts"
import { decodeRecord, encodeRecord } from "./recordFormat.ts"
import { SetRecord } from "./SetRecord.ts"

const set = Result.getOrThrow(identifySet({ set: "app" }, "shop"))!

function recordOf(count: number, nameOf: (index: number) => string) {
  const record = new SetRecord(new Uint8Array(32).fill(7))
  record.setLatestRevision("deploy", "r1")
  for (let index = 0; index < count; index++) {
    const ref = {
      apiVersion: "v1",
      kind: "ConfigMap",
      namespace: `ns-${index % 100}`,
      name: nameOf(index),
    }
    record.put({
      ref,
      appliers: [{ plan: "deploy" }],
      uid: digest(`u${index}`).slice(0, 8),
      fingerprint: digest(`s${index}`).slice(0, 13),
      origin: "owned",
      step: index,
    })
  }
  return record
}

it("holds 10,000 objects with random names of 63 characters in one Secret", () => {
  const record = recordOf(10_000, (index) =>
    (digest(`a${index}`) + digest(`b${index}`)).toLowerCase().slice(0, 63),
  )
  const secret = Result.getOrThrow(encodeRecord(set, record))
  expect(atob(secret.data["record.gz"]).length).toBeLessThan(1024 * 1024 - 32)
  expect(Result.getOrThrow(decodeRecord(set, secret)).members).toEqual(record.members)
})

it("says so when the names do not fit", () => {
  const long = (index) => [1, 2, 3, 4, 5].map((part) => digest(`${part}/${index}`)).join("")
  expect(encodeRecord(set, recordOf(10_000, long))).toMatchObject({
    failure: expect.stringContaining("split the set"),
  })
})

it.each([
  {},
  { record: btoa("{") },
  { "record.gz": btoa("not gzip") },
  { record: btoa('{"format":1,"leads":[],"groups":[{}]}') },
])("reports damage instead of an empty set: %j", (payload) => {
  const secret = {
    ...Result.getOrThrow(encodeRecord(set, recordOf(1, String))),
    data: { key: btoa("k"), ...payload },
  }
  expect(decodeRecord(set, secret)).toMatchObject({
    failure: expect.stringContaining("cannot be read"),
  })
})
