import { fileText } from "#fileText"

/** The variables of a `KEY=VALUE` file, or what is wrong with it. Its content is never quoted. */
export function parseEnvFile(bytes: Uint8Array): ReadonlyMap<string, string> | string {
  let text: string
  try {
    text = fileText(bytes)
  } catch {
    return "it is not UTF-8"
  }
  const variables = new Map<string, string>()
  // A lone CR is part of a value, unless the file has no other line ends.
  const lines = text.split(text.includes("\n") ? /\r?\n/ : "\r")
  for (const [index, written] of lines.entries()) {
    const line = written.trimStart()
    if (line === "" || line.startsWith("#")) continue
    const name = /^[-._a-zA-Z][-.\w]*(?==)/.exec(line)?.[0]
    if (name === undefined) return `line ${index + 1} is not NAME=VALUE with a valid name`
    variables.set(name, line.slice(name.length + 1))
  }
  return variables
}
