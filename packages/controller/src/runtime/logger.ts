import * as Effect from "effect/Effect"
import { describeRef, observer, printable } from "#core"
import type { LogEntry, Logger } from "../model/log.ts"

const LEVELS = { debug: "Debug", info: "Info", warn: "Warn", error: "Error" } as const

/** One line. What a tenant has put into a message cannot pass for another. */
export const formatEntry = ({ controller, object, message }: LogEntry): string =>
  printable([controller, object && describeRef(object), message].filter(Boolean).join(": "))

/** The user's logger, made harmless, or else Effect's. */
export const loggerOr = (given: Logger | undefined): Effect.Effect<Logger> =>
  Effect.map(Effect.context<never>(), (context) => {
    const ofEffect: Logger = (entry) =>
      void Effect.runForkWith(context)(Effect.logWithLevel(LEVELS[entry.level])(formatEntry(entry)))
    return given
      ? observer("the logger", given, (message) => ofEffect({ level: "warn", message }))
      : ofEffect
  })
