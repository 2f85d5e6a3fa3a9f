import { Effect, Result } from "effect"
import fc from "fast-check"
import { Plan, Task } from "kubeplan"
import { describe, expect } from "vitest"
import { configMap, crd, namespace, widget, withMetadata } from "../support/objects.ts"
import { isRecordSecret, KEEP, PART_OF } from "./support/objects.ts"
import { newCluster, SLOTS } from "./support/plans.ts"
import { at, inNewProcess, moments, through } from "./support/process.ts"
import { pick, property, record } from "./support/property.ts"
import { taskOf } from "./support/tasks.ts"

const APPLYING = ["apply", "toggle on"]
const SWEEPING = ["toggle off", "prune", "teardown"]
const COLUMNS = [...APPLYING, ...SWEEPING, "delete"]
const ROWS = ["our set", "no set", "no set, with our marks copied", "another set"]

const OBJECTS = {
  ConfigMap: configMap("it"),
  Widget: widget("it"),
  Namespace: namespace("it"),
  CustomResourceDefinition: crd("Gadget"),
  PersistentVolumeClaim: SLOTS.claim.manifest(0),
}
const HOLDS_DATA = ["Namespace", "CustomResourceDefinition", "PersistentVolumeClaim"]

/** One label stands for the content, since every kind can have it. */
const coloured = (kind, colour) => withMetadata(OBJECTS[kind], { labels: { colour } })

function planOf(does, objects, options = {}) {
  if (does === "teardown") return Plan.teardown(options)
  if (does === "prune")
    return Plan.make("main", [Task.prune("task", { ...options, allowEmpty: true })])
  return Plan.make("main", [taskOf(does, "task", objects, options)])
}

const apply = (fake, set, object, options) =>
  inNewProcess(fake, Plan.run(planOf("apply", [object], options), { set }))

/** Leaves a red object where the row says. With `isRecorded`, it was ours before that. */
async function arrange(fake, { row, kind, isRecorded, isEdited, isKept }) {
  const red = coloured(kind, "red")
  if (row === "our set" || isRecorded || row.includes("copied")) await apply(fake, "ours", red)
  if (row === "another set") await apply(fake, "theirs", red, { adopt: true })
  if (row.startsWith("no set")) {
    const { labels, annotations } = (row.includes("copied") ? fake.get(red) : red).metadata
    fake.delete(red)
    fake.create(withMetadata(red, { labels, annotations }))
  }
  if (isEdited) fake.patch(red, { metadata: { labels: { colour: "green" } } })
  if (isKept) fake.patch(red, { metadata: { annotations: { [KEEP]: "true" } } })
  return fake.get(red)
}

function expectedOutcome({ row, does, kind, colour, isEdited, isKept, options }) {
  if (SWEEPING.includes(does)) {
    const isSpared = isKept || (HOLDS_DATA.includes(kind) && !options.pruneData)
    return row === "our set" && !isSpared ? "deleted" : "left"
  }
  if (does === "delete") return row === "another set" ? "OwnedByOther" : "deleted"
  if (row === "our set")
    return isEdited && options.onConflict === "fail" ? "FieldConflict" : "applied"
  if (options.adopt) return "applied"
  if (row === "another set") return "OwnedByOther"
  // A copied mark is a field of whoever copied it, and differs unless the manifest is the same.
  return isEdited || colour !== "red" ? "FieldConflict" : "applied"
}

const SITUATIONS = [
  ...ROWS.flatMap((row) => COLUMNS.map((does) => `${row}: ${does}`)),
  ...["applied", "FieldConflict", "deleted", "left"].map((outcome) => `our set: ${outcome}`),
  ...["applied", "FieldConflict", "deleted", "left"].map((outcome) => `no set: ${outcome}`),
  ...["applied", "OwnedByOther", "left"].map((outcome) => `another set: ${outcome}`),
]

describe("the table of ownership", () => {
  property(
    "holds in every cell",
    { cases: 300, reaches: SITUATIONS },
    record({
      row: pick(...ROWS),
      does: pick(...COLUMNS),
      kind: pick("ConfigMap", "ConfigMap", ...Object.keys(OBJECTS)),
      colour: pick("red", "blue"),
      isRecorded: pick(true, true, false),
      isEdited: fc.boolean(),
      isKept: pick(false, false, false, true),
      options: record({
        adopt: pick(false, false, true),
        onConflict: pick(undefined, "fail"),
        pruneData: fc.boolean(),
      }),
    }),
    async (input, reach) => {
      const { row, does, kind, colour, options } = input
      const fake = newCluster()
      const before = await arrange(fake, input)
      const object = coloured(kind, colour)
      const result = await inNewProcess(
        fake,
        Effect.result(Plan.run(planOf(does, [object], options), { set: "ours", onEvent() {} })),
      )
      const expected = expectedOutcome(input)
      const live = fake.get(object)
      const error = Result.isFailure(result) ? result.failure._tag : undefined
      expect(error).toBe(/^[A-Z]/.test(expected) ? expected : undefined)

      if (expected === "deleted") expect(live).toBeUndefined()
      else if (expected === "applied") {
        const { id, members } = await inNewProcess(fake, Plan.inspect({ set: "ours" }))
        expect(live.metadata).toMatchObject({
          uid: before.metadata.uid,
          labels: { colour, [PART_OF]: id },
        })
        expect(members.map((member) => member.name)).toEqual([object.metadata.name])
      } else expect(live).toEqual(before)

      // Prune and teardown know only of what the record lists.
      const isListed = row === "our set" || input.isRecorded || row.includes("copied")
      if (expected === "left" && (isListed || does === "toggle off"))
        expect(result.success.changes).toMatchObject([
          { action: "skipped", reason: expect.any(String) },
        ])
      if (isListed || !SWEEPING.includes(does)) reach(`${row}: ${does}`)
      reach(`${row}: ${expected}`)
    },
  )

  property(
    "an object that changes hands in the middle of a run is not deleted",
    { cases: 80, reaches: ["replaced", "taken by another set", "annotated to be kept"] },
    record({
      does: pick(...SWEEPING),
      kind: pick("ConfigMap", "Widget"),
      event: pick("replaced", "taken by another set", "annotated to be kept"),
      moment: moments.map((moment) => ({ ...moment, index: moment.index % 8 })),
    }),
    async ({ does, kind, event, moment }, reach) => {
      const fake = newCluster()
      const red = coloured(kind, "red")
      await apply(fake, "ours", red)
      let theirs
      const interfere = Effect.promise(async () => {
        if (!fake.get(red)) return
        if (event === "taken by another set") await apply(fake, "theirs", red, { adopt: true })
        else if (event === "replaced" && fake.delete(red)) fake.create(red)
        else fake.patch(red, { metadata: { annotations: { [KEEP]: "true" } } })
        theirs = fake.get(red)
        reach(event)
      })
      const run = Plan.run(planOf(does, [red]), { set: "ours" })
      await inNewProcess(fake, through(at(moment, interfere))(run))
      expect(fake.get(red)).toEqual(theirs)
    },
  )

  property(
    "without a set nothing is labelled or recorded, and Toggle off deletes by name",
    { cases: 30 },
    record({ kind: pick(...Object.keys(OBJECTS)), isOurs: fc.boolean(), pruneData: fc.boolean() }),
    async ({ kind, isOurs, pruneData }) => {
      const fake = newCluster()
      const red = coloured(kind, "red")
      if (isOurs) await apply(fake, undefined, red)
      else fake.create(red)
      expect(JSON.stringify(fake.get(red))).not.toMatch(/applyset|kubeplan\.dev/)
      await inNewProcess(fake, Plan.run(planOf("toggle off", [red], { pruneData })))
      expect(fake.get(red) !== undefined).toBe(HOLDS_DATA.includes(kind) && !pruneData)
      expect(fake.objects().filter(isRecordSecret)).toEqual([])
    },
  )
})
