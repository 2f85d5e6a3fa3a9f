// An eviction deletes a Pod, if the status of its PodDisruptionBudget allows that.
import { type ApiResponse, cloneJson } from "#core"
import { ApiError, badRequest, forbidden, notFound } from "../rest/ApiError.ts"
import { recordUpdate } from "../rest/bodies.ts"
import type { Call } from "../rest/Call.ts"
import { isDryRun } from "../rest/options.ts"
import {
  checkPreconditions,
  deleteObject,
  type DeleteOptions,
  deleteOptionsOf,
} from "../rest/remove.ts"
import { commit, readLive } from "../rest/write.ts"
import { selects } from "../store/selectors.ts"
import { child, ensure, int, metaOf, optional, specOf, text, type Tree } from "../tree.ts"
import { conditionOf, setCondition } from "./conditions.ts"
import { admitPosted, created, postedBody } from "./posted.ts"

const BUDGET = "PodDisruptionBudget.policy"
const MAX_DISRUPTED_PODS = 2000
const PHASES_WITHOUT_BUDGET = ["Pending", "Succeeded", "Failed"]

class BudgetViolation extends ApiError {
  readonly #retryAfterSeconds: number

  constructor(why: string, retryAfterSeconds = 0) {
    const message = "Cannot evict pod as it would violate the pod's disruption budget."
    const causes = [{ reason: "DisruptionBudget", message: why }]
    super(429, "TooManyRequests", message, {
      causes,
      ...(retryAfterSeconds > 0 && { retryAfterSeconds }),
    })
    this.#retryAfterSeconds = retryAfterSeconds
  }

  override get response(): ApiResponse {
    const seconds = this.#retryAfterSeconds
    return { ...super.response, ...(seconds > 0 && { headers: { "retry-after": `${seconds}` } }) }
  }
}

/** The budget that the eviction counts against, if any. */
function budgetOf({ server, namespace }: Call, pod: Tree): Tree | undefined {
  const phase = text(child(pod, "status"), "phase")
  if (PHASES_WITHOUT_BUDGET.includes(phase) || metaOf(pod)["deletionTimestamp"]) return undefined
  const [budget, second] = server.store.list(BUDGET, namespace).filter((candidate) => {
    const selector = optional(specOf(candidate), "selector")
    return selector !== undefined && selects(selector, child(metaOf(pod), "labels"))
  })
  if (second) {
    const message =
      "This pod has more than one PodDisruptionBudget, which the eviction subresource does not support."
    throw new ApiError(500, "", message)
  }
  if (!budget || conditionOf(pod, "Ready")?.["status"] === "True") return budget

  // A Pod that is not ready is not among the healthy ones, so evicting it may cost nothing.
  if (specOf(budget)["unhealthyPodEvictionPolicy"] === "AlwaysAllow") return undefined
  const status = child(budget, "status")
  const desired = int(status, "desiredHealthy")
  return desired > 0 && int(status, "currentHealthy") >= desired ? undefined : budget
}

function checkBudget(budget: Tree): void {
  const name = text(metaOf(budget), "name")
  const status = child(budget, "status")
  const refuse = (why: string): ApiError =>
    forbidden({ group: "policy", plural: "poddisruptionbudget" }, name, why)
  if (int(status, "observedGeneration") < int(metaOf(budget), "generation")) {
    const why = `The disruption budget ${name} is still being processed by the server.`
    throw new BudgetViolation(why, 10)
  }
  if (Object.keys(child(status, "disruptedPods")).length > MAX_DISRUPTED_PODS) {
    throw refuse("DisruptedPods map too big - too many evictions not confirmed by PDB controller")
  }
  if (int(status, "disruptionsAllowed") > 0) return
  const [desired, current] = [int(status, "desiredHealthy"), int(status, "currentHealthy")]
  throw new BudgetViolation(
    `The disruption budget ${name} needs ${desired} healthy pods and has ${current} currently`,
  )
}

/** Takes one disruption from the budget, so that a second eviction cannot use it too. */
function recordDisruption(call: Call, stored: Tree): void {
  const { server, name } = call
  const budget = cloneJson(stored)
  const status = ensure(budget, "status")
  const now = server.timestamp()
  status["disruptionsAllowed"] = int(status, "disruptionsAllowed") - 1
  ensure(status, "disruptedPods")[name] = now
  if (status["disruptionsAllowed"] === 0) {
    const observedGeneration = status["observedGeneration"]
    const reason = "InsufficientPods"
    const type = "DisruptionAllowed"
    setCondition(budget, { type, status: "False", observedGeneration, reason, message: "" }, now)
  }
  const resource = server.findResource(text(budget, "apiVersion"), "poddisruptionbudgets")
  const query = { fieldManager: "kube-apiserver" }
  if (resource) recordUpdate({ ...call, resource, query, subresource: "status" }, stored, budget)
  server.store.put(BUDGET, budget)
}

function optionsOf(call: Call, eviction: Tree): DeleteOptions {
  const body = child(eviction, "deleteOptions")
  const options = deleteOptionsOf({ ...call, request: { ...call.request, body } })
  return { ...options, dryRun: options.dryRun || isDryRun(call) }
}

function markDisrupted(call: Call, live: Tree): void {
  const pod = cloneJson(live)
  const condition = {
    type: "DisruptionTarget",
    status: "True",
    lastProbeTime: null,
    reason: "EvictionByEvictionAPI",
    message: "Eviction API: evicting",
  }
  setCondition(pod, condition, call.server.timestamp())
  commit(call, pod, false)
}

export function evict(call: Call): Tree {
  const eviction = postedBody(call, "policy/v1beta1")
  if (metaOf(eviction)["name"] !== call.name) {
    throw badRequest("name in URL does not match name in Eviction object")
  }
  admitPosted(call, eviction)
  const options = optionsOf(call, eviction)
  const pod = readLive(call)
  if (!pod) throw notFound(call.resource, call.name)
  const budget = budgetOf(call, pod)
  if (budget) checkBudget(budget)
  checkPreconditions(call, pod, options.preconditions)
  if (options.dryRun) return created()

  if (budget) recordDisruption(call, budget)
  markDisrupted(call, pod)
  // Admission has already seen the Eviction. The empty path makes the delete skip admission.
  deleteObject(
    { ...call, request: { ...call.request, path: "" } },
    { ...options, preconditions: {} },
  )
  return created()
}
