import { fakeCluster } from "kubeplan/fake"
import { createEngine, Plan, Task } from "kubeplan/promise"
import { describe, expect, it, onTestFinished } from "vitest"

describe("going back to the earlier key of a once task", () => {
  function open() {
    const engine = createEngine({ cluster: fakeCluster() })
    onTestFinished(() => engine.close())
    const ran: string[] = []
    const pass = async (key, status, { isCutShort = false } = {}) => {
      const migrate = () => (ran.push(key), isCutShort ? Task.waiting("under way") : undefined)
      const plan = Plan.make("deploy", [Task.custom("migrate", migrate, { once: key })])
      return (await engine.reconcile(plan, { set: "shop", status, repair: true })).status
    }
    return { ran, pass }
  }

  it.each([
    ["never finished", true, true],
    ["never finished, and its status was lost", true, false],
    ["finished, and its status was lost", false, false],
  ])("runs it again, once, if the later run %s", async (_, isCutShort, isSaved) => {
    const { ran, pass } = open()
    const first = await pass("1", undefined)
    const second = await pass("2", first, { isCutShort })
    const third = await pass("1", isSaved ? second : first)
    await pass("1", third)
    await pass("1", first)
    expect(ran).toEqual(["1", "2", "1"])
  })

  it("finishes it, if the status of going back is lost as well", async () => {
    const { ran, pass } = open()
    const first = await pass("1", undefined)
    await pass("2", first)
    await pass("1", first, { isCutShort: true })
    await pass("1", await pass("1", first))
    expect(ran).toEqual(["1", "2", "1", "1"])
  })
})

it("believes the status over a record that could not be written since", async () => {
  const cluster = fakeCluster()
  const engine = createEngine({ cluster })
  onTestFinished(() => engine.close())
  const ran: string[] = []
  let status
  for (const key of ["1", "2", "2", "2"]) {
    const plan = Plan.make("deploy", [
      Task.custom("migrate", () => void ran.push(key), { once: key }),
    ])
    status = (await engine.reconcile(plan, { set: "shop", status, repair: true })).status
    cluster.deny({ verb: "write", kind: "Secret" })
  }
  expect(ran).toEqual(["1", "2"])
})
