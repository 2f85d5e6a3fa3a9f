import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process"
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
} from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { bundleCli, fingerprint } from "../../../scripts/build/bundleCli.js"
import type { CommandOptions, CommandResult } from "../../support/command.ts"

const bundles = join(tmpdir(), `kubeplan-cli-${process.getuid?.() ?? "tests"}`)
const KEEP_MS = 60 * 60 * 1000

async function build(): Promise<string> {
  const dir = join(bundles, fingerprint())
  if (existsSync(dir)) return join(dir, "main.js")
  mkdirSync(bundles, { recursive: true })
  for (const old of readdirSync(bundles).map((name) => join(bundles, name))) {
    const modified = statSync(old, { throwIfNoEntry: false })?.mtimeMs ?? 0
    if (Date.now() - modified > KEEP_MS) rmSync(old, { recursive: true, force: true })
  }
  // Workers may build at once. A rename is atomic, so none sees half a bundle.
  const draft = mkdtempSync(join(bundles, "draft-"))
  try {
    await bundleCli(draft)
    renameSync(draft, dir)
  } catch (error) {
    rmSync(draft, { recursive: true, force: true })
    if (!existsSync(dir)) throw error
  }
  return join(dir, "main.js")
}

let built: Promise<string> | undefined

/** The path of the CLI, bundled from the present sources. Run it with `node`. */
export const cliBundle = (): Promise<string> => (built ??= build())

/** Leaves the CLI no way to find a cluster that the test did not name. */
const isolatedEnv: NodeJS.ProcessEnv = {
  ...process.env,
  HOME: join(bundles, "no-home"),
  KUBECONFIG: undefined,
  KUBERNETES_SERVICE_HOST: undefined,
  KUBERNETES_SERVICE_PORT: undefined,
  FORCE_COLOR: undefined,
  NO_COLOR: undefined,
}

export interface RunningCli {
  readonly process: ChildProcessWithoutNullStreams
  /** What it has written so far. */
  readonly output: { stdout: string; stderr: string }
  /** `exitCode` is -1 when a signal killed it. */
  readonly result: Promise<CommandResult>
}

/** Starts the CLI. An `input` of `null` leaves its standard input open. */
export async function startKubeplan(
  args: ReadonlyArray<string>,
  { input = "", env }: CommandOptions = {},
): Promise<RunningCli> {
  const child = spawn(process.execPath, [await cliBundle(), ...args], {
    env: { ...isolatedEnv, ...env },
  })
  const output = { stdout: "", stderr: "" }
  child.stdout.setEncoding("utf8").on("data", (text: string) => (output.stdout += text))
  child.stderr.setEncoding("utf8").on("data", (text: string) => (output.stderr += text))
  // It may exit without reading its input.
  child.stdin.on("error", () => {})
  if (input !== null) child.stdin.end(typeof input === "string" ? input : JSON.stringify(input))
  const result = new Promise<CommandResult>((resolve, reject) => {
    child.on("error", reject).on("close", (code) => resolve({ exitCode: code ?? -1, ...output }))
  })
  return { process: child, output, result }
}

/** Runs the CLI to its end. */
export const kubeplan = async (
  args: ReadonlyArray<string>,
  options?: CommandOptions,
): Promise<CommandResult> => (await startKubeplan(args, options)).result

/** Runs the CLI with `-o json`, and adds the fields of its report to the result. */
export async function kubeplanJson(args: ReadonlyArray<string>, options?: CommandOptions) {
  const result = await kubeplan([...args, "-o", "json"], options)
  if (result.stdout === "")
    throw new Error(`No report, and exit ${result.exitCode}: ${result.stderr}`)
  return { ...JSON.parse(result.stdout), ...result }
}

/** Objects as the input of `-f -`. */
export const listOf = (items: ReadonlyArray<object>) => ({ apiVersion: "v1", kind: "List", items })
