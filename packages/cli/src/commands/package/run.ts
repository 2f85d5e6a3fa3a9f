import * as Effect from "effect/Effect"
import { PodExec } from "kubeplan"
import { diffPackage, type PackageDiff, type PackageRun, runPackage } from "kubeplan/kudo"
import { attempt } from "../../attempt.ts"
import { onCluster } from "../../cluster/connect.ts"
import { changeLines } from "../../output/changes.ts"
import type { Command, Session } from "../../Session.ts"
import { diffOptions, dryRunReport, runOptions, withoutSet } from "../execute.ts"
import { readArguments } from "./arguments.ts"

const fieldsOf = ({ occasion, plan, mapped }: PackageRun | PackageDiff) => ({
  occasion,
  plan,
  mapped,
})

/** The fake runs no containers, so a rehearsal goes on with empty files. */
const emptyFiles = ({ progress }: Session): PodExec["Service"] => ({
  exec: ({ pod }) =>
    Effect.sync(() => {
      progress.warn(`the fake cluster runs no containers, so the files from Pod ${pod} are empty`)
      return { exitCode: 0, stdout: new Uint8Array(), stderr: new Uint8Array() }
    }),
})

export const run: Command = Effect.fnUntraced(function* (session) {
  const { flags, progress } = session
  const { operator, options: given } = yield* attempt(() => readArguments(session))
  const options = {
    ...given,
    force: flags.force,
    adopt: flags.adopt,
    recreate: flags.recreate,
    pruneData: flags["prune-data"],
  }

  if (flags["dry-run"]) {
    const preview = diffPackage(operator, { ...withoutSet(diffOptions(session)), ...options })
    const diff = yield* session.withinTimeout(onCluster(session, preview))
    for (const task of diff.uncheckedTasks)
      progress.warn(`a dry run cannot check the task "${task}"`)
    const report = dryRunReport(diff)
    return { ...report, fields: { ...report.fields, ...fieldsOf(diff) } }
  }

  const createNamespace = flags["create-namespace"]
  const work = runPackage(operator, {
    ...withoutSet(runOptions(session)),
    ...options,
    createNamespace,
  })
  const result = yield* onCluster(
    session,
    flags.fake ? Effect.provideService(work, PodExec, emptyFiles(session)) : work,
  )
  const { changes, occasion, plan } = result
  const summary =
    occasion === "none"
      ? `Instance ${options.instance} is up to date. To run a plan anyway, name it with --plan.`
      : `Instance ${options.instance}: the plan "${plan}" is complete (${occasion}).`
  const lines = [...(changes.length > 0 ? changeLines(changes) : []), summary]
  return { changes, lines, fields: fieldsOf(result) }
})
