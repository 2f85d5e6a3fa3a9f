import { expect, it } from "vitest"
import { parseEnvFile } from "./envFile.ts"

it.each([
  ["CRLF and a UTF-8 mark", Buffer.from("\uFEFFA=café \r\nB=2\r\n")],
  ["CR", Buffer.from("A=café \rB=2\r")],
  ["UTF-16", Buffer.from("\uFEFFA=café \nB=2", "utf16le")],
])("reads an env file with %s", (_, bytes) => {
  expect(Object.fromEntries(parseEnvFile(bytes))).toEqual({ A: "café ", B: "2" })
})
