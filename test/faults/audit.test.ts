import { describe, expect, it } from "vitest"
import { createdTooOften, differences, leftToCollector } from "./audit.ts"
import { keyOf } from "./Informer.ts"

const spec = { image: "web:1", schemaVersion: 2, metrics: false }

const member = (kind, name, fields = {}, ownerUid = "owner") => ({
  kind,
  metadata: { name, uid: `${kind}-${name}`, ownerReferences: [{ name: "a", uid: ownerUid }] },
  ...fields,
})
const running = (image) =>
  member("Deployment", "a", { spec: { template: { spec: { containers: [{ image }] } } } })

function world(...changed) {
  const status = { conditions: [{ reason: "Complete", observedGeneration: 1 }] }
  const app = { kind: "WebApp", metadata: { name: "a", uid: "owner", generation: 1 }, spec, status }
  const all = [
    app,
    member("Job", "a-migrate-2"),
    running("web:1"),
    member("Service", "a"),
    ...changed,
  ]
  const informer = { objects: new Map(all.map((object) => [keyOf(object), object])) }
  const users = { specs: new Map([["a", spec]]), bystanders: new Set(), dueForTeardown: new Set() }
  return { informer, users, problems: () => differences(informer, users, { hasCrd: true }) }
}

describe("the audit of a run under faults", () => {
  it("passes a cluster that is as wanted", () => {
    expect(world(member("Secret", "record")).problems()).toEqual([])
  })

  it("finds what is outdated, unpruned or missing", () => {
    const { informer, users, problems } = world(running("web:0"), member("Job", "a-migrate-1"))
    informer.objects.delete("Service/a")
    users.bystanders.add("Service/a-copy")
    expect(problems()).toEqual([
      "WebApp/a runs web:0, not web:1",
      "Service/a-copy is missing",
      "Service/a is missing",
      "Job/a-migrate-1 should be gone",
    ])
  })

  it("leaves to the garbage collector only what a teardown could not have seen", () => {
    const late = member("Service", "late", {}, "gone")
    const { informer, users, problems } = world(late, member("Service", "missed", {}, "gone"))
    users.dueForTeardown.add("Service-missed")
    expect(problems()).toEqual(["Service/missed should be gone"])
    expect(leftToCollector(informer, users)).toEqual([late])
  })

  it("finds a deletion that was repaired, and a repeated migration", () => {
    const uidsSeen = new Map([["Job/a-migrate-1", new Set(["first", "second"])]])
    const allowing = (count) => ({ creationsAllowed: new Map([["Job/a-migrate-1", count]]) })
    expect(createdTooOften({ uidsSeen }, allowing(2))).toEqual([])
    expect(createdTooOften({ uidsSeen }, allowing(1))).toEqual([
      "Job/a-migrate-1 was created 2 times, not 1",
    ])
  })
})
