// Positions count code points, not UTF-16 units.
import { goRegExp } from "../../custom/goRegExp.ts"
import { fail, type List } from "../values.ts"
import { type Cost, define, type Overload, readsFirst, traversal } from "./Overload.ts"

const lengthOf = (text: string): number => Array.from(text).length

function within(index: bigint, length: number): number {
  return index < 0n || index > length ? fail(`index out of range: ${index}`) : Number(index)
}

function substring(text: string, start: bigint, end?: bigint): string {
  const characters = Array.from(text)
  if (end !== undefined && start > end)
    fail(`invalid substring range. start: ${start}, end: ${end}`)
  const { length } = characters
  return characters.slice(within(start, length), within(end ?? BigInt(length), length)).join("")
}

const finder =
  (method: "indexOf" | "lastIndexOf") =>
  (text: string, part: string, from?: bigint): bigint => {
    const characters = Array.from(text)
    if (part === "") return from ?? BigInt(method === "indexOf" ? 0 : characters.length)
    if (from !== undefined && within(from, Infinity) >= characters.length) return -1n
    const start = from === undefined ? undefined : characters.slice(0, Number(from)).join("").length
    const found = text[method](part, start)
    return BigInt(found < 0 ? -1 : lengthOf(text.slice(0, found)))
  }

/** Joins all that is past the first `count` pieces into the last of them. */
function limited(pieces: Array<string>, separator: string, count: bigint): Array<string> {
  if (count < 0n || count >= pieces.length) return pieces
  const last = Number(count) - 1
  return last < 0 ? [] : [...pieces.slice(0, last), pieces.slice(last).join(separator)]
}

const split = (text: string, separator: string, count = -1n): Array<string> =>
  limited(separator ? text.split(separator) : Array.from(text), separator, count)

const replace = (text: string, from: string, to: string, count = -1n): string =>
  limited(
    from ? text.split(from) : ["", ...Array.from(text), ""],
    from,
    count < 0n ? count : count + 1n,
  ).join(to)

const join = (list: List, separator = ""): string =>
  list
    .map((item) => (typeof item === "string" ? item : fail("join: invalid input")))
    .join(separator)

const ESCAPES = "abtnvfr"

export const quote = (text: string): string =>
  `"${Array.from(text, (character) => {
    const letter = ESCAPES[character.charCodeAt(0) - 7] ?? ('"\\'.includes(character) && character)
    return letter ? `\\${letter}` : character
  }).join("")}"`

function findAll(text: string, pattern: string, count = -1n): Array<string> {
  const expression = goRegExp(pattern) ?? fail(`error parsing regexp: ${pattern}`)
  const [matcher, found] = [expression.matcher(text), [] as Array<string>]
  for (let end = -1; BigInt(found.length) !== count && matcher.find(); end = matcher.end()) {
    // Go passes over an empty match that touches the one before it.
    if (matcher.end() !== end) found.push(matcher.group() ?? "")
  }
  return found
}

const matches = (text: string, pattern: string): boolean => findAll(text, pattern, 1n).length > 0

const searches: Cost = (text, pattern) => ({
  cost: traversal(text.size + 1) * Math.ceil(pattern.size * 0.25),
  size: text.size,
})

const replaces: Cost = ({ size }, from, to) => {
  const [shortest, added] = [from.value === undefined ? 0 : from.size, to?.size ?? 0]
  const grown = shortest === 0 ? (size + 1) * added + size : Math.ceil(size / shortest) * added
  return { cost: Math.ceil(size * 0.2), size: shortest > 0 && added <= shortest ? size : grown }
}

const joins: Cost = ({ size: count, itemSize }, separator?) => {
  const size = count * itemSize + Math.max(0, count - 1) * (separator?.size ?? 0)
  return { cost: traversal(size), size }
}

export const stringFunctions = (): ReadonlyArray<Overload> => [
  ...define({
    "matches(string, string): bool": matches,
    "(string).charAt(int): string": (text: string, index: bigint) =>
      Array.from(text)[within(index, lengthOf(text))] ?? "",
  }),
  ...define({ "(string).matches(string): bool": matches }, (...operands) => ({
    cost: searches(...operands).cost,
  })),
  ...define(
    {
      "(string).find(string): string": (text: string, pattern: string) =>
        findAll(text, pattern, 1n)[0] ?? "",
      "(string).findAll(string): list<string>": findAll,
      "(string).findAll(string, int): list<string>": findAll,
    },
    searches,
  ),
  ...define(
    { "(string).contains(string): bool": (text: string, part: string) => text.includes(part) },
    (text, part) => ({ cost: traversal(text.size) * traversal(part.size) }),
  ),
  ...define(
    {
      "(string).startsWith(string): bool": (text: string, part: string) => text.startsWith(part),
      "(string).endsWith(string): bool": (text: string, part: string) => text.endsWith(part),
    },
    (_, part) => ({ cost: traversal(part.size) }),
  ),
  ...define(
    {
      "(string).indexOf(string): int": finder("indexOf"),
      "(string).indexOf(string, int): int": finder("indexOf"),
      "(string).lastIndexOf(string): int": finder("lastIndexOf"),
      "(string).lastIndexOf(string, int): int": finder("lastIndexOf"),
    },
    readsFirst,
  ),
  ...define(
    {
      "(string).lowerAscii(): string": (text: string) =>
        text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase()),
      "(string).upperAscii(): string": (text: string) =>
        text.replace(/[a-z]+/g, (letters) => letters.toUpperCase()),
      "(string).trim(): string": (text: string) => text.trim(),
      "(string).substring(int): string": substring,
      "(string).substring(int, int): string": substring,
    },
    ({ size }) => ({ cost: traversal(size), size }),
  ),
  ...define(
    {
      "(string).replace(string, string): string": replace,
      "(string).replace(string, string, int): string": replace,
    },
    replaces,
  ),
  ...define(
    {
      "(string).split(string): list<string>": split,
      "(string).split(string, int): list<string>": split,
    },
    ({ size }, _, count) => ({
      cost: Math.ceil(size * 0.2),
      size: typeof count?.value === "bigint" ? Number(BigInt.asUintN(64, count.value)) : size,
    }),
  ),
  ...define(
    { "(list<string>).join(): string": join, "(list<string>).join(string): string": join },
    joins,
  ),
  ...define({ "strings.quote(string): string": quote }, ({ size }) => ({
    cost: traversal(size),
    size: size * 2 + 2,
  })),
]
