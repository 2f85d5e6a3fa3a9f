import { expect, it } from "vitest"
import { loopbackAddressOf } from "./dialer.ts"

// These only read a URL. Nothing is dialled.
it.for([
  ["localhost:9443", "127.0.0.1"],
  ["127.0.0.2", "127.0.0.2"],
  ["[0:0::1]", "::1"],
  ["hooks.invalid", undefined],
  ["127.0.0.1.invalid", undefined],
  ["localhost.invalid", undefined],
  ["127.0.0.1@hooks.invalid", undefined],
  ["192.0.2.1", undefined],
])("takes https://%s for the loopback address %s", ([host, address]) => {
  expect(loopbackAddressOf(new URL(`https://${host}/check`))).toBe(address)
})
