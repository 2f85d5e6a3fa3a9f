import { dateConditions } from "../kinds/certificateRequest.ts"
import type { KindRules, Resource } from "../rest/Call.ts"
import { child, ensure, items, put, putList, type Tree } from "../tree.ts"
import type { Problems } from "../validation/Problems.ts"
import { conditionOf } from "./conditions.ts"

const FINAL = ["Approved", "Denied", "Failed"]

function checkConditions(problems: Problems, request: Tree, old: Tree): void {
  const seen = new Set<unknown>()
  items(child(request, "status"), "conditions").forEach(({ type, status }, index) => {
    const path = `status.conditions[${index}]`
    const isFinal = FINAL.some((one) => one === type)
    if (!type) problems.required(`${path}.type`)
    problems.requiredOneOf(
      `${path}.status`,
      status,
      isFinal ? ["True"] : ["False", "True", "Unknown"],
    )
    if (seen.has(type)) problems.duplicate(`${path}.type`, type)
    seen.add(type)
    if ((type === "Approved" || type === "Denied") && seen.has("Approved") && seen.has("Denied")) {
      problems.invalid(
        "status.conditions",
        type,
        "Approved and Denied conditions are mutually exclusive",
      )
    }
  })
  for (const type of FINAL.filter((one) => conditionOf(old, one) && !seen.has(one))) {
    problems.forbidden("status.conditions", `updates may not remove a condition of type "${type}"`)
  }
}

/** Only the conditions of a CertificateSigningRequest change through `approval`. */
export const approvalRules = ({ rules }: Resource): KindRules => ({
  ...rules,
  prepare(request, old = request, call) {
    dateConditions(request, old, call)
    const conditions = items(child(request, "status"), "conditions")
    put(request, "spec", old["spec"])
    request["status"] = { ...child(old, "status") }
    putList(ensure(request, "status"), "conditions", conditions)
  },
  validate: (problems, request, old = request) => checkConditions(problems, request, old),
  ignored: { approval: ["spec", "status.certificate"] },
})
