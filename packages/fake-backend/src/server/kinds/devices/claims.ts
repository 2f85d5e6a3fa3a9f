// Dynamic resource allocation: ResourceClaims and their templates.
import { jsonEquals } from "#core"
import type { KindRules } from "../../rest/Call.ts"
import { child, items, optional, putList, specOf, type Tree } from "../../tree.ts"
import { checkClaimMetadata } from "../../validation/metadata.ts"
import { checking, dropsDisabled, fill, fillBlank, keepsMetadata } from "../common.ts"
import { checkAdminRequests, validateClaimSpec, validateClaimStatus } from "./validateClaim.ts"

function defaultClaimSpec(spec: Tree): void {
  for (const request of items(child(spec, "devices"), "requests")) {
    for (const demand of [optional(request, "exactly"), ...items(request, "firstAvailable")]) {
      fill(demand, { allocationMode: "ExactCount" })
      defaultTolerations(demand)
      if (demand?.["allocationMode"] === "ExactCount") fill(demand, { count: 1 })
    }
  }
}

const dropsFromClaim = (spec: string): ReturnType<typeof dropsDisabled> =>
  dropsDisabled(
    ...["exactly", "firstAvailable"].map((sort) => `${spec}.devices.requests.${sort}.capacity`),
  )

const dropDisabledStatus = dropsDisabled(
  "status.allocation.allocationTimestamp",
  "status.devices.shareID",
  ...["bindingConditions", "bindingFailureConditions", "consumedCapacity", "shareID"].map(
    (key) => `status.allocation.devices.results.${key}`,
  ),
)

/**
 * A device's status is removed together with its allocation, unless this write changes that status.
 */
function dropDeallocatedDevices(claim: Tree, old: Tree | undefined): void {
  const [status, before] = [child(claim, "status"), child(old, "status")]
  const isAllocatedIn = (one: Tree, device: Tree): boolean =>
    items(child(child(one, "allocation"), "devices"), "results").some((result) =>
      ["driver", "pool", "device", "shareID"].every((key) => result[key] === device[key]),
    )
  const stays = (device: Tree): boolean =>
    isAllocatedIn(status, device) ||
    !isAllocatedIn(before, device) ||
    !items(before, "devices").some((one) => jsonEquals(one, device))
  putList(status, "devices", items(status, "devices").filter(stays))
}

const defaultTolerations = (holder: Tree | undefined): void =>
  items(holder, "tolerations").forEach((toleration) => fillBlank(toleration, { operator: "Equal" }))

export const resourceClaimRules: KindRules = {
  defaults: (claim) => {
    defaultClaimSpec(specOf(claim))
    items(child(child(child(claim, "status"), "allocation"), "devices"), "results").forEach(
      defaultTolerations,
    )
  },
  prepare: dropsFromClaim("spec"),
  validate: checking((claim, old, call) => {
    validateClaimSpec(claim.at("spec"))
    if (old) claim.at("spec").immutable(old["spec"])
    else checkAdminRequests(claim, claim.at("spec"), call)
  }),
  prepareStatus: (claim, old) => {
    keepsMetadata("labels", "annotations", "finalizers", "ownerReferences")(claim, old)
    dropDeallocatedDevices(claim, old)
    dropDisabledStatus(claim, old)
  },
  validateStatus: checking(validateClaimStatus),
  ignored: { status: ["spec", "metadata"] },
  returnsDeleted: true,
}

export const claimTemplateRules: KindRules = {
  defaults: (template) => defaultClaimSpec(specOf(specOf(template))),
  prepare: dropsFromClaim("spec.spec"),
  validate: checking((template, old, call) => {
    const spec = template.at("spec")
    checkClaimMetadata(spec.at("metadata"))
    validateClaimSpec(spec.at("spec"))
    if (old) spec.immutable(old["spec"])
    else checkAdminRequests(template, spec.at("spec"), call)
  }),
  returnsDeleted: true,
}
