import { execFile } from "node:child_process"
import { cpSync, existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs"
import { delimiter, dirname, join } from "node:path"
import { promisify } from "node:util"
import { manifest, root } from "./repository.ts"

const LIMIT_MS = 840_000

/** A user's environment, in which the only cluster is that of the folder's own kubeconfig. */
export const environmentIn = (cwd: string, firstOnPath = dirname(process.execPath)) => ({
  ...process.env,
  PATH: firstOnPath + delimiter + process.env.PATH,
  KUBECONFIG: join(cwd, "kubeconfig"),
  KUBECACHEDIR: join(cwd, ".kube-cache"),
  KUBERNETES_SERVICE_HOST: undefined,
  // The test runner's own would let a consumer find the repository's packages.
  NODE_PATH: undefined,
  npm_config_audit: "false",
  npm_config_fund: "false",
  npm_config_prefer_offline: "true",
  // This undoes what a package manager may pass down from the repository's .npmrc.
  npm_config_legacy_peer_deps: "false",
})

/** Gives standard output. It rejects on a non-zero exit, and when the program does not end. */
export async function runIn(
  cwd: string,
  [program, ...args]: string[],
  firstOnPath?: string,
): Promise<string> {
  const env = environmentIn(cwd, firstOnPath)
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
  readonly #firstOnPath: string | undefined

  constructor(dir: string, firstOnPath?: string) {
    this.dir = dir
    this.#firstOnPath = firstOnPath
  }

  /** Starts the project as a copy of a folder beside this file. */
  create(template: string, type: "module" | "commonjs"): this {
    cpSync(join(import.meta.dirname, template), this.dir, { recursive: true })
    this.write("package.json", JSON.stringify({ private: true, type }))
    return this
  }

  write(file: string, text: string): void {
    writeFileSync(join(this.dir, file), text)
  }

  versionOf(name: string): string {
    const file = join(this.dir, "node_modules", name, "package.json")
    return JSON.parse(readFileSync(file, "utf8")).version
  }

  async install(...packages: string[]): Promise<void> {
    await this.run("npm", "install", "--allow-git=all", ...packages)
  }

  run(...command: string[]): Promise<string> {
    return runIn(this.dir, command, this.#firstOnPath)
  }
}
