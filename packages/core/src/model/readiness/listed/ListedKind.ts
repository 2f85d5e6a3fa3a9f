type Scalar = string | boolean

/** A condition that has one of these statuses and, if given, one of these reasons. */
export interface ConditionSignal {
  readonly condition: string
  readonly status: ReadonlyArray<string>
  readonly reasons?: ReadonlyArray<string>
  /** A list in the status whose items have the conditions, such as a route's `parents`. */
  readonly within?: string
}

/** A field that has one of these values or, when `negated`, is present and has none of them. */
export interface FieldSignal {
  readonly path: ReadonlyArray<string>
  readonly values: ReadonlyArray<Scalar>
  readonly negated?: true
}

export type Signal = ConditionSignal | FieldSignal

/** How to read the status of one kind. The lists are tried in the order in which they stand here. */
export interface ListedKind {
  /** If any holds, the controller has been told to stop, and the wait ends with a warning. */
  readonly paused?: ReadonlyArray<Signal>
  /** If any holds, the object will not get ready without a change. */
  readonly failed?: ReadonlyArray<Signal>
  /** If any holds, the object is not ready yet. */
  readonly waiting?: ReadonlyArray<Signal>
  /** All must hold. A kind that has any therefore waits for its first status. */
  readonly ready: ReadonlyArray<Signal>
  /** Counters in the status that must equal `spec.replicas`. */
  readonly replicas?: ReadonlyArray<string>
  /** The CRD declares `status.observedGeneration` as a string, which the fake must respect. */
  readonly generationAsText?: true
  /** Only an object with this field in its spec is read this way. */
  readonly onlyWith?: string
}

const withStatus =
  (...status: ReadonlyArray<string>) =>
  (condition: string, ...reasons: ReadonlyArray<string>): ConditionSignal => ({
    condition,
    status,
    ...(reasons.length > 0 && { reasons }),
  })

export const isTrue = withStatus("True")
export const isFalse = withStatus("False")
/** The condition is present, and not true. The Prometheus operator also writes `Degraded`. */
export const isNotTrue = withStatus("False", "Unknown", "Degraded")

export const within = (list: string, signal: ConditionSignal): Signal => ({
  ...signal,
  within: list,
})

export const field = (
  path: string | ReadonlyArray<string>,
  ...values: ReadonlyArray<Scalar>
): FieldSignal => ({
  path: typeof path === "string" ? path.split(".") : path,
  values,
})

export const fieldOtherThan = (path: string, ...values: ReadonlyArray<Scalar>): Signal => ({
  ...field(path, ...values),
  negated: true,
})

export const phase = (...values: ReadonlyArray<string>): Signal => field("status.phase", ...values)
