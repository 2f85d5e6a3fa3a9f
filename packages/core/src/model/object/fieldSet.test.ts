import { expect, it } from "vitest"
import { difference, leavesIn, union } from "./fieldSet.ts"

it("a union keeps a member that gains children", () => {
  expect(union({ "f:spec": {} }, { "f:spec": { "f:a": {} } })).toEqual({
    "f:spec": { ".": {}, "f:a": {} },
  })
  expect(union({ "f:a": {} }, { "f:a": {}, "f:b": {} })).toEqual({ "f:a": {}, "f:b": {} })
})

it("a difference drops emptied parents, but keeps those that are members themselves", () => {
  expect(difference({ "f:data": { "f:a": {} } }, { "f:data": { "f:a": {} } })).toBeUndefined()
  expect(difference({ "f:data": { ".": {}, "f:a": {} } }, { "f:data": { "f:a": {} } })).toEqual({
    "f:data": {},
  })
})

it("finds list items by their keys, also when the manifest leaves one to its default", () => {
  const port = (number) => `k:{"port":${number},"protocol":"TCP"}`
  const fields = {
    "f:ports": {
      [port(80)]: { ".": {}, "f:port": {}, "f:name": {} },
      [port(81)]: { "f:port": {} },
    },
  }
  const { named, unnamed } = leavesIn(fields, { ports: [{ port: 80 }] })
  expect([named.length, unnamed]).toEqual([
    1,
    [expect.stringMatching(/80.*\.name$/), expect.stringContaining("81")],
  ])
})
