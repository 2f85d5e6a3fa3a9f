import type { Arena } from "../Arena.ts"
import { atMost, median, type Row, untilQuiet } from "../measure.ts"
import type { Shape, TasksResult } from "../workers/tasks.ts"

const COUNT = 2000

const STATIC = ["serial", "parallel", "toggle"] as const

export async function tasks(arena: Arena): Promise<Array<Row>> {
  const run = async (shape: Shape, count = COUNT, round = 0): Promise<TasksResult> => {
    await untilQuiet()
    return arena.runWorker("tasks", { shape, count, round })
  }
  const runs: Array<TasksResult & { readonly shape: Shape }> = []
  for (let round = 0; round < arena.rounds; round++) {
    for (const shape of ["one", ...STATIC] as const)
      runs.push({ shape, ...(await run(shape, COUNT, round)) })
  }
  const figures = (shape: Shape, figure: (result: TasksResult) => number): Array<number> =>
    runs.filter((it) => it.shape === shape).map(figure)
  const cpuMs = (shape: Shape): number => median(figures(shape, ({ first }) => first.cpuMs))

  const rows: Array<Row> = []
  for (const shape of STATIC) {
    const megabytes = Math.max(...figures(shape, ({ peakMegabytes }) => peakMegabytes))
    const writes = Math.max(...figures(shape, ({ first }) => first.recordWrites))
    const requests = Math.max(...figures(shape, ({ unchanged }) => unchanged.requests))
    const work = `2,000 ${shape} tasks`
    rows.push(atMost(2, { work, than: "the CPU of one task" }, [cpuMs(shape), cpuMs("one")]), {
      work,
      goal: "< 200 MB; ≤ 10 record writes; ≤ 30 requests when unchanged",
      measured: `${megabytes} MB; ${writes} writes; ${requests} requests`,
      isMet: megabytes < 200 && writes <= 10 && requests <= 30,
    })
  }
  for (const shape of ["custom", "values"] as const) {
    const [tenth, whole] = [await run(shape, COUNT / 10), await run(shape)]
    for (const pass of ["first", "unchanged"] as const) {
      const work = `2,000 ${shape} tasks, ${pass}`
      rows.push(atMost(12, { work, than: "a tenth of them" }, [whole[pass].ms, tenth[pass].ms]))
    }
  }
  return rows
}
