import { INSTALL_RULES, isRecord, OptionRules, RBAC_RULES, Rule, VERIFY_RULES } from "#core"
import type { Abortable } from "../bridge/Calls.ts"
import type { Engine } from "./Engine.ts"

const isSignal = (value: unknown): value is AbortSignal =>
  isRecord(value) && typeof value["throwIfAborted"] === "function"

export const ABORTABLE: Rule.Rules<Abortable> = {
  signal: Rule.orNull(Rule.rule("an AbortSignal", isSignal)),
}

/** The call's signal. A wrong one is left out here, so that the check of the options reports it. */
export const abortableBy = (options: Abortable | undefined): Abortable =>
  isSignal(options?.signal) ? { signal: options.signal } : {}

type OptionsOf<Method extends keyof Engine, Index extends number> = Rule.Rules<
  NonNullable<Parameters<Extract<Engine[Method], (...args: never) => unknown>>[Index]>
>

/** The rules for the options of each method: those of the core, and that for `signal`. */
export const CALLS: {
  readonly reconcile: OptionsOf<"reconcile", 1>
  readonly run: OptionsOf<"run", 1>
  readonly diff: OptionsOf<"diff", 1>
  readonly teardown: OptionsOf<"teardown", 0>
  readonly inspect: OptionsOf<"inspect", 0>
  readonly rbac: OptionsOf<"rbac", 1>
  readonly install: OptionsOf<"install", 2>
  readonly verify: OptionsOf<"verify", 1>
} = {
  reconcile: { ...OptionRules.RECONCILE, ...ABORTABLE },
  run: { ...OptionRules.RUN, ...ABORTABLE },
  diff: { ...OptionRules.READ_ONLY, ...ABORTABLE },
  teardown: { ...OptionRules.RUN, ...OptionRules.TEARDOWN, ...ABORTABLE },
  inspect: { ...OptionRules.READ_ONLY, ...ABORTABLE },
  rbac: { ...RBAC_RULES, ...ABORTABLE },
  install: { ...INSTALL_RULES, ...ABORTABLE },
  verify: { ...VERIFY_RULES, ...ABORTABLE },
}
