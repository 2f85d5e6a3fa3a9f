import { expect, it } from "vitest"
import { toBase64 } from "../model/object/encoding.ts"
import { packObject } from "./packObject.ts"

it.each([
  ["JSON", toBase64('{"name":"é \\" 😀"}')],
  ["nothing", ""],
  ["a byte order mark", toBase64("\ufeff{}")],
  ["bytes that are no text", toBase64(new Uint8Array([0xff, 0xfe, 0]))],
  ["base64 without its padding", "e30"],
  ["no base64", "{}"],
])("gives back a Secret whose record is %s", (_, record) => {
  const secret = { apiVersion: "v1", data: { a: "", record, z: "" }, kind: "Secret", metadata: {} }
  expect(JSON.stringify(packObject(secret, (text) => text).unpack())).toBe(JSON.stringify(secret))
})

it("compares a record with its model as text", () => {
  const secret = { apiVersion: "v1", kind: "Secret", data: { record: toBase64("readable") } }
  const offered = []
  packObject(secret, (text) => (offered.push(text), text))
  expect(offered).toEqual([expect.stringContaining("readable")])
})
