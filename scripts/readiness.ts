// Compares the readiness rules with the labels in Argo CD's `resource_customizations` folder.
import { existsSync, readdirSync, readFileSync } from "node:fs"
import { basename, dirname, join } from "node:path"
import { parseArgs } from "node:util"
import { CORE_SCHEMA, loadAll } from "js-yaml"
import { arrayAt, isRecord, recordAt, stringAt } from "../packages/core/src/model/object/json.ts"
import type { KubeObject } from "../packages/core/src/model/object/KubeObject.ts"
import { groupOf } from "../packages/core/src/model/object/ref.ts"
import { judge } from "../packages/core/src/model/readiness/judge.ts"

/** Whole API groups, so that a kind which the table leaves out still counts against its project. */
const LISTED_PROJECTS =
  /(^|\.)(cert-manager\.io|gateway\.networking\.k8s\.io|monitoring\.coreos\.com|k8s\.elastic\.co|strimzi\.io|crossplane\.io|upbound\.io|external-secrets\.io|bitnami\.com|snapshot\.storage\.k8s\.io|operators\.coreos\.com|rabbitmq\.com|keda\.sh|cluster\.x-k8s\.io|cnpg\.io|rook\.io|openshift\.io)$|^argoproj\.io$/

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { misses: { type: "boolean", default: false } },
})
const [folder] = positionals
if (folder === undefined || !existsSync(folder)) {
  console.error("Usage: pnpm readiness [--misses] ARGO_CD_CHECKOUT/resource_customizations")
  process.exit(2)
}

/** `json` lets a repeated key through, as some fixtures need. */
const read = (file: string): unknown =>
  loadAll(readFileSync(file, "utf8"), null, {
    filename: file,
    json: true,
    schema: CORE_SCHEMA,
  }).find(isRecord)

/** A server stores a condition's status as text only, so an unquoted `True` stands for "True". */
function asStored(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(asStored)
  if (!isRecord(value)) return value
  const copy = Object.fromEntries(Object.entries(value).map(([key, it]) => [key, asStored(it)]))
  const isCondition = "type" in copy && typeof copy["status"] === "boolean"
  return isCondition ? { ...copy, status: copy["status"] ? "True" : "False" } : copy
}

const isCounted = (test: unknown): boolean =>
  ["Healthy", "Progressing", "Degraded"].includes(stringAt(test, "healthStatus", "status") ?? "")

const cases = readdirSync(folder, { recursive: true, encoding: "utf8" })
  .filter((file) => basename(file) === "health_test.yaml")
  .toSorted()
  .flatMap((index) =>
    arrayAt(read(join(folder, index)), "tests")
      .filter(isCounted)
      .map((test) => {
        const file = join(dirname(index), stringAt(test, "inputPath") ?? "")
        const fields = recordAt(asStored(read(join(folder, file))))
        const metadata = recordAt(fields, "metadata")
        const object = { apiVersion: "", ...fields, metadata } as KubeObject
        return {
          file,
          label: stringAt(test, "healthStatus", "status"),
          listed: LISTED_PROJECTS.test(groupOf(object.apiVersion)),
          hasStatus: Object.keys(recordAt(object, "status")).length > 0,
          verdict: judge(object, [], []),
        }
      }),
  )
if (cases.length === 0) {
  console.error(`${folder} holds no health_test.yaml`)
  process.exit(2)
}

type Case = (typeof cases)[number]
const isReady = ({ verdict }: Case): boolean => verdict.state === "Ready"
const unhealthy = cases.filter(({ label }) => label === "Progressing" || label === "Degraded")
const others = unhealthy.filter(({ listed }) => !listed)
const healthy = cases.filter(({ label }) => label === "Healthy")

function report(title: string, among: ReadonlyArray<Case>, isMiss: (it: Case) => boolean): void {
  const misses = among.filter(isMiss)
  const share = ((100 * misses.length) / Math.max(among.length, 1)).toFixed(1)
  const warned = misses.filter(({ verdict }) => "note" in verdict).length
  console.log(`${title}: ${misses.length} of ${among.length} (${share}%), ${warned} with a warning`)
  if (!values.misses) return
  for (const { file, verdict } of misses) console.log(`  ${file} ${JSON.stringify(verdict)}`)
}

report(
  "Falsely ready, listed projects",
  unhealthy.filter(({ listed }) => listed),
  isReady,
)
report(
  "Falsely ready, others with a status",
  others.filter((it) => it.hasStatus),
  isReady,
)
report(
  "Falsely ready, others without one",
  others.filter((it) => !it.hasStatus),
  isReady,
)
report("Healthy but not ready", healthy, (it) => !isReady(it))
report(
  "Healthy or progressing but failed",
  [...healthy, ...cases.filter(({ label }) => label === "Progressing")],
  ({ verdict }) => verdict.state === "Failed",
)
