import { utf8Bytes } from "#core"
import { CompileError } from "./ast.ts"
import { type Value } from "./values.ts"

export interface Token {
  readonly kind: "word" | "symbol" | "int" | "uint" | "double" | "quoted" | "end"
  readonly text: string
  readonly at: number
}

const QUOTED = [
  String.raw`[bB]?[rR](?:"""[^]*?"""|'''[^]*?'''|"[^"\n\r]*"|'[^'\n\r]*')`,
  String.raw`[bB]?(?:"""(?:\\[^]|[^\\])*?"""|'''(?:\\[^]|[^\\])*?''')`,
  String.raw`[bB]?(?:"(?:\\.|[^"\\\n\r])*"|'(?:\\.|[^'\\\n\r])*')`,
]
const PATTERNS = [
  ["quoted", QUOTED.join("|")],
  ["double", String.raw`\d*\.\d+(?:[eE][+-]?\d+)?|\d+[eE][+-]?\d+`],
  ["uint", String.raw`(?:0x[\da-fA-F]+|\d+)[uU]`],
  ["int", String.raw`0x[\da-fA-F]+|\d+`],
  ["word", String.raw`[A-Za-z_]\w*`],
  ["symbol", String.raw`[=!<>]=|&&|\|\||[-+*/%!<>?:.,()[\]{}]`],
] as const
const TOKEN = new RegExp(PATTERNS.map(([, pattern]) => `(${pattern})`).join("|"), "y")
const BLANK = /(?:[ \t\r\n\f]+|\/\/[^\n]*)*/y

export function tokenize(source: string): Array<Token> {
  const tokens: Array<Token> = []
  for (let at = 0; ;) {
    BLANK.lastIndex = at
    at += BLANK.exec(source)?.[0].length ?? 0
    if (at === source.length) return [...tokens, { kind: "end", text: "<EOF>", at }]
    TOKEN.lastIndex = at
    const match = TOKEN.exec(source)
    const kind = PATTERNS.find((_, index) => match?.[index + 1] !== undefined)?.[0]
    if (!match || !kind) {
      throw new CompileError(at, `Syntax error: token recognition error at: '${source[at]}'`)
    }
    tokens.push({ kind, text: match[0], at })
    at += match[0].length
  }
}

const ESCAPE = /(\\(?:[xX][\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[0-3][0-7]{2}|[^]))/
const LETTERS = { a: 7, b: 8, f: 12, n: 10, r: 13, t: 9, v: 11 } as Record<string, number>

function codeOf(escape: string, isBytes: boolean): number | undefined {
  const letter = escape.charAt(1)
  if (escape.length === 2)
    return "\\?\"'`".includes(letter) ? escape.charCodeAt(1) : LETTERS[letter]
  if (/\d/.test(letter)) return Number.parseInt(escape.slice(1), 8)
  const code = Number.parseInt(escape.slice(2), 16)
  const isCharacter = code < 0xd8_00 || (code > 0xdf_ff && code <= 0x10_ff_ff)
  return isCharacter && !(isBytes && /u/i.test(letter)) ? code : undefined
}

/** The text or bytes that a quoted token stands for. */
export function unquote({ text, at }: Token): Value {
  const [, prefix = "", quote = ""] = /^([bBrR]*)("""(?=[^]{3})|'''(?=[^]{3})|.)/.exec(text) ?? []
  const body = text.slice(prefix.length + quote.length, -quote.length).replace(/\r\n?/g, "\n")
  const isBytes = /b/i.test(prefix)
  const parts = (/r/i.test(prefix) ? [body] : body.split(ESCAPE)).map((part, index) => {
    const piece = index % 2 === 0 ? part : codeOf(part, isBytes)
    if (piece !== undefined) return piece
    throw new CompileError(at, `Syntax error: token recognition error at: '${part}'`)
  })
  return isBytes
    ? Uint8Array.from(
        parts.flatMap((part) => (typeof part === "string" ? [...utf8Bytes(part)] : part)),
      )
    : parts.map((part) => (typeof part === "string" ? part : String.fromCodePoint(part))).join("")
}
