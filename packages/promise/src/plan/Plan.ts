import type { Plan as Core, PodExec } from "kubeplan"

/** Any plan that an engine can run, also one built with `kubeplan` or `kubeplan/kudo`. */
export type Plan = Core.Plan<unknown, PodExec>
export type Group = Core.Group<unknown, PodExec>

export { makePlan as make, parallel, serial, teardown, toMermaid } from "#core"
