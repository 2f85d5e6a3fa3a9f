// One random sequence: a kind, two names, and a few dozen operations by several managers.
import { setTimeout as sleep } from "node:timers/promises"
import fc from "fast-check"
import type { ApiRequest, RawWatchEvent } from "#core"
import { builtInKinds, type Kind } from "./builtInKinds.ts"
import { customKind } from "./customKinds.ts"
import { nameOf } from "./knownDifferences.ts"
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
  readonly beforeOnFake?: Json
  readonly definition?: Json
  /** The requests to these objects so far, as the real server got them. */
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
  /** Compares the first `count` events, or all. */
  async function compare(count: number | undefined, limitMs?: number): Promise<Exchange> {
    const wanted = count ?? events.fake.length
    // A watch that never catches up shows as missing events.
    await until("the watch has caught up", () => events.real.length >= wanted, limitMs).catch(
      () => {},
    )
    const [real, fake] = [
      { status: 200, body: events.real.slice(0, count) },
      { status: 200, body: events.fake.slice(0, count) },
    ]
    return { request: list, real, fake, differences: pair.compare(real.body, fake.body) }
  }
  return { stop, compare, count: () => events.fake.length }
}

type Watch = Awaited<ReturnType<typeof watchBoth>>

/** Frees what the objects hold, such as node ports. */
async function cleanUp({ real, fake }: Pair, place: Place): Promise<void> {
  const headers = { "content-type": "application/merge-patch+json" }
  const body = { gracePeriodSeconds: 0, propagationPolicy: "Background" }
  for (const name of place.names) {
    const path = `${collectionPath(place)}/${name}`
    const requests: Array<ApiRequest> = [
      { method: "DELETE", path, body },
      { method: "PATCH", path, headers, body: { metadata: { finalizers: null } } },
    ]
    for (const request of requests) {
      await real.send(request)
      fake.handle(request)
    }
  }
}

/** Sequences that run at the same time need different lanes. */
export async function runSequence(pair: Pair, seed: number, lane: number): Promise<Outcome> {
  const kind = kindFor(seed, lane)
  const outcome: Outcome = { kind: kind.kind, codes: [], events: 0, differences: [] }
  let place: Place
  let known: Record<Side, Array<Known>>
  let history: Array<ApiRequest>
  let definition: Json
  let starts = 0

  /** Moves to names that neither server has seen, so that the two hold the same objects again. */
  async function startAfresh(): Promise<void> {
    if (starts > 0) await cleanUp(pair, place)
    const id = `${seed}${starts++ > 0 ? `-${starts}` : ""}`
    place = { kind, namespace: `run-${id}`, names: [`a${id}`, `b${id}`] }
    known = { real: [{}, {}], fake: [{}, {}] }
    history = []
    await pair.createNamespace(place.namespace)
  }

  /** Gives whether the servers agree. */
  function record(exchange: Exchange, target?: number): boolean {
    if (exchange.differences.length === 0) return true
    outcome.differences.push({
      ...exchange,
      seed,
      kind: kind.kind,
      ...(target !== undefined && {
        before: known.real[target]!.live,
        beforeOnFake: known.fake[target]!.live,
      }),
      definition,
      history: [...history],
    })
    return false
  }

  /** Gives whether the servers still hold the same objects. */
  async function perform(operation: Operation): Promise<boolean> {
    const { target, verb, subresource, query } = operation

    let exchange = await pair.sendEach((side) => requestOf(operation, place, known[side][target]!))
    outcome.codes.push(exchange.real.status)
    history.push(exchange.request)
    const agrees = record(exchange, target)
    const succeeded = [exchange.real, exchange.fake].some(
      ({ status }) => status >= 200 && status < 300,
    )
    if (!succeeded || verb === "get" || verb === "list" || query.dryRun) return true
    if (!agrees) return false
    if (subresource === "scale" || verb === "delete" || verb === "clear") {
      const path = `${collectionPath(place)}/${place.names[target]}`
      exchange = { ...(await pair.send({ method: "GET", path })), request: exchange.request }
      if (!record(exchange, target)) return false
    }
    for (const side of ["real", "fake"] as const) {
      const live: Json = exchange[side].status < 300 ? exchange[side].body : undefined
      const firstVersion = known[side][target]!.firstVersion ?? live?.metadata.resourceVersion
      known[side][target] = { live, firstVersion }
    }
    return true
  }

  async function compareEvents(watch: Watch, count?: number): Promise<void> {
    // Once the two are known to disagree, events that are missing will hardly come.
    const limitMs = outcome.differences.every((one) => nameOf(one)) ? undefined : 2000
    const exchange = await watch.compare(count, limitMs).finally(watch.stop)
    outcome.events += (exchange.real.body as Json).length
    record(exchange)
  }

  async function runPart(operations: ReadonlyArray<Operation>, edition: Json): Promise<boolean> {
    if (edition) {
      definition = edition
      const defined = await pair.define(edition)
      outcome.codes.push(defined.real.status)
      if (!record(defined) || defined.real.status >= 300) return false
    }
    const repeated = operations.findLast(
      ({ verb, query }) => verb === "apply" && query.force && !query.dryRun,
    )
    const steps = repeated ? [...operations, repeated, repeated] : operations
    let watch = await watchBoth(pair, place)
    for (const [index, operation] of steps.entries()) {
      // A repeated write differs from a new one only once the clock has moved on.
      if (index > operations.length) await sleep(1000)
      const eventsBefore = watch.count()
      if (await perform(operation)) continue
      await compareEvents(watch, eventsBefore)
      await startAfresh()
      watch = await watchBoth(pair, place)
    }
    await compareEvents(watch)
    return true
  }

  await startAfresh()
  const operations = fc.sample(fc.noBias(operationOn(kind)), {
    seed,
    numRuns: kind.definitions ? 2 * PART : PART,
  })
  const [first, second]: ReadonlyArray<Json> = kind.definitions ?? []
  if ((await runPart(operations.slice(0, PART), first)) && second)
    await runPart(operations.slice(PART), second)
  await cleanUp(pair, place!)
  if (first) await pair.real.send({ method: "DELETE", path: `${CRDS}/${first.metadata.name}` })
  return outcome
}
