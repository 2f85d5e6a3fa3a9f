import type { KindRules } from "../rest/Call.ts"
import { byKeys, repeats } from "../validation/Field.ts"
import { checkLabels } from "../validation/metadata.ts"
import { dnsLabel } from "../validation/names.ts"
import { checking } from "./common.ts"
import { validateOverhead } from "./pod/resources.ts"
import { validateTolerations } from "./pod/scheduling.ts"

export const runtimeClassRules: KindRules = {
  validate: checking((object, old) => {
    const [handler, scheduling] = [object.at("handler"), object.at("scheduling")]
    handler.check(dnsLabel)
    if (old) handler.immutable(old["handler"])
    validateOverhead(object.at("overhead").holding(object.at("overhead").get("podFixed")))
    checkLabels(scheduling.at("nodeSelector"))
    const tolerations = scheduling.items("tolerations")
    validateTolerations(scheduling.at("tolerations").holding(scheduling.value).items("tolerations"))
    for (const one of repeats(tolerations, byKeys("key", "operator", "value", "effect")))
      one.duplicate()
  }),
  createsOnUpdate: true,
  needsVersionOnUpdate: true,
  takesPlainFinalizers: true,
}
