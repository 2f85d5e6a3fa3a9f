// Sends each mistake to both servers as a dry run: in a new object, in an update, or in a status.
import type { ApiRequest } from "#core"
import { tally } from "../campaign.ts"
import { nameOf } from "../knownDifferences.ts"
import type { Json } from "../operations.ts"
import { Pair, type Side } from "../Pair.ts"
import type { RealServer } from "../realServer.ts"
import type { Difference } from "../sequence.ts"
import { type Mistake, mistakesIn, resourceOf, SPECIMENS, withMistake } from "./mistakes.ts"
import { randomMistakesIn } from "./randomMistakes.ts"
import { OWN_NAMESPACE, type Specimen } from "./specimen.ts"

export interface Trial extends Difference {
  readonly mistake: Mistake
  readonly write: "create" | "update" | "first status" | "next status"
}

const LANES = 4
const QUERY = { fieldManager: "test" }

export function collectionOf(object: Json, namespace: string): string {
  const { name, namespaced } = resourceOf(object)
  const root = object.apiVersion === "v1" ? "/api/v1" : `/apis/${object.apiVersion}`
  return `${root}${namespaced ? `/namespaces/${namespace}` : ""}/${name}`
}

async function trySpecimen(
  pair: Pair,
  { object: given, name: nameOf, isNeverStored }: Specimen,
  mistakes: ReadonlyArray<Mistake>,
  seed: number,
): Promise<Array<Trial>> {
  const namespace = `mistakes-${seed}`
  const { status, ...object } = JSON.parse(
    JSON.stringify(given).replaceAll(OWN_NAMESPACE, namespace),
  )
  object.metadata.name = nameOf?.(namespace, seed) ?? namespace
  const collection = collectionOf(object, namespace)
  const path = `${collection}/${object.metadata.name}`
  const trials: Array<Trial> = []
  let stored: Record<Side, Json> = { real: object, fake: object }

  type Write = (body: Json) => ApiRequest
  const create: Write = (body) => ({ method: "POST", path: collection, query: QUERY, body })
  const update: Write = (body) => ({ method: "PUT", path, query: QUERY, body })
  const setStatus: Write = (body) => ({ ...update(body), path: `${path}/status` })

  async function tryAll(write: Trial["write"], requestOf: Write): Promise<void> {
    for (const mistake of mistakes) {
      if ((mistake.path[0] === "status") !== write.endsWith("status")) continue
      if (!withMistake(stored.real, mistake)) continue
      const exchange = await pair.sendEach((side) => ({
        ...requestOf(withMistake(stored[side], mistake)),
        query: { ...QUERY, dryRun: "All" },
      }))
      trials.push({
        ...exchange,
        mistake,
        write,
        seed,
        kind: object.kind,
        before: stored.real,
        history: [],
      })
    }
  }

  async function store(requestOf: Write): Promise<void> {
    const { real, fake, differences } = await pair.sendEach((side) => requestOf(stored[side]))
    if (real.status >= 300 || fake.status >= 300)
      throw new Error(`${path} is no valid specimen: ${JSON.stringify([real.body, differences])}`)
    stored = { real: real.body, fake: fake.body }
  }

  if (resourceOf(object).namespaced) await pair.createNamespace(namespace)
  await tryAll("create", create)
  if (isNeverStored) return trials
  await store(create)
  if (status) {
    stored = { real: { ...stored.real, status }, fake: { ...stored.fake, status } }
    await tryAll("first status", setStatus)
    await store(setStatus)
    await tryAll("next status", setStatus)
  }
  await tryAll("update", update)
  await pair.real.send({ method: "DELETE", path, body: { gracePeriodSeconds: 0 } })
  return trials
}

/** Of somebody else's manifests, those that the real server takes. */
export async function validAmong(real: RealServer, specimens: ReadonlyArray<Specimen>) {
  const valid: Array<Specimen> = []
  for (const specimen of specimens) {
    const { object } = specimen
    const body = { ...object, metadata: { ...object.metadata, name: "specimen" } }
    const query = { dryRun: "All", fieldValidation: "Strict" }
    const path = collectionOf(object, "default")
    const { status } = await real.send({ method: "POST", path, query, body })
    if (status === 201) valid.push(specimen)
  }
  return valid
}

export interface Choice {
  readonly specimens?: ReadonlyArray<Specimen>
  readonly isChosen?: (mistake: Mistake, specimen: Specimen) => boolean
  /** Each specimen takes one seed, which no earlier run on this real server may have had. */
  readonly firstSeed?: number
  /** Draws so many mistakes for each specimen from the seed, in place of the systematic ones. */
  readonly draw?: { readonly seed: number; readonly count: number }
}

export async function compareMistakes(
  real: RealServer,
  { specimens = SPECIMENS, isChosen = () => true, firstSeed = 1, draw }: Choice = {},
): Promise<Array<Trial>> {
  const work = (
    draw
      ? specimens.map((specimen, index) => ({
          specimen,
          mistakes: randomMistakesIn(specimen, `${draw.seed}/${index}`, draw.count),
        }))
      : mistakesIn(specimens)
  ).entries()
  const trials: Array<Trial> = []
  async function runLane(): Promise<void> {
    for (const [index, { specimen, mistakes }] of work) {
      const chosen = mistakes.filter((mistake) => isChosen(mistake, specimen))
      if (chosen.length > 0)
        trials.push(...(await trySpecimen(new Pair(real), specimen, chosen, firstSeed + index)))
    }
  }
  await Promise.all(Array.from({ length: LANES }, runLane))
  return trials
}

const isRefusal = ({ status }: { status: number }) => status >= 400

export function summariseTrials(trials: ReadonlyArray<Trial>) {
  const refused = trials.filter(({ real }) => isRefusal(real))
  const accepted = trials.filter(({ real }) => real.status > 0 && !isRefusal(real))
  return {
    trials: trials.length,
    kinds: new Set(trials.map(({ kind }) => kind)).size,
    fields: new Set(trials.map(({ mistake }) => mistake.field)).size,
    refused: refused.length,
    refusedButAcceptedByFake: refused.filter(({ fake }) => !isRefusal(fake)).length,
    accepted: accepted.length,
    acceptedButRefusedByFake: accepted.filter(({ fake }) => isRefusal(fake)).length,
    differences: tally(
      trials
        .filter(({ differences }) => differences.length > 0)
        .map((one) => nameOf(one) ?? "unexplained"),
    ),
  }
}
