/** With the value `true`, the owner's plan is not run. */
export const PAUSED = "kubeplan.dev/paused"

/** Asks for a new attempt at what has failed. The controller takes it off again. */
export const RETRY = "kubeplan.dev/retry"

/**
 * Says that the `finalize` plan has ended. Its value is the owner's UID, so a copy is still
 * finalized.
 */
export const FINALIZED = "kubeplan.dev/finalized"

export const finalizerOf = (controller: string): string => `kubeplan.dev/controller.${controller}`
