import * as Effect from "effect/Effect"
import { attempt } from "../attempt.ts"
import type { Command, Session } from "../Session.ts"
import { apply, diff } from "./apply.ts"
import { deleteObjects, deleteSet } from "./delete.ts"
import { render } from "./render.ts"
import { status } from "./status.ts"

/** A command in a chunk of its own, which the others need not load. */
const lazy =
  (load: () => Promise<Command>): Command =>
  (session) =>
    Effect.flatMap(attempt(load), (command) => command(session))

const packageCommand = (name: "run" | "verify" | "renderPackage" | "deletePackage"): Command =>
  lazy(async () => (await import("./package/index.ts"))[name])

export function commandFor({ command, flags, packagePath }: Session): Command {
  switch (command) {
    case "apply":
      return apply
    case "diff":
      return diff
    case "delete":
      if (packagePath !== undefined) return packageCommand("deletePackage")
      return flags.filename ? deleteObjects : deleteSet
    case "status":
      return status
    case "render":
      return packagePath === undefined ? render : packageCommand("renderPackage")
    case "run":
    case "verify":
      return packageCommand(command)
    case "fake serve":
      return lazy(async () => (await import("./fake/serve.ts")).serve)
    case "fake capture":
      return lazy(async () => (await import("./fake/capture.ts")).capture)
  }
}
