import * as Effect from "effect/Effect"
import type { Command } from "../../Session.ts"
import { UsageError } from "../../usage/UsageError.ts"

const unavailable: Command = () =>
  Effect.fail(new UsageError({ message: "packages are not supported yet" }))

export const run = unavailable
export const verify = unavailable
export const renderPackage = unavailable
export const deletePackage = unavailable
