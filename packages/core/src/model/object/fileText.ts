// It has an entry of its own, since its library loads `node:buffer` and the core must not.
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js"

/**
 * The text of a user's file: UTF-8, or UTF-16 by its byte order mark, without the mark. Invalid
 * bytes throw a `TypeError`. With `fatal: false` they become U+FFFD.
 */
export const fileText = (bytes: Uint8Array, { fatal = true } = {}): string =>
  new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal }).decode(bytes)
