import * as Effect from "effect/Effect"
import { captureCluster } from "#fake"
import { realTransport } from "#k8s"
import { attempt } from "../../attempt.ts"
import { realClusterOptions } from "../../cluster/connect.ts"
import { openFake } from "../../cluster/openFake.ts"
import type { Command } from "../../Session.ts"
import { writeAtomically } from "./writeAtomically.ts"

export const capture: Command = Effect.fnUntraced(function* (session) {
  const { flags, progress } = session
  const file = flags.out ?? ""
  if (flags.fake) {
    const cluster = yield* attempt(() => openFake(flags, {}))
    yield* attempt(() => writeAtomically(file, JSON.stringify(cluster.snapshot())))
    return { lines: [`Saved a new fake cluster to ${file}`], fields: { file } }
  }
  const transport = yield* Effect.flatten(
    attempt(async () => realTransport(realClusterOptions(flags))),
  )
  const { snapshot, kinds, objects, omissions } = yield* session.withinTimeout(
    captureCluster(transport, { objects: flags.objects }),
  )
  yield* attempt(() => writeAtomically(file, JSON.stringify(snapshot)))
  for (const omission of omissions) progress.warn(`left out ${omission}`)
  return {
    lines: [`Saved ${kinds} kinds and ${objects} objects to ${file}`],
    fields: { file, kinds, objects, omissions },
  }
}, Effect.scoped)
