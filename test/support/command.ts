import { spawn } from "node:child_process"

export interface CommandResult {
  readonly exitCode: number
  readonly stdout: string
  readonly stderr: string
}

export interface CommandOptions {
  /** Standard input. Anything but a string is sent as JSON. */
  readonly input?: unknown
  readonly env?: NodeJS.ProcessEnv
}

/** Runs a program to its end. A non-zero exit is a result, not an error. */
export function runCommand(
  program: string,
  args: ReadonlyArray<string>,
  { input = "", env }: CommandOptions = {},
): Promise<CommandResult> {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { env: { ...process.env, ...env } })
    let stdout = ""
    let stderr = ""
    child.stdout.setEncoding("utf8").on("data", (text: string) => (stdout += text))
    child.stderr.setEncoding("utf8").on("data", (text: string) => (stderr += text))
    child.on("error", reject)
    child.on("close", (code) => resolve({ exitCode: code ?? -1, stdout, stderr }))
    // The program may exit without reading its input.
    child.stdin.on("error", () => {})
    child.stdin.end(typeof input === "string" ? input : JSON.stringify(input))
  })
}
