import { isRecord } from "#core"
import type { KindRules } from "../../rest/Call.ts"
import { formatSelector } from "../../store/selectors.ts"
import { child, ensure, metaOf, specOf } from "../../tree.ts"
import { checking, fill, specChanged } from "../common.ts"
import { defaultTemplateOf } from "../pod/defaults.ts"
import { dropDisabledTemplateFields } from "../pod/featureGates.ts"
import {
  checkingWorkload,
  dropTerminatingCount,
  keepSelector,
  READINESS,
  scale,
  validateCounts,
  validateRunningTemplate,
  validateSelected,
  validateWorkload,
} from "./shared.ts"

const validateStatus = validateCounts({ ...READINESS, fullyLabeledReplicas: ["replicas"] })

export const replicaSetRules: KindRules = {
  defaults: (object) => {
    fill(ensure(object, "spec"), { replicas: 1 })
    defaultTemplateOf(object)
  },
  prepare: dropDisabledTemplateFields,
  validate: checkingWorkload((spec, old) => {
    validateWorkload(spec, "ReplicaSet")
    keepSelector(spec, old)
  }),
  prepareStatus: dropTerminatingCount,
  validateStatus,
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
  prepare: dropDisabledTemplateFields,
  validate: checkingWorkload((spec) => {
    spec.nonNegative("replicas", "minReadySeconds")
    spec.require("selector", "template")
    if (!spec.has("template")) return
    validateSelected(spec.at("template"), { matchLabels: spec.get("selector") })
    validateRunningTemplate(spec.at("template"), "ReplicationController")
  }),
  validateStatus,
  isNewGeneration: specChanged,
  orphansByDefault: "",
  selectable: { "status.replicas": "0" },
  scale: {
    ...scale,
    selector: (object) => formatSelector({ matchLabels: specOf(object)["selector"] }),
  },
}

export const controllerRevisionRules: KindRules = {
  validate: checking((revision, old) => {
    revision.nonNegative("revision")
    const data = revision.at("data")
    if (old) return data.immutable(old["data"])
    if (!data.isSet) data.required("data is mandatory")
    else if (!isRecord(data.value)) data.required("data must be a valid JSON object")
  }),
}
