import { isUtf8 } from "node:buffer"
import { randomUUID } from "node:crypto"
import * as fs from "node:fs"
import { isAbsolute } from "node:path"
import type { Entry } from "../../config/Entry.ts"
import { readKubeconfig } from "../../config/kubeconfigFiles.ts"
import type { Tokens } from "./issuer.ts"

export const configOf = (user: Entry | undefined): Entry | undefined =>
  user?.child("auth-provider")?.child("config")

/**
 * The provider's `config` as the file has it now. kubectl or a new login may have changed the
 * tokens.
 */
export function storedConfig(user: Entry): Entry | undefined {
  // A host's KubeConfig has no file, and its own object is always current.
  if (!isAbsolute(user.file)) return configOf(user)
  try {
    const users = readKubeconfig([user.file], { mustExist: true }).entries.user.values()
    return configOf([...users].find(({ label }) => label === user.label))
  } catch {
    // Another program may be writing the file.
    return undefined
  }
}

function withTokens(text: string, before: Entry, tokens: Tokens): string {
  return text.replace(
    /(\b(id-token|refresh-token)["']?\s*:\s*)(["']?)([^\s"',}]+)\3/g,
    (whole, prefix: string, key: keyof Tokens, _quote, value: string) =>
      value === before.text(key) ? prefix + JSON.stringify(tokens[key]) : whole,
  )
}

/**
 * An issuer that replaces the refresh token has made the stored one useless, to kubectl too. So
 * the two values are replaced in the file, and all else in it stays as it was written.
 */
export function storeTokens(user: Entry, before: Entry, tokens: Tokens): void {
  if (!isAbsolute(user.file)) return void Object.assign(configOf(user)?.fields ?? {}, tokens)
  if (tokens["refresh-token"] === before.text("refresh-token")) return
  let temporary: string | undefined
  try {
    const file = fs.realpathSync(user.file)
    fs.accessSync(file, fs.constants.W_OK)
    const bytes = fs.readFileSync(file)
    if (!isUtf8(bytes)) return
    const { mode, uid, gid } = fs.statSync(file)
    temporary = `${file}.${randomUUID()}`
    fs.writeFileSync(temporary, withTokens(bytes.toString(), before, tokens), { mode: 0o600 })
    fs.chownSync(temporary, uid, gid)
    fs.chmodSync(temporary, mode)
    fs.renameSync(temporary, file)
  } catch {
    // The file is read-only, as a mounted Secret is. This process goes on with the tokens it holds.
    if (temporary) fs.rmSync(temporary, { force: true })
  }
}
