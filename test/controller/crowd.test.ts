// A controller with more owners than its cache keeps parsed.
import { expect, it } from "vitest"
import { Task } from "kubeplan/promise"
import { MAX_PARSED_SETS } from "../../packages/core/src/live/Compactor.ts"
import { app, configMap, planOf, scene } from "./support.ts"

const owners = Array.from({ length: MAX_PARSED_SETS + 12 }, (_, index) => app(`a${index}`))
const namesOf = (some) => some.map(({ metadata }) => metadata.name).sort()
const settled = ({ cluster }) => cluster.advance("20 seconds")

it("mends every owner, prunes and tears down, and is silent in between and after a restart", async () => {
  const data = { text: 'a "quoted" \\ é' }
  const plan = ({ metadata: { name }, spec }) =>
    planOf(Task.apply("config", [configMap(spec.name ?? name, data)]), Task.prune("rest"))
  const world = scene({ plan }, { objects: owners })
  const { cluster, start, names, requestsDuring, problems } = world
  const first = await start()
  await settled(world)
  await first.close()
  cluster.clearRequests()
  await start()
  await settled(world)
  expect(cluster.requests({ verb: ["get", "write"], namespace: "default" })).toEqual([])

  const meddle = () =>
    namesOf(owners).forEach((name, index) =>
      index % 2 ? cluster.delete(configMap(name)) : cluster.patch(configMap(name), { data: null }),
    )
  const expectMended = async () => {
    await settled(world)
    expect(cluster.list("ConfigMap").map((it) => it.data)).toEqual(owners.map(() => data))
  }
  meddle()
  await expectMended()

  const outage = cluster.fail({ verb: ["watch", "list"], as: 503 })
  cluster.fail({ verb: "watch", as: "watch-expired", for: "1 second" })
  await cluster.advance("2 seconds")
  meddle()
  outage.clear()
  await expectMended()
  expect(await requestsDuring("1 minute")).toEqual([])

  for (const it of owners) cluster.patch(it, { spec: { name: `new-${it.metadata.name}` } })
  await settled(world)
  expect(names("ConfigMap").sort()).toEqual(namesOf(owners).map((name) => `new-${name}`))
  for (const it of owners) cluster.delete(it)
  await settled(world)
  expect([names("App"), names("ConfigMap"), names("Secret"), problems()]).toEqual([[], [], [], []])
})

it("hears of a member and of a source while a new owner waits behind the others", async () => {
  const passes = []
  let waiting = []
  const copy = (name) =>
    Task.custom("copy", async ({ cluster, apply }) => {
      const source = await cluster.get(configMap(`source-${name}`))
      return apply([configMap(name, { copied: `${source !== undefined}` })])
    })
  const plan = ({ metadata: { name } }) => {
    if (passes.push(name) === 10) {
      waiting = passes.filter((it) => passes.indexOf(it) === passes.lastIndexOf(it)).slice(0, 2)
      cluster.delete(configMap(waiting[0]))
      cluster.apply(configMap(`source-${waiting[1]}`))
    }
    return planOf(copy(name))
  }
  const world = scene({ plan, workers: 1 }, { objects: owners.slice(0, 30) })
  const { cluster } = world
  await world.start()
  await settled(world)
  expect(waiting.map((name) => cluster.get(configMap(name))?.data)).toEqual([
    { copied: "false" },
    { copied: "true" },
  ])
})
