export type Action =
  | "created"
  | "configured"
  | "unchanged"
  | "replaced"
  | "deleted"
  | "absent"
  | "skipped"

/** What a run did to one object. */
export interface Change {
  readonly action: Action
  readonly apiVersion: string
  readonly kind: string
  readonly namespace?: string
  readonly name: string
  /** Why it was skipped, or anything else worth knowing. */
  readonly reason?: string
}

export const isWrite = (action: Action): boolean =>
  action !== "unchanged" && action !== "absent" && action !== "skipped"
