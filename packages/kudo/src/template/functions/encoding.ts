import { createHash } from "node:crypto"
import { deflateSync } from "node:zlib"
import { base32 } from "@scure/base"
import { formatJson } from "../format/json.ts"
import { formatYaml } from "../format/yaml.ts"
import { bytesOf, textOf } from "../runtime/bytes.ts"
import { fromData, type Value } from "../runtime/value.ts"
import { Refusal } from "../TemplateError.ts"
import { fixed, type FunctionTable, perCharacter, type TemplateFunction } from "./signature.ts"

const hash = (algorithm: string): TemplateFunction =>
  fixed(["string"], (text) => createHash(algorithm).update(bytesOf(text)).digest("hex"))

/** The offset that Go's decoder objects to, in text without line breaks. */
function base64Fault(text: string): number | undefined {
  const stop = text.search(/[^A-Za-z0-9+/]|$/)
  const partial = stop % 4
  if (stop === text.length) return partial === 0 ? undefined : stop - partial
  if (text[stop] !== "=" || partial < 2) return stop
  if (partial === 2 && text[stop + 1] !== "=") return stop + 1 === text.length ? stop + 1 : stop
  const end = stop + 4 - partial
  return end < text.length ? end : undefined
}

function parseJson(text: string): Value | undefined {
  try {
    return fromData(JSON.parse(text))
  } catch (error) {
    if (error instanceof SyntaxError) return undefined
    throw error
  }
}

/** As in Sprig, the decoders give bad input's error text as their result. */
export const encoding: FunctionTable = {
  b64enc: fixed(["string"], (text) => bytesOf(text).toString("base64")),
  b64dec: fixed(["string"], (text, budget) => {
    const joined = text.replace(/[\r\n]+/g, "")
    const fault = base64Fault(joined)
    budget.spend(text.length / 8)
    if (fault === undefined) return textOf(Buffer.from(joined, "base64"))
    let offset = 0
    for (let seen = 0; offset < text.length; offset++) {
      if (!"\r\n".includes(text.charAt(offset)) && seen++ === fault) break
    }
    return `illegal base64 data at input byte ${offset}`
  }),
  b32enc: perCharacter((text) => base32.encode(bytesOf(text))),
  b32dec: perCharacter((text) => {
    const joined = text.replace(/[\r\n]+/g, "")
    try {
      return textOf(base32.decode(joined))
    } catch {
      const stop = joined.search(/[^A-Z2-7]/)
      const offset = stop < 0 ? joined.length - (joined.length % 8) : stop
      return `illegal base32 data at input byte ${offset}`
    }
  }),
  sha1sum: hash("sha1"),
  sha256sum: hash("sha256"),
  sha512sum: hash("sha512"),
  // A zlib stream ends with the Adler-32 of its content.
  adler32sum: fixed(["string"], (text, budget) => {
    budget.spend(50)
    return String(deflateSync(bytesOf(text), { level: 0 }).subarray(-4).readUInt32BE())
  }),
  toYaml: fixed(["deep"], (value) => formatYaml(value)),
  toJson: fixed(["deep"], (value) => formatJson(value)),
  toRawJson: fixed(["deep"], (value) => formatJson(value, { raw: true })),
  toPrettyJson: fixed(["deep"], (value) => formatJson(value, { pretty: true })),
  fromJson: perCharacter((text) => parseJson(text) ?? null),
  mustFromJson: perCharacter((text) => {
    const value = parseJson(text)
    if (value === undefined) throw new Refusal("the text is not JSON")
    return value
  }),
}
