// One random sequence: a kind, two names, and a few dozen operations by several managers.
import { setTimeout as sleep } from "node:timers/promises"
import fc from "fast-check"
import type { ApiRequest, RawWatchEvent } from "#core"
import { builtInKinds, type Kind } from "./builtInKinds.ts"
import { customKind } from "./customKinds.ts"
import {
  collectionPath,
  type Json,
  type Known,
  type Operation,
  operationOn,
  type Place,
  requestOf,
} from "./operations.ts"
import { CRDS, type Exchange, type Pair, type Side, until } from "./Pair.ts"

export interface Difference extends Exchange {
  readonly seed: number
  readonly kind: string
  /** The object on the real server before the request. */
  readonly before?: Json
  readonly definition?: Json
  /** The requests of the sequence so far, as the real server got them. */
  readonly history: ReadonlyArray<ApiRequest>
}

export interface Outcome {
  readonly kind: string
  /** The real server's status code for each operation compared. */
  readonly codes: Array<number>
  events: number
  readonly differences: Array<Difference>
}

/** Operations in a sequence. A custom resource gets as many again, after its CRD has changed. */
const PART = 40
/** Below the range that the servers allocate from. */
const FIXED_NODE_PORTS = 30_001

const draw = <A>(arbitrary: fc.Arbitrary<A>, seed: number): A =>
  fc.sample(fc.noBias(arbitrary), { seed, numRuns: 1 })[0]!

/** Kinds take turns, so that a short run meets them all. Every fourth sequence has a new CRD. */
function kindFor(seed: number, lane: number): Kind {
  if (seed % 4 === 3) return draw(customKind(`s${seed}.example.com`), seed)
  const kinds = builtInKinds(FIXED_NODE_PORTS + lane)
  return kinds[(seed - Math.floor(seed / 4)) % kinds.length]!
}

async function watchBoth(pair: Pair, place: Place) {
  const path = collectionPath(place)
  const events = { real: [] as Array<RawWatchEvent>, fake: [] as Array<RawWatchEvent> }
  const query = place.kind.clusterScoped
    ? { fieldSelector: `metadata.name=${place.names[0]}` }
    : { labelSelector: "a!=c" }
  const list: ApiRequest = { method: "GET", path, query }
  const from = ({ body }: Json): ApiRequest => ({
    ...list,
    query: { ...query, watch: "true", resourceVersion: body.metadata.resourceVersion },
  })
  pair.fake.watch(from(pair.fake.handle(list)), {
    event: (event) => events.fake.push(event),
    end: () => {},
  })
  const stop = await pair.real.watch(from(await pair.real.send(list)), events.real)
  async function compare(): Promise<Exchange> {
    // A watch that never catches up shows as missing events.
    await until("the watch has caught up", () => events.real.length >= events.fake.length).catch(
      () => {},
    )
    const [real, fake] = [
      { status: 200, body: events.real },
      { status: 200, body: events.fake },
    ]
    return { request: list, real, fake, differences: pair.compare(events.real, events.fake) }
  }
  return { stop, compare }
}

async function cleanUp({ real }: Pair, place: Place): Promise<void> {
  const headers = { "content-type": "application/merge-patch+json" }
  for (const name of place.names) {
    const path = `${collectionPath(place)}/${name}`
    await real.send({
      method: "DELETE",
      path,
      body: { gracePeriodSeconds: 0, propagationPolicy: "Background" },
    })
    await real.send({ method: "PATCH", path, headers, body: { metadata: { finalizers: null } } })
  }
  const [definition]: ReadonlyArray<Json> = place.kind.definitions ?? []
  if (definition) await real.send({ method: "DELETE", path: `${CRDS}/${definition.metadata.name}` })
}

/** Sequences that run at the same time need different lanes. */
export async function runSequence(pair: Pair, seed: number, lane: number): Promise<Outcome> {
  const kind = kindFor(seed, lane)
  const place = { kind, namespace: `run-${seed}`, names: [`a${seed}`, `b${seed}`] }
  const known: Record<Side, Array<Known>> = { real: [{}, {}], fake: [{}, {}] }
  const outcome: Outcome = { kind: kind.kind, codes: [], events: 0, differences: [] }
  const history: Array<ApiRequest> = []
  let definition: Json

  /** Gives whether the servers agree. */
  function record(exchange: Exchange, before?: Json): boolean {
    if (exchange.differences.length === 0) return true
    outcome.differences.push({
      ...exchange,
      seed,
      kind: kind.kind,
      before,
      definition,
      history: [...history],
    })
    return false
  }

  /** Gives whether the servers still hold the same objects. */
  async function perform(operation: Operation): Promise<boolean> {
    const { target, verb, subresource, query } = operation
    const before = known.real[target]!.live
    let exchange = await pair.sendEach((side) => requestOf(operation, place, known[side][target]!))
    outcome.codes.push(exchange.real.status)
    history.push(exchange.request)
    const agrees = record(exchange, before)
    const succeeded = [exchange.real, exchange.fake].some(
      ({ status }) => status >= 200 && status < 300,
    )
    if (!succeeded || verb === "get" || verb === "list" || query.dryRun) return true
    if (!agrees) return false
    if (subresource === "scale" || verb === "delete" || verb === "clear") {
      const path = `${collectionPath(place)}/${place.names[target]}`
      exchange = { ...(await pair.send({ method: "GET", path })), request: exchange.request }
      if (!record(exchange, before)) return false
    }
    for (const side of ["real", "fake"] as const) {
      const live: Json = exchange[side].status < 300 ? exchange[side].body : undefined
      const firstVersion = known[side][target]!.firstVersion ?? live?.metadata.resourceVersion
      known[side][target] = { live, firstVersion }
    }
    return true
  }

  async function runPart(operations: ReadonlyArray<Operation>, edition: Json): Promise<boolean> {
    if (edition) {
      definition = edition
      const defined = await pair.define(edition)
      outcome.codes.push(defined.real.status)
      if (!record(defined) || defined.real.status >= 300) return false
    }
    const watch = await watchBoth(pair, place)
    try {
      for (const operation of operations) if (!(await perform(operation))) return false
      // A repeated write differs from a new one only once the clock has moved on.
      const repeated = operations.findLast(
        ({ verb, query }) => verb === "apply" && query.force && !query.dryRun,
      )
      for (const pause of repeated ? [0, 1000] : []) {
        await sleep(pause)
        if (!(await perform(repeated!))) return false
      }
      const exchange = await watch.compare()
      outcome.events += (exchange.real.body as Json).length
      return record(exchange)
    } finally {
      watch.stop()
    }
  }

  await pair.createNamespace(place.namespace)
  const operations = fc.sample(fc.noBias(operationOn(kind)), {
    seed,
    numRuns: kind.definitions ? 2 * PART : PART,
  })
  const [first, second] = kind.definitions ?? []
  if ((await runPart(operations.slice(0, PART), first)) && second)
    await runPart(operations.slice(PART), second)
  await cleanUp(pair, place)
  return outcome
}
