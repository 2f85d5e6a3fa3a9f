import type { KubeObject, Manifest } from "kubeplan"
import { kindDefinedBy, messageOf, stringAt } from "#core"
import type { StartReplica } from "../simulation/subjects/http/StartReplica.ts"
import { type ControllerCheckOptions, controllerOptionsProblem } from "./controllerOptions.ts"
import { crdsIn, DEFAULT_HANGS_AFTER_MS, refuse } from "./setup.ts"
import { type ControllerReport, simulate } from "./simulate.ts"

export interface AnyController {
  /** The CRD of the controller's owners. They are created in the first version that it serves. */
  readonly for: Manifest
  /** It is called for every replica. */
  readonly start: StartReplica
}

/**
 * Does what `checkController` does for a controller that is written with any Node client. Each
 * replica runs in this process, on the fake's clock, and reaches the fake over HTTP on loopback.
 */
export async function checkAnyController<Spec = unknown>(
  controller: AnyController,
  options: Omit<ControllerCheckOptions<Spec>, "layer"> = {},
): Promise<ControllerReport> {
  options ??= {}
  if (typeof controller?.start !== "function" || !controller.for)
    refuse("it must be { for, start }, with a CRD and a function that starts one replica")
  const problem = controllerOptionsProblem(options)
  if (problem) refuse(problem)
  if ("layer" in options) refuse(`"layer" is only for checkController`)
  if ("bun" in process.versions || "deno" in process.versions)
    refuse("only Node tells when a controller is idle, so run this test with Node")
  if ("clock" in setTimeout)
    refuse("the test has fake timers on. Turn them off, since the check brings its own")
  const crd = crdsIn("for", [controller.for])[0] as KubeObject
  const kind = {
    apiVersion: kindDefinedBy(crd).served[0] ?? refuse("for: the CRD serves no version"),
    kind: stringAt(crd, "spec", "names", "kind") ?? "",
  }
  // The server and the timers are loaded only for those who use them.
  const { overHttp } = await import("../simulation/subjects/http/overHttp.ts").catch(
    (error: unknown) =>
      refuse(`@sinonjs/fake-timers or the fake's server cannot be loaded: ${messageOf(error)}`),
  )
  return overHttp(controller.start, options.hangsAfter ?? DEFAULT_HANGS_AFTER_MS, (start) =>
    // The controller's resync is one of its own timers, which the check waits for anyway.
    simulate({ kind, crd, resyncMs: 0, isPlan: false, hidesPasses: true, start }, options),
  )
}
