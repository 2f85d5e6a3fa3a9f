// The kinds that record a cluster's Service addresses and their ranges.
import type { KindRules } from "../../rest/Call.ts"
import { items, specOf } from "../../tree.ts"
import { canonicalAddress, cidr, hasHostBits, isDualStack } from "../../validation/addresses.ts"
import { dnsSubdomain, isCidr, type NameRule, pathSegment } from "../../validation/names.ts"
import { checking } from "../common.ts"

const canonicalRange: NameRule = (value) => {
  if (!isCidr(value)) return cidr(value)
  if (hasHostBits(value)) return ["must not have bits set beyond the prefix length"]
  return canonicalAddress(value.split("/")[0] ?? "")
}

export const ipAddressRules: KindRules = {
  name: canonicalAddress,
  validate: checking((address, old) => {
    const parent = address.at("spec").at("parentRef")
    if (old) parent.immutable(specOf(old)["parentRef"])
    if (!parent.isSet) return parent.required()
    parent.given("group")?.check(dnsSubdomain)
    for (const key of ["resource", "name"]) parent.at(key).requiredAs(pathSegment)
    parent.given("namespace")?.check(pathSegment)
  }),
}

export const serviceCidrRules: KindRules = {
  validate: checking((object, old) => {
    const list = object.at("spec").at("cidrs")
    const [ranges, before] = [list.items(), items<string>(old && specOf(old), "cidrs")]
    // The only change allowed is to add a range of the other IP family to a single range.
    const isWidened = before.length === 1 && ranges.length === 2
    if (old && !isWidened) {
      if (before.length !== ranges.length) return list.immutable(before)
      return ranges.forEach((range, index) => range.immutable(before[index]))
    }
    if (old) ranges[0]?.immutable(before[0])
    if (ranges.length === 0) return list.required("at least one CIDR required")
    if (ranges.length > 2) return list.invalid("may only hold up to 2 values")
    for (const range of ranges) range.check(canonicalRange)
    if (
      ranges.length === 2 &&
      !(isDualStack(ranges.map(({ text }) => text)) && ranges.every(({ text }) => isCidr(text)))
    )
      list.invalid("may specify no more than one IP for each IP family")
  }),
}
