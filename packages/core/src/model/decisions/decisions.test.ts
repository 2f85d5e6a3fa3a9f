import { Result } from "effect"
import { describe, expect, it } from "vitest"
import { policyOf } from "../apply/policy.ts"
import { APPLIED, KEEP, PART_OF } from "../object/marks.ts"
import { refOf, targetOf } from "../object/ref.ts"
import { identifySet } from "../set/identity.ts"
import { RESTORED, uidTag } from "../set/Member.ts"
import { decideDelete } from "./delete.ts"
import { inDeleteOrder } from "./deleteOrder.ts"
import { ageOfOwner } from "./owner.ts"
import { decideWrite } from "./write.ts"

const set = Result.getOrThrow(identifySet({ set: "app" }, "shop"))!
const object = (metadata = {}, kind = "ConfigMap", apiVersion = "v1") => ({
  apiVersion,
  kind,
  metadata: { name: "a", namespace: "shop", uid: "1", ...metadata },
})
const ref = refOf(object())
const labels = { [PART_OF]: set.id }
const managedFields = [
  {
    manager: "us",
    operation: "Apply",
    fieldsV1: { "f:metadata": { "f:labels": { [`f:${PART_OF}`]: {} } } },
  },
]
const ours = { labels, managedFields }
const controlled = { ownerReferences: [{ kind: "App", name: "x", uid: "9", controller: true }] }
const helm = { annotations: { "meta.helm.sh/release-name": "x" } }
const member = (fields = {}) => ({ ref, appliers: [{ plan: "p" }], uid: uidTag("1"), ...fields })
const us = {
  set,
  fieldManager: "us",
  member: member({ origin: "owned" }),
  sign: (it) => it,
  isShared: false,
}

describe("whether an object may be deleted", () => {
  it.each([
    ["ours", ours, {}, "Delete"],
    ["ours, and not yet confirmed", ours, { member: member({ uid: undefined }) }, "Delete"],
    ["ours, and since adopted by a controller", { ...ours, ...controlled }, {}, "Delete"],
    ["ours, and since taken by Helm", { ...ours, ...helm }, {}, "Release"],
    [
      "adopted from Helm",
      { ...ours, ...helm },
      { member: member({ origin: "adopted" }) },
      "Delete",
    ],
    ["of format 1", ours, { member: member() }, "Delete"],
    ["of format 1, with a controller", { ...ours, ...controlled }, { member: member() }, "Release"],
    ["borrowed", {}, { member: member({ origin: "borrowed" }) }, "Release"],
    ["in another set", { labels: { [PART_OF]: "other" } }, {}, "Release"],
    ["a namesake", { uid: "2" }, {}, "Release"],
    ["a namesake with a copy of our label", { uid: "2", labels }, {}, "Release"],
    ["a copy of a member", { uid: "2", labels, annotations: { [APPLIED]: "x" } }, {}, "Spare"],
    [
      "restored with its record",
      { uid: "2", labels },
      { member: member({ uid: RESTORED }) },
      "Delete",
    ],
    ["without the label, by hand", {}, {}, "Spare"],
    ["without the label, by admission", { managedFields }, {}, "Delete"],
    ["wanted", ours, { wantedBy: "a task" }, "Spare"],
    ["kept by a task", ours, { keptBy: "a task" }, "Spare"],
    ["marked", { ...ours, annotations: { [KEEP]: "true" } }, {}, "Spare"],
    ["marked false", { ...ours, annotations: { [KEEP]: "false" } }, {}, "Delete"],
    [
      "labelled for Flux",
      { ...ours, labels: { ...labels, "kustomize.toolkit.fluxcd.io/prune": "disabled" } },
      {},
      "Spare",
    ],
    ["needed", ours, { neededBy: "a claim" }, "Spare"],
    ["of a later run", ours, { isSuperseded: true }, "Spare"],
    ["a successor of what we deleted", { uid: "2" }, { deletedUid: "1" }, "Absent"],
  ])("%s", (_, metadata, facts, expected) => {
    for (const cause of ["toggle", "prune", "teardown"]) {
      const all = { ...us, ref, live: object(metadata), ...facts }
      expect(decideDelete({ cause, options: {} }, all)._tag).toBe(expected)
    }
  })

  it.each([
    ["toggle", {}, "Delete"],
    ["toggle", controlled, "Release"],
    ["toggle", helm, "Release"],
    ["recreate", {}, "Release"],
    ["recreate", { managedFields }, "Delete"],
    ["delete", { ...helm, ...controlled }, "Delete"],
    ["delete", { labels }, "OwnedByOther"],
  ])("with no set, for %s of %j", (cause, metadata, expected) => {
    const facts = { ...us, set: undefined, member: undefined, ref, live: object(metadata) }
    expect(decideDelete({ cause, options: {} }, facts)._tag).toBe(expected)
  })

  it.each(["PersistentVolumeClaim", "PersistentVolume", "Namespace"])(
    "a %s needs pruneData",
    (kind) => {
      const live = object(ours, kind)
      const decide = (options) =>
        decideDelete({ cause: "prune", options }, { ...us, ref: refOf(live), live })._tag
      expect([decide({}), decide({ pruneData: true })]).toEqual(["Spare", "Delete"])
    },
  )
})

describe("whether an object may be written", () => {
  const stranger = { ...us, member: undefined }
  it.each([
    ["absent", undefined, {}, { _tag: "Send", origin: "owned", force: false }],
    ["ours", ours, {}, { _tag: "Send", origin: "owned", force: true }],
    ["ours", ours, { onConflict: "fail" }, { _tag: "Send", force: false }],
    ["ours", ours, { onExisting: "fail" }, { _tag: "Send" }],
    ["ours", ours, { createOnly: true }, { _tag: "Unchanged", origin: "owned", joins: false }],
    ["nobody's", {}, {}, { _tag: "Send", origin: "owned", force: false }],
    ["nobody's", {}, { onExisting: "fail" }, { _tag: "OwnedByOther", setId: "" }],
    ["nobody's", {}, { createOnly: true }, { _tag: "Unchanged", origin: undefined }],
    ["nobody's", {}, { createOnly: true, adopt: true }, { _tag: "Unchanged", joins: true }],
    ["Helm's", helm, {}, { _tag: "Send", origin: "borrowed", force: false }],
    [
      "Helm's",
      helm,
      { adopt: true, onExisting: "fail" },
      { _tag: "Send", origin: "adopted", force: true },
    ],
    ["a controller's", controlled, {}, { _tag: "Send", claimedBy: "the controller App x" }],
    [
      "another set's",
      { labels: { [PART_OF]: "other" } },
      {},
      { _tag: "OwnedByOther", setId: "other" },
    ],
    [
      "another set's",
      { labels: { [PART_OF]: "other" } },
      { adopt: true },
      { _tag: "Send", force: true },
    ],
  ])("%s %#", (_, metadata, options, expected) => {
    const written = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "a" } }
    const desired = { ...targetOf(ref), written, options, policy: policyOf(written, options) }
    const rules = { alwaysApply: false, onExisting: "join" }
    expect(decideWrite(desired, metadata && object(metadata), stranger, rules)).toMatchObject(
      expected,
    )
  })
})

describe("the order of deleting", () => {
  const KINDS = {
    config: ["ConfigMap"],
    claim: ["PersistentVolumeClaim", "v1", ["kubernetes.io/pvc-protection"]],
    held: ["ConfigMap", "v1", ["example.com/hold"]],
    workload: ["Deployment", "apps/v1"],
    custom: ["Widget", "example.com/v1"],
    webhook: ["ValidatingWebhookConfiguration", "admissionregistration.k8s.io/v1"],
    binding: ["RoleBinding", "rbac.authorization.k8s.io/v1"],
    space: ["Namespace"],
  }
  const order = (names, positionOf) =>
    inDeleteOrder(
      names.split(" ").map((name, index) => {
        const [kind, apiVersion, finalizers] = KINDS[name]
        const live = object({ name, finalizers }, kind, apiVersion)
        return { ref: refOf(live), live, position: positionOf(index) }
      }),
    )
      .map((group) => group.map((it) => it.ref.name).join("+"))
      .join(" ")

  it.each([
    ["workload config", "config workload"],
    ["custom config", "config custom"],
    ["custom held workload config", "config held custom workload"],
    ["webhook workload", "webhook workload"],
    ["workload claim", "workload claim"],
    ["config space binding", "config binding space"],
  ])("of the plan %s", (plan, expected) => expect(order(plan, (index) => index)).toBe(expected))

  it("goes by stages where the record has no order", () => {
    expect(order("workload config custom", (index) => index || undefined)).toBe(
      "custom workload config",
    )
  })
})

it.each([
  [{ uid: "1", generation: 2 }, { uid: "1", generation: 2 }, "current"],
  [{ uid: "1", generation: 1 }, { uid: "1", generation: 2 }, "olderGeneration"],
  [{ uid: "1" }, { uid: "1", generation: 2 }, "current"],
  [
    { uid: "2", createdAt: "2026", resourceVersion: "1" },
    { uid: "1", createdAt: "2025", resourceVersion: "9" },
    "successor",
  ],
  [{ uid: "2", resourceVersion: "9" }, { uid: "1", resourceVersion: "10" }, "replaced"],
  [{ uid: "2" }, { uid: "1", resourceVersion: "10" }, "unknown"],
])("the owner %j beside the recorded %j is %s", (owner, recorded, expected) => {
  expect(ageOfOwner(owner, recorded)).toBe(expected)
})
