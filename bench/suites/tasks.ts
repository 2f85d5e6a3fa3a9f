import type { Arena } from "../Arena.ts"
import { atMost, type Row, untilQuiet } from "../measure.ts"
import type { Shape, TasksResult } from "../workers/tasks.ts"

const COUNT = 2000

export async function tasks(arena: Arena): Promise<Array<Row>> {
  const run = async (shape: Shape, count = COUNT): Promise<TasksResult> => {
    await untilQuiet()
    return arena.runWorker("tasks", { shape, count })
  }
  const rows: Array<Row> = []
  const one = await run("one")
  for (const shape of ["serial", "parallel", "toggle"] as const) {
    const { first, unchanged, peakMegabytes } = await run(shape)
    const work = `2,000 ${shape} tasks`
    rows.push(atMost(2, { work, than: "the CPU of one task" }, [first.cpuMs, one.first.cpuMs]), {
      work,
      goal: "< 200 MB; ≤ 10 record writes; ≤ 30 requests when unchanged",
      measured: `${peakMegabytes} MB; ${first.recordWrites} writes; ${unchanged.requests} requests`,
      isMet: peakMegabytes < 200 && first.recordWrites <= 10 && unchanged.requests <= 30,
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
