import { mkdirSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { type Arena, mustRun } from "../Arena.ts"
import { startDelayedRelay } from "../delayedRelay.ts"
import { atMost, median, type Row, seconds, timed, times, untilQuiet } from "../measure.ts"
import { mixedObjects } from "../workload.ts"

const COUNT = 1000
const KINDS = "configmaps,secrets,serviceaccounts,services,roles,deployments,widgets"

interface Entry {
  readonly kubeconfig: string
  readonly namespace: string
  readonly file: string
  readonly chart: string
  readonly isUnchanged: boolean
}

interface Sample {
  readonly ms: number
  readonly requests: number
  readonly writes: number
}

type Result = { readonly first: Sample; readonly unchanged: Sample }
type Contender = (arena: Arena, entry: Entry) => readonly [program: string, ...args: Array<string>]

const worker =
  (name: string): Contender =>
  ({ workerPath, server }, { file, isUnchanged }) => [
    process.execPath,
    workerPath(name),
    JSON.stringify({ server, file, isUnchanged }),
  ]

const CONTENDERS = {
  kubeplan: ({ cli }, { kubeconfig, file, namespace }) => [
    process.execPath,
    cli,
    "apply",
    `--kubeconfig=${kubeconfig}`,
    "-f",
    file,
    "-n",
    namespace,
    "--set=bench",
    "--no-wait",
  ],
  kubectl: ({ plane }, { kubeconfig, file }) => [
    plane.binaries.kubectl,
    "apply",
    "--server-side",
    `--kubeconfig=${kubeconfig}`,
    `--cache-dir=${join(plane.dir, "kubectl-cache")}`,
    "-f",
    file,
  ],
  helm: ({ plane }, { kubeconfig, chart, namespace }) => [
    plane.binaries.helm,
    "upgrade",
    "--install",
    "bench",
    chart,
    `--kubeconfig=${kubeconfig}`,
    "-n",
    namespace,
  ],
  "client-node": worker("clientNodeCommand"),
  "bare HTTP/2": worker("bareCommand"),
} satisfies Record<string, Contender>

type Name = keyof typeof CONTENDERS
let namespaces = 0

async function prepare({ plane }: Arena, kubeconfig: string): Promise<Omit<Entry, "isUnchanged">> {
  const namespace = `commands-${++namespaces}`
  await plane.kubectl(["create", "namespace", namespace])
  const items = mixedObjects(COUNT, namespace)
  const chart = join(plane.dir, namespace)
  mkdirSync(join(chart, "templates"), { recursive: true })
  writeFileSync(join(chart, "Chart.yaml"), "apiVersion: v2\nname: bench\nversion: 1.0.0\n")
  writeFileSync(
    join(chart, "templates", "all.yaml"),
    items.map((it) => JSON.stringify(it)).join("\n---\n"),
  )
  const file = `${chart}.json`
  writeFileSync(file, JSON.stringify({ apiVersion: "v1", kind: "List", items }))
  return { kubeconfig, namespace, file, chart }
}

async function sample(arena: Arena, name: Name, entry: Entry): Promise<Sample> {
  const [program, ...args] = CONTENDERS[name](arena, entry)
  await untilQuiet()
  arena.clearAuditLog()
  const ms = await timed(() => mustRun(program, args))
  await untilQuiet()
  const log = arena.plane.auditLog()
  return {
    ms,
    requests: log.length,
    writes: log.filter(({ verb }) => !["get", "list", "watch"].includes(verb)).length,
  }
}

/** Whole commands, taking turns. Prints each one's medians, and gives them by name. */
async function race(
  arena: Arena,
  others: ReadonlyArray<Name>,
  kubeconfig: string,
): Promise<(name: Name) => Result> {
  const names: ReadonlyArray<Name> = ["kubeplan", "kubectl", ...others]
  const results: Array<Result & { readonly name: Name }> = []
  for (let round = 0; round < arena.rounds; round++) {
    for (const name of names) {
      const entry = await prepare(arena, kubeconfig)
      const first = await sample(arena, name, { ...entry, isUnchanged: false })
      const unchanged = await sample(arena, name, { ...entry, isUnchanged: true })
      const stored = await arena.plane.kubectl([
        "get",
        KINDS,
        "-n",
        entry.namespace,
        "-l",
        "app",
        "-o",
        "name",
      ])
      if (stored.trim().split("\n").length !== COUNT)
        throw new Error(`${name} did not store all ${COUNT} objects`)
      results.push({ name, first, unchanged })
    }
  }
  const medianOf = (name: Name, run: keyof Result): Sample => {
    const of = (field: keyof Sample): number =>
      median(results.filter((it) => it.name === name).map((it) => it[run][field]))
    return { ms: of("ms"), requests: of("requests"), writes: of("writes") }
  }
  const resultOf = (name: Name): Result => ({
    first: medianOf(name, "first"),
    unchanged: medianOf(name, "unchanged"),
  })
  const cell = ({ ms, requests }: Sample): string => `${seconds(ms)}, ${requests} requests`
  console.log("\n| Command | First apply | Unchanged |\n|---|---|---|")
  for (const name of names)
    console.log(`| ${name} | ${cell(resultOf(name).first)} | ${cell(resultOf(name).unchanged)} |`)
  return resultOf
}

function againstKubectl(work: string, goal: number, ours: Sample, kubectl: Sample): Row {
  const ratio = kubectl.ms / ours.ms
  return {
    work,
    goal: `≥ ${goal}× as fast as kubectl`,
    measured: times(ratio),
    isMet: ratio >= goal,
  }
}

export async function commands(arena: Arena): Promise<Array<Row>> {
  const of = await race(arena, ["helm", "client-node", "bare HTTP/2"], arena.server.kubeconfig)
  const [ours, kubectl, bare] = [of("kubeplan"), of("kubectl"), of("bare HTTP/2")]
  const than = "the bare client"
  const { requests, writes } = ours.unchanged
  return [
    atMost(1.15, { work: "CLI, first apply", than }, [ours.first.ms, bare.first.ms]),
    atMost(2, { work: "CLI, unchanged", than }, [ours.unchanged.ms, bare.unchanged.ms]),
    againstKubectl("CLI, first apply", 1.6, ours.first, kubectl.first),
    againstKubectl("CLI, unchanged", 5, ours.unchanged, kubectl.unchanged),
    {
      work: "CLI, unchanged",
      goal: "≤ 30 requests, no write",
      measured: `${requests} requests, ${writes} writes`,
      isMet: requests <= 30 && writes === 0,
    },
  ]
}

export async function latency(arena: Arena): Promise<Array<Row>> {
  const { url, kubeconfig } = arena.server
  const relay = await startDelayedRelay(Number(new URL(url).port), 20)
  const distant = `${kubeconfig}.distant`
  writeFileSync(
    distant,
    readFileSync(kubeconfig, "utf8").replace(url, `https://127.0.0.1:${relay.port}`),
  )
  const of = await race(arena, [], distant).finally(() => relay.stop())
  const [ours, kubectl] = [of("kubeplan"), of("kubectl")]
  return [
    againstKubectl("CLI, first apply, +20 ms", 5, ours.first, kubectl.first),
    againstKubectl("CLI, unchanged, +20 ms", 20, ours.unchanged, kubectl.unchanged),
  ]
}
