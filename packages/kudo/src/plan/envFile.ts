import { isUtf8 } from "node:buffer"
import { utf8Text } from "#core"

/** The variables of a `KEY=VALUE` file, or what is wrong with it. Its content is never quoted. */
export function parseEnvFile(bytes: Uint8Array): ReadonlyMap<string, string> | string {
  if (!isUtf8(bytes)) return "it is not UTF-8"
  const variables = new Map<string, string>()
  for (const [index, written] of utf8Text(bytes).split(/\r?\n/).entries()) {
    const line = written.trimStart()
    if (line === "" || line.startsWith("#")) continue
    const name = /^[-._a-zA-Z][-.\w]*(?==)/.exec(line)?.[0]
    if (name === undefined) return `line ${index + 1} is not NAME=VALUE with a valid name`
    variables.set(name, line.slice(name.length + 1))
  }
  return variables
}
