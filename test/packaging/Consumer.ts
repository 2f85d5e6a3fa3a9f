import { execFile } from "node:child_process"
import { cpSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs"
import { delimiter, dirname, join } from "node:path"
import { promisify } from "node:util"
import { manifest, root } from "./repository.ts"

const LIMIT_MS = 840_000

/** Gives standard output. It rejects on a non-zero exit, and when the program does not end. */
export async function runIn(
  cwd: string,
  [program, ...args]: string[],
  nodeFolder = dirname(process.execPath),
): Promise<string> {
  const env = {
    ...process.env,
    PATH: nodeFolder + delimiter + process.env.PATH,
    KUBECONFIG: join(cwd, "kubeconfig"),
    KUBERNETES_SERVICE_HOST: undefined,
    // The test runner's own would let a consumer find the repository's packages.
    NODE_PATH: undefined,
  }
  try {
    return (await promisify(execFile)(program, args, { cwd, env, timeout: LIMIT_MS })).stdout
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`, { cause: error })
  }
}

/** Packs a copy of the work tree, since packing builds. */
export async function pack(scratch: string): Promise<string> {
  const copy = join(scratch, "checkout")
  const listed = await runIn(root, [
    "git",
    "ls-files",
    "-z",
    "--cached",
    "--others",
    "--exclude-standard",
  ])
  for (const file of listed.split("\0")) {
    if (file && existsSync(join(root, file))) cpSync(join(root, file), join(copy, file))
  }
  symlinkSync(join(root, "node_modules"), join(copy, "node_modules"))
  await runIn(copy, ["npm", "pack", "--pack-destination", scratch])
  return join(scratch, `kubeplan-${manifest.version}.tgz`)
}

/** A user's project, outside the repository. */
export class Consumer {
  readonly dir: string
  readonly #nodeFolder: string | undefined

  constructor(dir: string, nodeFolder?: string) {
    this.dir = dir
    this.#nodeFolder = nodeFolder
  }

  async install(...packages: string[]): Promise<void> {
    mkdirSync(this.dir)
    cpSync(join(import.meta.dirname, "consumer"), this.dir, { recursive: true })
    writeFileSync(join(this.dir, "package.json"), '{ "private": true, "type": "module" }')
    const quick = ["--no-audit", "--no-fund", "--prefer-offline"]
    // The first undoes what a package manager may pass down from the repository's .npmrc.
    const usual = ["--legacy-peer-deps=false", "--allow-git=all"]
    await this.run("npm", "install", ...quick, ...usual, ...packages)
  }

  run(...command: string[]): Promise<string> {
    return runIn(this.dir, command, this.#nodeFolder)
  }
}
