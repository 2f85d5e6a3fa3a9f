// Breaks the engine in one way after another, and checks that a property notices each.
// Usage: pnpm mutants [PART OF A NAME]...
import { spawnSync } from "node:child_process"
import { mkdtempSync, readFileSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
import { mutate, pathOf } from "./mutate.ts"
import { type Mutation, MUTATIONS, type Property } from "./mutations.ts"

interface Report {
  readonly numPassedTests: number
  readonly testResults: ReadonlyArray<{
    readonly assertionResults: ReadonlyArray<{ readonly failureMessages: ReadonlyArray<string> }>
  }>
}

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url))

/** `failedAt` is the number of the case that falsified the property. */
function check(
  [file, property]: Property,
  variables: Readonly<Record<string, string>>,
): { readonly passed: boolean; readonly failedAt: string | undefined } {
  const folder = mkdtempSync(join(tmpdir(), "kubeplan-mutants-"))
  const output = join(folder, "report.json")
  try {
    const { status } = spawnSync(
      process.execPath,
      [
        here("../../node_modules/vitest/vitest.mjs"),
        ...["run", `test/properties/${file}.test.ts`, "--testNamePattern", property, "--bail=1"],
        ...["--config", here("vitest.config.ts"), "--reporter=json", `--outputFile=${output}`],
      ],
      {
        env: { ...process.env, ...variables, KUBEPLAN_PROPERTY_SHRINK: "false" },
        stdio: ["ignore", "ignore", "inherit"],
      },
    )
    const report = JSON.parse(readFileSync(output, "utf8")) as Report
    const failures = report.testResults
      .flatMap(({ assertionResults }) => assertionResults)
      .flatMap(({ failureMessages }) => failureMessages)
    return {
      passed: status === 0 && report.numPassedTests > 0,
      failedAt: /Property failed after (\d+) tests/.exec(failures.join("\n"))?.[1],
    }
  } finally {
    rmSync(folder, { recursive: true })
  }
}

const wanted = process.argv.slice(2)
const mutations = MUTATIONS.filter(
  ({ name }) => wanted.length === 0 || wanted.some((part) => name.includes(part)),
)
if (mutations.length === 0) throw new Error(`No mutation is named like: ${wanted.join(", ")}`)
for (const mutation of mutations) mutate(readFileSync(pathOf(mutation), "utf8"), mutation)

function verdictOf(property: Property, { name }: Mutation): string {
  const { passed, failedAt } = check(property, { KUBEPLAN_MUTATION: name })
  if (!failedAt) return passed ? "SURVIVED" : "NOT FALSIFIED"
  // A case that fails anyway would seem to catch everything.
  const control = check(property, { KUBEPLAN_PROPERTY_PATH: `${Number(failedAt) - 1}` })
  return control.passed ? `caught at case ${failedAt}` : "FAILS UNMUTATED"
}

function isCaughtBy(property: Property, mutation: Mutation): boolean {
  const verdict = verdictOf(property, mutation)
  console.log(`${verdict.padEnd(20)}${mutation.name.padEnd(68)}${property.join(": ")}`)
  return verdict.startsWith("caught")
}

const caught = mutations.filter((it) => it.caughtBy.some((one) => isCaughtBy(one, it))).length
console.log(`${caught} of ${mutations.length} caught`)
process.exitCode = caught === mutations.length ? 0 : 1
