// The bundle has these in place of the core's. A command ends before the JavaScript engine has
// optimised a hash function, and has no later pass that could use a remembered result.
import { createHmac, hash } from "node:crypto"
import { canonicalJson } from "#core"

export const digest = (text: string): string => hash("sha256", text, "base64url")

export const plainDigest = (value: object): string => digest(canonicalJson(value))

export const keyedDigest =
  (key: Uint8Array) =>
  (text: string): string =>
    createHmac("sha256", key).update(text).digest("base64url")
