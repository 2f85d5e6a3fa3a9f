import { fileText } from "#fileText"
import type { Entry } from "../config/Entry.ts"
import { readText } from "../config/readText.ts"

/** The text of the file that a field names. */
export function fileAt(entry: Entry, key: string): string | undefined {
  const path = entry.path(key)
  try {
    return path && readText(path)
  } catch (error) {
    throw entry.error(`cannot read the ${key} ${path} (${(error as NodeJS.ErrnoException).code})`)
  }
}

/** A certificate or key, from `KEY-data` or else from the file that `KEY` names. */
export function pemAt(entry: Entry, key: string): string | undefined {
  const data = entry.text(`${key}-data`)
  const pem = data ? fileText(Buffer.from(data, "base64"), { fatal: false }) : fileAt(entry, key)
  // OpenSSL does not take a lone CR for the end of a line.
  if (pem === undefined || pem.includes("-----END ")) return pem?.replace(/\r(?!\n)/g, "\n")
  throw entry.error(`the ${key} is not in PEM format`)
}
