import { readFile, stat } from "node:fs/promises"
import * as Effect from "effect/Effect"
import { serveFake } from "kubeplan/fake/http"
import { arrayAt, stringAt } from "#core"
import { fileText } from "#fileText"
import { parseYaml } from "#manifests"
import { attempt } from "../../attempt.ts"
import { openFake } from "../../cluster/openFake.ts"
import type { Command } from "../../Session.ts"
import { UsageError } from "../../usage/UsageError.ts"
import { writeAtomically } from "./writeAtomically.ts"

function clusterNames(kubeconfig: string): ReadonlyArray<string | undefined> {
  try {
    return arrayAt(parseYaml(kubeconfig), "clusters").map((entry) => stringAt(entry, "name"))
  } catch {
    return []
  }
}

/** Replacing someone's real kubeconfig would lose their credentials. */
async function writeKubeconfig(file: string, kubeconfig: string): Promise<void> {
  const existing = await stat(file).catch(() => undefined)
  const ours = clusterNames(kubeconfig)
  const theirs = existing?.isFile()
    ? clusterNames(fileText(await readFile(file), { fatal: false }))
    : []
  if (theirs.some((name) => !ours.includes(name))) {
    throw new UsageError({ message: `${file} is another cluster's kubeconfig; name a new file` })
  }
  await writeAtomically(file, kubeconfig)
}

export const serve: Command = Effect.fnUntraced(function* (session) {
  const { flags, terminal } = session
  const file = flags["write-kubeconfig"] ?? ""
  const { pods, workloads = pods ? "ready" : "manual" } = flags
  const cluster = yield* attempt(() =>
    openFake(flags, { workloads, pods, time: "real", logSize: 0 }),
  )
  const { url, kubeconfig } = yield* Effect.acquireRelease(
    attempt(() => serveFake(cluster, { callWebhooks: flags["call-webhooks"] })),
    (server) => Effect.promise(() => server.close()),
  )
  yield* attempt(() => writeKubeconfig(file, kubeconfig))
  session.report({
    lines: [`Serving a fake cluster at ${url}`, `Try: kubectl --kubeconfig ${file} get namespaces`],
    fields: { url, kubeconfig: file },
  })
  if (terminal.isLive) terminal.note("Ctrl-C stops it.")
  yield* flags.timeout === undefined ? Effect.never : Effect.sleep(session.timeoutMs)
  return {}
}, Effect.scoped)
