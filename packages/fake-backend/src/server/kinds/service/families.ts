// Defaults and checks a Service's IP families, for a single-stack IPv4 cluster.
import { jsonEquals } from "#core"
import { texts, type Tree } from "../../tree.ts"
import { Field } from "../../validation/Field.ts"
import { isIpv4 } from "../../validation/names.ts"
import { Problems } from "../../validation/Problems.ts"
import { isHeadless } from "./needs.ts"
import { validateAddresses } from "./validate.ts"

export function chooseFamilies(problems: Problems, spec: Tree, old: Tree | undefined): void {
  const isAsItWas = ["type", "ipFamilyPolicy", "ipFamilies", "clusterIPs"].every((key) =>
    jsonEquals(spec[key], old?.[key]),
  )
  if (isAsItWas && spec["ipFamilyPolicy"] === "PreferDualStack") return
  const isBare = isHeadless(spec) && !spec["selector"]
  spec["ipFamilyPolicy"] ??=
    old?.["ipFamilyPolicy"] ?? (isBare ? "RequireDualStack" : "SingleStack")
  const policy = spec["ipFamilyPolicy"]
  if (
    policy === "SingleStack" &&
    old &&
    jsonEquals(spec["ipFamilies"], old["ipFamilies"]) &&
    old["ipFamilyPolicy"] !== policy
  ) {
    spec["ipFamilies"] = texts(spec, "ipFamilies").slice(0, 1)
  }
  validateAddresses(new Field(problems, spec, "spec"))
  if (problems.all.length > 0) return
  const addresses = isHeadless(spec) ? [] : texts(spec, "clusterIPs")
  const named = texts(spec, "ipFamilies")
  if (policy === "SingleStack" && addresses.length > 1) {
    const detail =
      "must be 'RequireDualStack' or 'PreferDualStack' when multiple cluster IPs are specified"
    problems.invalid("spec.ipFamilyPolicy", policy, detail)
  }
  // An address implies its family.
  const families = [...named]
  for (const [index, address] of addresses.entries()) {
    if (index < named.length) continue
    if (isIpv4(address)) families.push("IPv4")
    else
      problems.invalid(
        `spec.clusterIPs[${index}]`,
        addresses,
        "IPv6 is not configured on this cluster",
      )
  }
  const [first = "IPv4"] = families
  if (policy === "SingleStack" && families.length > 1) {
    problems.invalid(
      "spec.ipFamilyPolicy",
      policy,
      "must be 'RequireDualStack' or 'PreferDualStack' when multiple IP families are specified",
    )
  }
  if (problems.all.length > 0) return
  if (isBare) {
    spec["ipFamilies"] =
      policy === "SingleStack" ? [first] : [first, first === "IPv4" ? "IPv6" : "IPv4"]
    return
  }
  if (policy === "RequireDualStack") {
    problems.invalid(
      "spec.ipFamilyPolicy",
      policy,
      "this cluster is not configured for dual-stack services",
    )
  }
  families.forEach((family, index) => {
    if (family !== "IPv4")
      problems.invalid(`spec.ipFamilies[${index}]`, family, "not configured on this cluster")
  })
  spec["ipFamilies"] = [first]
}
