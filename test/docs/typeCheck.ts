import { createRequire } from "node:module"
import { dirname, join } from "node:path"
import { runCommand } from "../support/command.ts"

const require = createRequire(import.meta.url)
const typescript = dirname(require.resolve("typescript/package.json"))

export const tsc = join(typescript, require("typescript/package.json").bin.tsc)

/** What the compiler objects to in a project, one message an entry. */
export async function typeCheck(project: string): Promise<string[]> {
  const args = [tsc, "-p", project, "--pretty", "false"]
  const { exitCode, stdout, stderr } = await runCommand(process.execPath, args)
  const messages = stdout.split(/\n(?! )/).filter(Boolean)
  if (exitCode !== 0 && messages.length === 0) throw new Error(`tsc failed: ${stderr}`)
  return messages
}
