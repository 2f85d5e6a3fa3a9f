import type { Arena } from "../Arena.ts"
import { atMost, milliseconds, type Row, seconds, times } from "../measure.ts"
import type { FakeResult } from "../workers/fake.ts"
import type { LibraryResult } from "../workers/library.ts"
import type { NextStepResult } from "../workers/nextStep.ts"
import type { ScaleResult } from "../workers/scale.ts"

export async function library(arena: Arena): Promise<Array<Row>> {
  const { oursMs, bareMs, changes, cachedMs, stringifyMs, cachedRequests, repairs } =
    await arena.runWorker<LibraryResult>("library")
  return [
    atMost(1.15, { work: "Library, warm, first apply", than: "the bare client" }, [oursMs, bareMs]),
    atMost(
      5,
      { work: "Watch cache, idle pass", than: "JSON.stringify" },
      [cachedMs, stringifyMs],
      milliseconds,
    ),
    {
      work: "Library, 10 of 1,000 changed",
      goal: "10 object writes",
      measured: `${changes.objects}, and ${changes.record} of the record`,
      isMet: changes.objects === 10,
    },
    {
      work: "Watch cache, unchanged",
      goal: "no request; drift repaired",
      measured: `${cachedRequests} requests; one edit undone by ${repairs.objects} write, and ${repairs.record} of the record`,
      isMet: cachedRequests === 0 && repairs.objects === 1,
    },
  ]
}

export async function nextStep(arena: Arena): Promise<Array<Row>> {
  const { ours, bare } = await arena.runWorker<NextStepResult>("nextStep")
  return (["started", "applied"] as const).map((moment) => ({
    work:
      moment === "started"
        ? "Ready, until the next step starts"
        : "Ready, until the next step's object is stored",
    goal: "≤ 2× a bare watch",
    measured: `${times(ours[moment] / bare[moment])} (${milliseconds(ours[moment])} to ${milliseconds(bare[moment])})`,
    isMet: ours[moment] <= 2 * bare[moment],
  }))
}

export async function fake(arena: Arena): Promise<Array<Row>> {
  const { fakePerSecond, coldPerSecond, realPerSecond, createMs, firstCreateMs } =
    await arena.runWorker<FakeResult>("fake")
  const share = Math.round(arena.startMs / createMs)
  return [
    {
      work: "Fake, applies a second",
      goal: "≥ 20× the real server",
      measured: `${times(fakePerSecond / realPerSecond)} (${Math.round(fakePerSecond)} to ${Math.round(realPerSecond)}; the first thousand in a process, ${Math.round(coldPerSecond)})`,
      isMet: fakePerSecond >= 20 * realPerSecond,
    },
    {
      work: "Fake, new cluster and first request",
      goal: "≤ 1/1000 of the real start",
      measured: `1/${share} (${milliseconds(createMs)} to ${seconds(arena.startMs)}; the first in a process, ${milliseconds(firstCreateMs)})`,
      isMet: share >= 1000,
    },
  ]
}

async function tenfold(
  arena: Arena,
  work: string,
  sizes: ReadonlyArray<{ owners: number; objects: number }>,
): Promise<Array<Row>> {
  const results: Array<ScaleResult> = []
  for (const size of sizes) results.push(await arena.runWorker<ScaleResult>("scale", size))
  const [tenth, whole] = results as [ScaleResult, ScaleResult]
  const growth = (run: "firstMs" | "unchangedMs"): Row => ({
    work: `${work}, ${run === "firstMs" ? "first apply" : "unchanged"}`,
    goal: "≤ 12× a tenth of it",
    measured: `${times(whole[run] / tenth[run])} (${seconds(whole[run])} to ${seconds(tenth[run])})`,
    isMet: whole[run] <= 12 * tenth[run],
  })
  const footprint = {
    work: `${work}, footprint`,
    goal: "< 400 MB; watches do not grow",
    measured: `${whole.peakMegabytes} MB; ${whole.watches} watches to ${tenth.watches}; ${whole.unchangedRequests} requests when unchanged`,
    isMet: whole.peakMegabytes < 400 && whole.watches <= tenth.watches,
  }
  return [growth("firstMs"), growth("unchangedMs"), footprint]
}

export const objects = (arena: Arena): Promise<Array<Row>> =>
  tenfold(
    arena,
    "10,000 objects",
    [1000, 10_000].map((count) => ({ owners: 1, objects: count })),
  )

export const owners = (arena: Arena): Promise<Array<Row>> =>
  tenfold(
    arena,
    "1,000 owners of 10",
    [100, 1000].map((count) => ({ owners: count, objects: 10 })),
  )
