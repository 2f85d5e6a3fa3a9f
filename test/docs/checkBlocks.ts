import { execFile } from "node:child_process"
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs"
import { tmpdir } from "node:os"
import { basename, dirname, join } from "node:path"
import type { Block } from "./blocks.ts"
import { typeCheck } from "./typeCheck.ts"

export const root = join(import.meta.dirname, "../..")

const RUN_LIMIT_MS = 200_000

export interface Verdicts {
  /** In the order of the blocks. */
  readonly byBlock: string[][]
  /** What belongs to no one block. */
  readonly general: string[]
}

const fileOf = ({ page, line }: Block) => `${page}.${line}.test.ts`

/** A folder that stands for the repository, with each block where its page is, on the same lines. */
function writeProject(blocks: Block[]): string {
  const dir = mkdtempSync(join(tmpdir(), "kubeplan-docs-"))
  for (const name of ["node_modules", "examples"]) symlinkSync(join(root, name), join(dir, name))
  const tsconfig = {
    extends: join(root, "tsconfig.base.json"),
    compilerOptions: { noEmit: true, moduleDetection: "force" },
    files: blocks.map(fileOf),
  }
  writeFileSync(join(dir, "tsconfig.json"), JSON.stringify(tsconfig))
  writeFileSync(join(dir, "package.json"), '{ "type": "module" }')
  writeFileSync(join(dir, "kubeconfig"), "")
  writeFileSync(
    join(dir, "vitest.config.ts"),
    `import base from ${JSON.stringify(join(root, "vitest.config.ts"))}
     export default { resolve: base.resolve, test: { testTimeout: ${RUN_LIMIT_MS} } }`,
  )
  for (const block of blocks) {
    const file = join(dir, fileOf(block))
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(file, "\n".repeat(block.line) + block.code)
    if (block.name) writeFileSync(join(dirname(file), block.name), block.code, { flag: "wx" })
  }
  return dir
}

/** No block can reach a real cluster from here. */
function runNode(dir: string, args: string[]): Promise<string[]> {
  const env = {
    ...process.env,
    KUBECONFIG: join(dir, "kubeconfig"),
    KUBERNETES_SERVICE_HOST: undefined,
    TSX_TSCONFIG_PATH: join(root, "tsconfig.base.json"),
  }
  const options = { cwd: root, env, timeout: RUN_LIMIT_MS, maxBuffer: Infinity }
  return new Promise((resolve) => {
    execFile(process.execPath, args, options, (error, stdout, stderr) => {
      const how = error?.killed ? "did not end by itself" : `exited with ${error?.code}`
      resolve(error ? [`the process ${how}:\n${stdout.slice(-3000)}${stderr.slice(-3000)}`] : [])
    })
  })
}

/** A block that registers tests needs a process of its own, whose exit code is the verdict. */
function testCommand(dir: string, block: Block): string[] | undefined {
  if (block.code.includes('"node:test"')) return ["--import=tsx", join(dir, fileOf(block))]
  if (!block.code.includes('"vitest"')) return undefined
  return [join(root, "node_modules/vitest/vitest.mjs"), "run", "--root", dir, fileOf(block)]
}

/** Compiles the blocks in one go, and runs them one after another in one process. */
export async function checkBlocks(blocks: Block[]): Promise<Verdicts> {
  const dir = writeProject(blocks)
  try {
    const byBlock = blocks.map((): string[] => [])
    const general: string[] = []
    for (const message of await typeCheck(dir)) {
      const index = blocks.findIndex((block) => message.includes(`/${basename(fileOf(block))}(`))
      ;(byBlock[index] ?? general).push(message)
    }

    const plain = blocks.filter((block) => block.runs && !testCommand(dir, block))
    const files = plain.map((block) => join(dir, fileOf(block)))
    const importEach = join(import.meta.dirname, "importEach.ts")
    general.push(...(await runNode(dir, ["--import=tsx", importEach, ...files])))

    for (const [index, block] of blocks.entries()) {
      if (!block.runs) continue
      const command = testCommand(dir, block)
      const result = join(dir, `${fileOf(block)}.result`)
      const problems = command
        ? await runNode(dir, command)
        : [existsSync(result) ? readFileSync(result, "utf8") : "an earlier block ended the process"]
      byBlock[index].push(...problems.filter(Boolean))
    }
    return { byBlock, general }
  } finally {
    rmSync(dir, { recursive: true, force: true })
  }
}
