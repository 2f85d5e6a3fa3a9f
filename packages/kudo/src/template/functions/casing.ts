import { type FunctionTable, perCharacter } from "./signature.ts"

/** Go maps one character to one, so `ß` has no upper case. */
const eachCharacter =
  (change: (character: string) => string) =>
  (text: string): string =>
    text.replace(/[ -~]+|[^]/gu, (run) => {
      const changed = change(run)
      return changed.length === run.length ? changed : run
    })

const upper = eachCharacter((text) => text.toUpperCase())
const lower = eachCharacter((text) => text.toLowerCase())

/** `HTTPServer2` has the words `HTTP` and `Server2`; `HTTP2xx` has `HTTP` and `2xx`. */
const WORD = /(?:\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+)(?:\d+(?![\d\p{Ll}]))?|\d[\d\p{Ll}]*/gu

const separated =
  (separator: string) =>
  (text: string): string =>
    text
      .replace(/[\s_-]/g, separator)
      .replace(/[\p{Lu}\p{Ll}\d]+/gu, (run) => lower((run.match(WORD) ?? []).join(separator)))

const capitalised = (word: string): string =>
  word.replace(/^(.)(\p{Lu}*)/u, (_, first: string, more: string) =>
    first === lower(first) ? upper(first) + more : first + lower(more),
  )

export const casing: FunctionTable = {
  upper: perCharacter(upper),
  lower: perCharacter(lower),
  title: perCharacter((text) =>
    text.replace(/(?<=^|\s|(?!\w)\p{ASCII})\p{Ll}/gu, (letter) => upper(letter)),
  ),
  untitle: perCharacter((text) => text.replace(/(?<!\S)\S/gu, (letter) => lower(letter))),
  swapcase: perCharacter((text) =>
    text.replace(/\p{L}/gu, (letter) => (letter === lower(letter) ? upper(letter) : lower(letter))),
  ),
  snakecase: perCharacter(separated("_")),
  kebabcase: perCharacter(separated("-")),
  camelcase: perCharacter((text) =>
    text.replace(/([\s_-]*)([^\s_-]+|$)/g, (all, gap: string, word: string, offset: number) =>
      word === "" ? all : (offset === 0 ? gap : gap.slice(0, -1)) + capitalised(word),
    ),
  ),
}
