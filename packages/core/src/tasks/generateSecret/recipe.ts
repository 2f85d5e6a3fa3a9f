import { isRecord } from "../../model/object/json.ts"

/** How one key's value is made. A number is a length. */
export type KeyRecipe =
  | number
  | {
      /** Default: 32. */
      readonly length?: number | undefined
      /** Default: ASCII letters and digits, which need no escaping in a URL or a shell. */
      readonly alphabet?: string | undefined
    }

export type SecretRecipe = Readonly<Record<string, KeyRecipe>>

const LETTERS_AND_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
const DEFAULT_LENGTH = 32
const MAX_LENGTH = 4096

function partsOf(recipe: KeyRecipe): { readonly length: number; readonly alphabet: string } {
  const { length = DEFAULT_LENGTH, alphabet = LETTERS_AND_DIGITS } =
    typeof recipe === "object" && recipe !== null ? recipe : { length: recipe }
  return { length, alphabet }
}

export function recipeProblem(recipe: SecretRecipe): string | undefined {
  if (!isRecord(recipe) || Object.keys(recipe).length === 0)
    return "it needs the keys to generate, such as { password: 32 }"
  for (const [key, given] of Object.entries(recipe)) {
    const { length, alphabet } = partsOf(given)
    const other =
      isRecord(given) && Object.keys(given).find((it) => it !== "length" && it !== "alphabet")
    if (!/^[-.\w]+$/.test(key)) return `${JSON.stringify(key)} cannot be the key of a Secret`
    if (other) return `the key "${key}" takes length and alphabet, not ${JSON.stringify(other)}`
    if (!Number.isInteger(length) || length < 1 || length > MAX_LENGTH)
      return `the length of "${key}" must be a whole number from 1 to ${MAX_LENGTH}`
    if (typeof alphabet !== "string" || !/^[ -~]+$/.test(alphabet) || new Set(alphabet).size < 2)
      return `the alphabet of "${key}" must have two or more printable ASCII characters`
  }
  return undefined
}

export function generated(recipe: KeyRecipe, randomBytes: (length: number) => Uint8Array): string {
  const { length, alphabet } = partsOf(recipe)
  const characters = [...new Set(alphabet)]
  // Bytes from the last multiple of the alphabet's size upwards would favour its first characters.
  const limit = 256 - (256 % characters.length)
  let text = ""
  while (text.length < length) {
    for (const byte of randomBytes(length - text.length))
      if (byte < limit) text += characters[byte % characters.length]
  }
  return text
}
