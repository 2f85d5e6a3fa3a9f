// APIServices plug other servers into the API. The fake stores them and calls none.
import type { KindRules } from "../rest/Call.ts"
import { optional, specOf } from "../tree.ts"
import type { Field } from "../validation/Field.ts"
import { dns1035Label, dnsSubdomain, pathSegment } from "../validation/names.ts"
import { checking, fill, keepsMetadata } from "./common.ts"

function validateBackend(spec: Field): void {
  const service = spec.given("service")
  const skipsCheck = spec.filled("insecureSkipTLSVerify")
  if (!service) {
    spec.given("caBundle")?.holding("<bytes>").invalid("local APIs may not have a caBundle")
    return skipsCheck?.invalid("local APIs may not have insecureSkipTLSVerify")
  }
  service.require("namespace", "name")
  service.at("port").between(1, 65_535)
  if (spec.has("caBundle")) skipsCheck?.invalid("may not be true if caBundle is present")
}

export const apiServiceRules: KindRules = {
  name: pathSegment,
  defaults: (object) => fill(optional(specOf(object), "service"), { port: 443 }),
  validate: checking((object) => {
    const [spec, name] = [object.at("spec"), object.at("metadata").at("name")]
    const [group, version] = [spec.at("group"), spec.at("version")]
    const wanted = `${version.text}.${group.text}`
    if (name.text !== wanted) name.invalid(`must be \`spec.version+"."+spec.group\`: "${wanted}"`)
    if (group.text) group.check(dnsSubdomain)
    else if (version.text !== "v1")
      group.required("only v1 may have an empty group and it better be legacy kube")
    version.check(dns1035Label)
    spec.at("groupPriorityMinimum").between(1, 20_000)
    spec.at("versionPriority").between(1, 1000)
    validateBackend(spec)
  }),
  prepareStatus: keepsMetadata("labels", "annotations", "finalizers", "ownerReferences"),
  ignored: { status: ["spec", "metadata"] },
  needsVersionOnUpdate: true,
  takesPlainFinalizers: true,
}
