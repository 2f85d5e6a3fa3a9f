import * as Effect from "effect/Effect"
import type { Cluster } from "kubeplan"
import { type UninstallOptions, uninstallPackage } from "kubeplan/kudo"
import { attempt } from "../../attempt.ts"
import { onCluster } from "../../cluster/connect.ts"
import type { Report } from "../../output/Report.ts"
import type { Command, Session } from "../../Session.ts"
import { runOptions, runReport, withoutSet } from "../execute.ts"
import { readArguments } from "./arguments.ts"

export function deleteInstance(
  session: Session,
  more: Pick<UninstallOptions, "package" | "mapVersions"> = {},
): Effect.Effect<Report, unknown, Cluster> {
  const { set: instance = "", "prune-data": pruneData } = session.flags
  const uninstall = uninstallPackage({
    ...withoutSet(runOptions(session)),
    ...more,
    instance,
    pruneData,
  })
  return Effect.map(uninstall, runReport)
}

export const deletePackage: Command = Effect.fnUntraced(function* (session) {
  const { operator, options } = yield* attempt(() => readArguments(session))
  const more = { package: operator, mapVersions: options.mapVersions }
  return yield* onCluster(session, deleteInstance(session, more))
})
