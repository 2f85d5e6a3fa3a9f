import * as Context from "effect/Context"
import type { KubeObject, ObjectRef } from "kubeplan"

/** One pass, as a simulation follows it. */
export interface ObservedPass {
  readonly id: string
  /** The pass works on this version of its object. */
  saw(object: KubeObject): void
  /** One of the user's functions has thrown. The message holds no value of a Secret that it read. */
  threw(error: unknown, message: string): void
  end(): void
}

/** Is told when a pass begins. There is none in production. */
export const PassObserver = Context.Reference<
  ((object: ObjectRef, controller: string) => ObservedPass) | undefined
>("kubeplan/PassObserver", { defaultValue: () => undefined })

export const CurrentPass = Context.Reference<ObservedPass | undefined>("kubeplan/CurrentPass", {
  defaultValue: () => undefined,
})
