import { readFileSync } from "node:fs"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import type { ApiRequest, ApiResponse } from "#core"
import {
  type ApiServer,
  buildCatalogue,
  bundledCatalogue,
} from "../../packages/fake-backend/src/server/index.ts"
import { describeOnRealServer } from "../support/suites.ts"
import { runCampaign, summarise, unexplained } from "./campaign.ts"
import { KNOWN_DIFFERENCES, nameOf } from "./knownDifferences.ts"
import { compareMistakes, summariseTrials } from "./mistakes/compareMistakes.ts"
import type { Json } from "./operations.ts"
import { Pair } from "./Pair.ts"
import { catalogueDocuments, COMPARED_SERVER, connect, type RealServer } from "./realServer.ts"
import { runScenario, scenarios } from "./scenarios/index.ts"
import { runSequence } from "./sequence.ts"

const SEQUENCES = 116

type Fault = (request: ApiRequest, handle: ApiServer["handle"]) => ApiResponse

const editing =
  (edit: (body: Json) => unknown): Fault =>
  (request, handle) => {
    const response = handle(request)
    if ((response.body as Json)?.metadata?.uid) edit(response.body)
    return response
  }

const FAULTS: Record<string, Fault> = {
  "never reports a conflict": (request, handle) =>
    handle(
      request.headers?.["content-type"]?.includes("apply")
        ? { ...request, query: { ...request.query, force: "true" } }
        : request,
    ),
  "ignores dry runs": (request, handle) => {
    const query = { ...request.query }
    delete query.dryRun
    return handle({ ...request, query })
  },
  "words an immutable field in its own way": (request, handle) =>
    JSON.parse(JSON.stringify(handle(request)).replaceAll("immutable", "fixed")),
  "forgets one owner": editing(({ metadata }) => metadata.managedFields?.splice(1, 1)),
  "never changes a version": editing(({ metadata }) => (metadata.resourceVersion &&= "7")),
}

describeOnRealServer("the fake beside a real server", COMPARED_SERVER, (plane) => {
  let real: RealServer
  beforeAll(() => {
    real = connect(plane())
  })
  afterAll(() => real.close())

  it("ships the catalogue that this server gives", async () => {
    expect(buildCatalogue(await catalogueDocuments(real))).toEqual(bundledCatalogue())
  })

  it("agrees on 5,000 random operations", { timeout: 900_000 }, async () => {
    const outcomes = await runCampaign(real, 0, ({ started }) => started < SEQUENCES)
    const found = outcomes
      .flatMap(unexplained)
      .map(({ seed, request, differences }) => ({ seed, request, differences }))
    expect(found).toEqual([])
    const { operations, builtInKinds, customKinds, codes, differences } = summarise(outcomes)
    expect(operations).toBeGreaterThanOrEqual(5000)
    expect(builtInKinds).toBeGreaterThanOrEqual(30)
    expect(customKinds).toBeGreaterThanOrEqual(25)
    // A run in which nearly everything is refused, or explained away, would prove little.
    expect(codes[200]! + codes[201]!).toBeGreaterThan(operations * 0.4)
    for (const code of [400, 404, 409, 422, 500]) expect(codes[code]).toBeGreaterThan(20)
    expect(Object.values(differences).reduce((sum, count) => sum + count, 0)).toBeLessThan(
      operations * 0.005,
    )
  })

  it("answers an eighth of the plausible mistakes alike", { timeout: 900_000 }, async () => {
    let count = 0
    const trials = await compareMistakes(real, { isChosen: () => count++ % 8 === 0 })
    const differing = trials.filter(({ differences }) => differences.length > 0)
    const found = differing
      .filter((trial) => !nameOf(trial))
      .map(({ kind, write, mistake: { path, what }, differences }) => ({
        kind,
        write,
        path,
        what,
        differences,
      }))
    expect(found).toEqual([])
    const { refused, accepted, kinds } = summariseTrials(trials)
    expect(refused).toBeGreaterThan(1500)
    expect(accepted).toBeGreaterThan(800)
    expect(kinds).toBeGreaterThanOrEqual(50)
    expect(differing.length).toBeLessThan(trials.length * 0.01)
  })

  it.for(Object.entries(FAULTS).map(([name, fault], index) => ({ name, fault, index })))(
    "notices a fake that $name",
    async ({ fault, index }) => {
      const broken = (fake: ApiServer): ApiServer => ({
        ...fake,
        handle: (request) => fault(request, fake.handle),
      })
      const found: Array<unknown> = []
      // Seeds that are multiples of four are of built-in kinds, which need no waiting.
      for (let attempt = 0; attempt < 10 && found.length === 0; attempt++) {
        const outcome = await runSequence(
          new Pair(real, broken),
          1000 + 160 * index + 4 * attempt,
          0,
        )
        found.push(...unexplained(outcome))
      }
      expect(found).not.toEqual([])
    },
  )

  describe("in scripted scenarios", () => {
    it.for(Object.keys(scenarios).map((name, index) => [name, `scenario-${index}`] as const))(
      "%s",
      async ([name, id]) => expect(await runScenario(real, name, id)).toEqual([]),
    )
  })
})

it("documents each known difference", () => {
  const page = readFileSync(new URL("../../docs/fake-differences.md", import.meta.url), "utf8")
  for (const name of Object.keys(KNOWN_DIFFERENCES)) expect(page).toContain(`| ${name} |`)
})
