// From JavaScript's regular expressions to RE2, which the server uses.
import { RE2JS } from "re2js"

/** A text must match all of `wanted` and none of `unwanted`. */
interface Translation {
  readonly wanted: ReadonlyArray<string>
  readonly unwanted: ReadonlyArray<string>
}

/** JSON Schema has no place for flags, so they are carried in front, where JavaScript allows none. */
export const withFlags = (source: string, flags: string): string =>
  /[^dgu]/.test(flags) ? `(?${flags.replace(/[dgu]/g, "")})${source}` : source

class Unsupported extends Error {}

const ESCAPE = String.raw`\\(?:u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|u\{\w+\}|u[\da-fA-F]{4}|x[\da-fA-F]{2}|[pP]\{[\w=]+\}|c[A-Za-z]|0\d*|[^])`
const TOKEN = new RegExp(
  String.raw`${ESCAPE}|\[(?:\\[^]|[^\]\\])*\]|\(\?(?:<?[=!]|<[^>]*>)|[^]`,
  "gu",
)
const CLASS_TOKEN = new RegExp(`${ESCAPE}|[^]`, "gu")

// RE2's own \s and dot know only ASCII.
const SPACE = String.raw`\t-\r\p{Z}\x{feff}`
const NOT_SPACE = String.raw`\x00-\x08\x0e-\x1f!-\x9f\xa1-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027}\x{202a}-\x{202e}\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-\x{fefe}\x{ff00}-\x{10ffff}`
const DOT = String.raw`[^\n\r\x{2028}\x{2029}]`
const EVERYTHING = String.raw`[\s\S]`

function character(code: number): string {
  if (code >= 0xd800 && code <= 0xdfff) throw new Unsupported("half of a surrogate pair")
  return `\\x{${code.toString(16)}}`
}

function translateEscape(token: string): string {
  const letter = token.slice(1, 2)
  if (/[1-9k]/.test(letter)) throw new Unsupported("a backreference")
  if (token.length > 2 && letter === "u") {
    const units = token.match(/[\da-f]+/gi) ?? []
    const text = String.fromCodePoint(...units.map((unit) => Number.parseInt(unit, 16)))
    return character(text.codePointAt(0) ?? 0)
  }
  if (token.length > 2 && letter === "c") return character(token.charCodeAt(2) % 32)
  if (token.length > 2 && /[pP]/.test(letter))
    return token.replace(/\{(?:Script|sc|General_Category|gc)=/, "{")
  // JavaScript reads an escaped letter that means nothing as that letter. RE2 gives some a meaning.
  const isShared = /^\\(?:x..|[0dDwWbBfnrtv!-/:-@[-`{-~])/.test(token)
  return isShared ? token : token.slice(1)
}

function translateClass(token: string): string {
  if (/^\[(?:\^|\\s\\S|\\S\\s)\]$/.test(token)) return EVERYTHING
  if (token === "[]") return String.raw`[^\s\S]`
  const opening = token.startsWith("[^") ? "[^" : "["
  const members = token.slice(opening.length, -1).match(CLASS_TOKEN) ?? []
  const isSet = (member = ""): boolean => /^\\[dDsSwW]$|^\\[pP]\{/.test(member)
  const translated = members.map((member, index) => {
    if (member === "\\s") return SPACE
    if (member === "\\S") return NOT_SPACE
    if (member === "\\b") return character(8)
    if (member === "[") return "\\["
    if (member === "-" && (isSet(members[index - 1]) || isSet(members[index + 1]))) return "\\-"
    return member.startsWith("\\") ? translateEscape(member) : member
  })
  return `${opening}${translated.join("")}]`
}

function translateToken(token: string, flags: string): string {
  if (/^\(\?<?[=!]$/.test(token))
    throw new Unsupported("a lookahead or lookbehind, except for lookaheads right after a first ^")
  if (token.startsWith("(?<")) return "(?:"
  if (token === ".") return flags.includes("s") ? EVERYTHING : DOT
  if (token === "\\s") return `[${SPACE}]`
  if (token === "\\S") return `[^${SPACE}]`
  if (token.startsWith("[") && token.length > 1) return translateClass(token)
  return token.startsWith("\\") ? translateEscape(token) : token
}

function translateTokens(tokens: ReadonlyArray<string>, flags: string): string {
  const body = tokens.map((token) => translateToken(token, flags)).join("")
  const pattern = flags.includes("i") ? `(?i)${body}` : body
  try {
    RE2JS.compile(pattern)
  } catch (error) {
    throw new Unsupported(`this syntax (${(error as Error).message})`)
  }
  return pattern
}

/** For each token, how many groups are open after it. */
function depthsOf(tokens: ReadonlyArray<string>): ReadonlyArray<number> {
  let depth = 0
  return tokens.map((token) => (depth += token.startsWith("(") ? 1 : token === ")" ? -1 : 0))
}

/** A lookahead at the start of the text is a pattern of its own that the text must match, or not. */
function splitLookaheads(tokens: ReadonlyArray<string>, flags: string): Translation {
  const depths = depthsOf(tokens)
  const [anchor, opening] = tokens
  const end = depths.indexOf(0, 1)
  const splits =
    anchor === "^" &&
    (opening === "(?=" || opening === "(?!") &&
    end > 0 &&
    !/^[?*+{]$/.test(tokens[end + 1] ?? "") &&
    !tokens.some((token, index) => token === "|" && depths[index] === 0)
  if (!splits) return { wanted: [translateTokens(tokens, flags)], unwanted: [] }
  const ahead = translateTokens(["^", "(?:", ...tokens.slice(2, end + 1)], flags)
  const { wanted, unwanted } = splitLookaheads(["^", ...tokens.slice(end + 1)], flags)
  return opening === "(?="
    ? { wanted: [...wanted, ahead], unwanted }
    : { wanted, unwanted: [...unwanted, ahead] }
}

/** Patterns that match the same texts on the server, or the feature that RE2 lacks. */
export function translatePattern(pattern: string): Translation | { readonly lacks: string } {
  const [prefix = "", flags = ""] = /^\(\?([a-z]+)\)/.exec(pattern) ?? []
  const odd = flags.replace(/[is]/g, "")
  if (odd) return { lacks: `the flag "${odd}" as JavaScript means it` }
  try {
    return splitLookaheads(pattern.slice(prefix.length).match(TOKEN) ?? [], flags)
  } catch (error) {
    if (error instanceof Unsupported) return { lacks: error.message }
    throw error
  }
}

export const matches = (pattern: string, text: string): boolean =>
  RE2JS.compile(pattern).matcher(text).find()
