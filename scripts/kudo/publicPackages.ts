// Renders, verifies, deploys and deletes every KUDO package under the given folders, and prints the
// table in docs/packages.md:
//   tsx scripts/kudo/publicPackages.ts OPERATORS_CHECKOUT CASSANDRA_CHECKOUT
import assert from "node:assert/strict"
import { readdirSync } from "node:fs"
import { basename, dirname, join } from "node:path"
import { Cause, Effect } from "effect"
import {
  loadPackage,
  type OperatorPackage,
  runPackage,
  uninstallPackage,
  verifyPackage,
} from "kubeplan/kudo"
import { findBinaries, howToGetBinaries } from "../../test/support/binaries.ts"
import { EXPORTER, monitorScenario } from "./monitorScenario.ts"
import { compareWithGo } from "./oracle.ts"
import { applyAndWait, namesOf, type Target, TARGETS } from "./targets.ts"

const folders = process.argv.slice(2)
const helm = findBinaries()?.helm
assert(folders.length > 0, "Give the folders that hold the packages.")
assert(helm, howToGetBinaries())

const paths = folders.flatMap((folder) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((file) => basename(file) === "operator.yaml")
    .map((file) => ({ path: join(folder, dirname(file)), packages: folder })),
)

/** Values for the parameters that have no default. */
const samplesFor = ({ parameters }: OperatorPackage) =>
  Object.fromEntries(
    parameters
      .filter(
        ({ required, type, default: value }) =>
          required && value === undefined && type !== "array" && type !== "map",
      )
      .map(({ name }) => [name, "example"]),
  )

const deployAndDelete = Effect.fnUntraced(function* (
  operator: OperatorPackage,
  { mapVersions }: Target,
  namespace: string,
) {
  yield* applyAndWait({ apiVersion: "v1", kind: "Namespace", metadata: { name: namespace } })
  const options = {
    instance: "demo",
    namespace,
    mapVersions,
    timeout: "3 minutes",
    onEvent: () => {},
  } as const
  const deploy = Effect.gen(function* () {
    const hasExporter = operator.parameters.some(({ name }) => name === EXPORTER)
    const parameters = { ...samplesFor(operator), ...(hasExporter && { [EXPORTER]: false }) }
    const { changes, mapped } = yield* runPackage(operator, { ...options, parameters })
    const created = changes.filter(({ action }) => action === "created").length
    if (hasExporter) yield* monitorScenario(operator, options)
    return `${created} created${mapped.length > 0 ? `, ${mapped.length} mapped` : ""}${hasExporter ? "; monitor" : ""}`
  })
  const outcome = yield* Effect.exit(deploy)
  yield* uninstallPackage({ ...options, package: operator })
  const secrets = yield* namesOf("v1", "Secret", namespace)
  assert.deepEqual(
    secrets.filter((name) => name.startsWith("kubeplan-instance")),
    [],
  )
  return yield* outcome
})

const notes: string[] = []
function noted(error: unknown): string {
  const text = folders.reduce(
    (message, folder) => message.replaceAll(folder, basename(folder)),
    String(error),
  )
  const note = text
    .replace(/\bpackage-\d+\//g, "")
    .replace(/\s+/g, " ")
    .slice(0, 400)
  return `No (${notes.includes(note) ? notes.indexOf(note) + 1 : notes.push(note)})`
}

const rows = []
for (const { path, packages } of paths) {
  const operator = await loadPackage(path)
  const { templates, differing } = await compareWithGo(helm, operator)
  const { errors } = await verifyPackage(path)
  if (differing.length > 0) process.exitCode = 1
  const rendered =
    differing.length > 0 ? `Differs: ${differing.join(", ")}` : `${templates} of ${templates}`
  const cells = [`${operator.name} ${operator.operatorVersion}`, rendered, `${errors.length}`]
  rows.push({ path, packages, cells })
}
rows.sort((left, right) => left.cells[0].localeCompare(right.cells[0]))

for (const target of TARGETS) {
  const { backend, stop } = await target.start()
  try {
    for (const [index, { path, packages, cells }] of rows.entries()) {
      const outcome = await loadPackage(path, { packages })
        .then((operator) =>
          Effect.runPromiseExit(
            Effect.provide(deployAndDelete(operator, target, `package-${index}`), backend.layer),
          ),
        )
        .then(
          (exit) => (exit._tag === "Success" ? exit.value : noted(Cause.squash(exit.cause))),
          noted,
        )
      cells.push(outcome)
      console.error(`${target.title}: ${cells[0]}: ${outcome}`)
    }
  } finally {
    await stop()
  }
}

const header = [
  "Package",
  "Templates as in Go",
  "`verify` errors",
  ...TARGETS.map(({ title }) => title),
]
const table = [header, header.map(() => "---"), ...rows.map(({ cells }) => cells)]
console.log(table.map((cells) => `| ${cells.join(" | ")} |`).join("\n"))
console.log(notes.map((note, index) => `\n${index + 1}. ${note}`).join(""))
