/** What a check found out. Errors stop an install; warnings are only reported. */
export interface Findings {
  readonly errors: ReadonlyArray<string>
  readonly warnings: ReadonlyArray<string>
}

export const none: Findings = { errors: [], warnings: [] }

export const error = (message: string): Findings => ({ errors: [message], warnings: [] })

export const warning = (message: string): Findings => ({ errors: [], warnings: [message] })

export const merge = (all: ReadonlyArray<Findings>): Findings => ({
  errors: all.flatMap(({ errors }) => errors),
  warnings: all.flatMap(({ warnings }) => warnings),
})

export type CheckTime = "beforeInstall" | "beforeUpgrade" | "after"

export interface StepFindings extends Findings {
  readonly step: string
  readonly when: CheckTime
}

/** The findings of all steps. Each of `errors` and `warnings` starts with its step's name. */
export interface CheckReport extends Findings {
  /** Every step, in order, also those with nothing to report. */
  readonly steps: ReadonlyArray<StepFindings>
}
