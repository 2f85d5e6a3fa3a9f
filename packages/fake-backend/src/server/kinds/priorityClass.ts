import { forbidden } from "../rest/ApiError.ts"
import type { KindRules } from "../rest/Call.ts"
import { int, metaOf, text, type Tree } from "../tree.ts"
import { fill } from "./common.ts"

const HIGHEST_USER_PRIORITY = 1_000_000_000
export const SYSTEM_PRIORITIES = ["system-node-critical", "system-cluster-critical"]

export const priorityClassRules: KindRules = {
  defaults: (object) => fill(object, { preemptionPolicy: "PreemptLowerPriority" }),
  validate: (problems, object, old) => {
    const name = text(metaOf(object), "name")
    if (old) {
      if (object["value"] !== old["value"])
        problems.forbidden("value", "may not be changed in an update.")
      return problems.immutable(
        "preemptionPolicy",
        object["preemptionPolicy"],
        old["preemptionPolicy"],
      )
    }
    if (!name.startsWith("system-")) {
      if (int(object, "value") > HIGHEST_USER_PRIORITY) {
        problems.forbidden(
          "value",
          `maximum allowed value of a user defined priority is ${HIGHEST_USER_PRIORITY}`,
        )
      }
    } else if (!SYSTEM_PRIORITIES.includes(name)) {
      problems.forbidden(
        "metadata.name",
        "priority class names with 'system-' prefix are reserved for system use only",
      )
    }
    problems.requiredOneOf("preemptionPolicy", object["preemptionPolicy"], [
      "PreemptLowerPriority",
      "Never",
    ])
  },
  approve: (object, old, { server, resource }) => {
    const other =
      object["globalDefault"] &&
      server.store.list(resource.groupKind).find((one) => one["globalDefault"])
    const [name, otherName] = [object, (other || {}) as Tree].map((one) =>
      text(metaOf(one), "name"),
    )
    if (!other || (old && name === otherName)) return
    throw forbidden(
      resource,
      name ?? "",
      `PriorityClass ${otherName} is already marked as default. Only one default can exist`,
    )
  },
  isNewGeneration: () => false,
}
