import type { KindRules } from "../../rest/Call.ts"
import { formatSelector } from "../../store/selectors.ts"
import { child, ensure, metaOf, specOf } from "../../tree.ts"
import { fill, specChanged } from "../common.ts"
import { defaultTemplateOf } from "../pod/defaults.ts"
import { scale, validateWorkload, keepSelector, validateCounts, READINESS } from "./shared.ts"

export const replicaSetRules: KindRules = {
  defaults: (object) => {
    fill(ensure(object, "spec"), { replicas: 1 })
    defaultTemplateOf(object)
  },
  validate: (problems, object, old) => {
    validateWorkload(problems, specOf(object), "ReplicaSet")
    keepSelector(problems, specOf(object), old)
  },
  validateStatus: validateCounts({ ...READINESS, fullyLabeledReplicas: ["replicas"] }),
  isNewGeneration: specChanged,
  selectable: { "status.replicas": "0" },
  scale,
}

export const replicationControllerRules: KindRules = {
  defaults: (object) => {
    const spec = ensure(object, "spec")
    const { labels } = metaOf(child(spec, "template"))
    fill(spec, { replicas: 1 })
    if (labels) fill(spec, { selector: labels })
    if (labels) fill(ensure(object, "metadata"), { labels })
    defaultTemplateOf(object)
  },
  validate: (problems, object) => {
    const { selector, ...spec } = specOf(object)
    validateWorkload(
      problems,
      { ...spec, selector: selector && { matchLabels: selector } },
      "ReplicationController",
    )
  },
  isNewGeneration: specChanged,
  orphansByDefault: "",
  selectable: { "status.replicas": "0" },
  scale: {
    ...scale,
    selector: (object) => formatSelector({ matchLabels: specOf(object)["selector"] }),
  },
}
