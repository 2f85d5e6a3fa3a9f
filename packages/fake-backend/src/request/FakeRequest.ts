/**
 * `discovery` is anything that lists groups or kinds, `health` is `/readyz` and its like, and
 * `other` is the rest, such as `/version` and `/openapi`.
 */
export const VERBS = [
  "get",
  "list",
  "watch",
  "create",
  "update",
  "apply",
  "patch",
  "delete",
  "deletecollection",
  "exec",
  "discovery",
  "health",
  "other",
] as const

export type Verb = (typeof VERBS)[number]

/** What a request is about. It never holds a body, so no Secret value either. */
export interface FakeRequest {
  /** Who sent it: the name of the client, or else the user, or else the program in `User-Agent`. */
  readonly actor: string
  readonly verb: Verb
  readonly path: string
  /** `""` is the core group. */
  readonly group?: string
  /** The plural. */
  readonly resource?: string
  /** Left out when the resource is not served. */
  readonly kind?: string
  readonly subresource?: string
  readonly namespace?: string
  readonly name?: string
  readonly dryRun?: true
}

/** What a request did to one stored object. It names fields, and never holds their values. */
export interface LoggedChange {
  readonly type: "created" | "changed" | "deleted"
  readonly kind: string
  readonly namespace?: string
  readonly name: string
  readonly resourceVersion: string
  /** The paths that changed, such as `spec.replicas`. Versions and `managedFields` are left out. */
  readonly fields: ReadonlyArray<string>
}

export interface LoggedRequest extends FakeRequest {
  /** Counts from 1, and is not reset when the log is cleared. */
  readonly sequence: number
  /** Milliseconds since the epoch, on the fake's clock. */
  readonly time: number
  /** This is 0 until the answer comes, and stays 0 if the answer was lost. */
  readonly status: number
  /** Whether it changed a stored object. */
  readonly changed: boolean
  /** What it changed, without what the fake's controllers then did about it. */
  readonly changes: ReadonlyArray<LoggedChange>
  /** The fault that it met, if any. */
  readonly fault?: string
}

type OneOrMore<A> = A | ReadonlyArray<A>

/** A request matches when it agrees with every field given. */
export interface RequestMatch {
  readonly actor?: OneOrMore<string> | undefined
  /** `write` stands for all verbs that can change an object, and leaves out dry runs and reviews. */
  readonly verb?: OneOrMore<Verb | "write"> | undefined
  readonly group?: OneOrMore<string> | undefined
  readonly kind?: OneOrMore<string> | undefined
  readonly resource?: OneOrMore<string> | undefined
  readonly subresource?: OneOrMore<string> | undefined
  readonly namespace?: OneOrMore<string> | undefined
  readonly name?: OneOrMore<string> | undefined
  readonly when?: ((request: FakeRequest) => boolean) | undefined
}
