import type { Timeout } from "kubeplan"
import { didYouMean, isRecord, millisecondsOf, OptionRules, Rule } from "#core"
import { parseLabelSelector } from "./labelSelector.ts"
import type { Logger } from "./log.ts"

export interface LeaderElectionOptions {
  /** The namespace of the Lease. Default: the connection's, which in a pod is the pod's own. */
  readonly namespace?: string | undefined
  /** Gives this group of replicas a Lease of its own, named `CONTROLLER.SHARD`. */
  readonly shard?: string | undefined
  /** It must differ between replicas. Default: the host's name and a random suffix. */
  readonly identity?: string | undefined
  /** How long a standby waits after the last renewal that it saw. Default: 15 seconds. */
  readonly leaseDuration?: Timeout | undefined
  /** How long the leader goes on while it cannot renew. Default: 10 seconds. */
  readonly renewDeadline?: Timeout | undefined
  /** The time between two renewals, or two tries of a standby. Default: 2 seconds. */
  readonly retryPeriod?: Timeout | undefined
}

/** Where controllers work. Their rights follow from it. */
export interface Reach {
  /** Default: all. */
  readonly namespaces?: ReadonlyArray<string> | undefined
  /** Lets only one replica work at a time, by a Lease that is named after the controller. */
  readonly leaderElection?: boolean | LeaderElectionOptions | undefined
}

export interface PassOptions {
  /** Default: the controller's name. */
  readonly fieldManager?: string | undefined
  readonly logger?: Logger | undefined
}

export interface StartOptions extends Reach, PassOptions {
  /** Only objects of the `for` kind that match are reconciled. */
  readonly labelSelector?: string | undefined
}

/**
 * An unknown option is refused, not just warned of: a misspelt `namespaces` would make the
 * controller work in every namespace.
 */
export function strictProblem(options: unknown, rules: Rule.AnyRules): string | undefined {
  const unknown = Object.entries(isRecord(options) ? options : {}).find(
    ([key, value]) => !Object.hasOwn(rules, key) && value !== undefined,
  )?.[0]
  return unknown === undefined
    ? Rule.checkOptions(options, rules).problem
    : `there is no option ${JSON.stringify(unknown)}${didYouMean(unknown, Object.keys(rules))}`
}

export const nested =
  (rules: Rule.AnyRules): Rule.Rule =>
  (value) => {
    const problem = strictProblem(value, rules)
    return problem && `is wrong: ${problem}`
  }

export const millisecondsOr = (timeout: Timeout | undefined, fallback: number): number =>
  millisecondsOf(timeout) ?? fallback

export interface LeaseTimes {
  readonly leaseMs: number
  readonly renewMs: number
  readonly retryMs: number
}

/** The defaults are client-go's. */
export const leaseTimes = (options: LeaderElectionOptions): LeaseTimes => ({
  leaseMs: millisecondsOr(options.leaseDuration, 15_000),
  renewMs: millisecondsOr(options.renewDeadline, 10_000),
  retryMs: millisecondsOr(options.retryPeriod, 2000),
})

export const electionOf = ({ leaderElection }: Reach): LeaderElectionOptions | undefined =>
  leaderElection === true ? {} : leaderElection || undefined

export const leaseName = (controller: string, { shard }: LeaderElectionOptions): string =>
  shard === undefined ? controller : `${controller}.${shard}`

const isNamespace = (value: unknown): boolean =>
  Rule.isText(value) && /^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/.test(value)

const ELECTION: Rule.Rules<LeaderElectionOptions> = {
  namespace: Rule.rule("the name of a namespace", isNamespace),
  shard: Rule.rule('at most 63 lower-case letters, digits and "-"', isNamespace),
  identity: Rule.rule("text that is not empty", (value) => Rule.isText(value) && value !== ""),
  leaseDuration: OptionRules.duration,
  renewDeadline: OptionRules.duration,
  retryPeriod: OptionRules.duration,
}

const election: Rule.Rule = (value) => {
  if (typeof value === "boolean") return undefined
  const problem = nested(ELECTION)(value)
  if (problem) return problem
  const { leaseMs, renewMs, retryMs } = leaseTimes(value as LeaderElectionOptions)
  return Number.isFinite(leaseMs) && leaseMs > renewMs && renewMs > retryMs
    ? undefined
    : `is wrong: leaseDuration (${leaseMs} ms) must be finite and exceed renewDeadline (${renewMs} ms), and that retryPeriod (${retryMs} ms)`
}

export const REACH: Rule.Rules<Reach> = {
  namespaces: Rule.rule(
    "a list of one or more names of namespaces",
    (value) => Array.isArray(value) && value.length > 0 && value.every(isNamespace),
  ),
  leaderElection: election,
}

export const PASS: Rule.Rules<PassOptions> = {
  fieldManager: OptionRules.RECONCILE.fieldManager,
  logger: Rule.callback,
}

export const START: Rule.Rules<StartOptions> = {
  ...REACH,
  ...PASS,
  labelSelector: Rule.rule(
    'a label selector, such as "shard=a"',
    (value) => Rule.isText(value) && parseLabelSelector(value) !== undefined,
  ),
}
