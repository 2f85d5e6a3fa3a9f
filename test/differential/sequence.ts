// One random sequence: a kind, two names, and a few dozen operations by several managers.
import fc from "fast-check"
import type { ApiRequest, RawWatchEvent } from "#core"
import { builtInKinds, type Kind } from "./builtInKinds.ts"
import { customKind } from "./customKinds.ts"
import {
  collectionPath,
  type Json,
  type Known,
  operationsOn,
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
}

export interface Outcome {
  readonly kind: string
  /** The real server's status code for each operation compared. */
  readonly codes: Array<number>
  readonly events: number
  readonly differences: Array<Difference>
}

const LENGTH = { builtIn: 40, custom: 60 }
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
  return async (diverged: boolean) => {
    // A watch that never catches up shows as missing events.
    await until(
      "the watch has caught up",
      () => diverged || events.real.length >= events.fake.length,
    ).catch(() => {})
    stop()
    if (diverged) return { count: 0, differences: [], list }
    return { count: events.real.length, differences: pair.compare(events.real, events.fake), list }
  }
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
  const [codes, differences]: [Array<number>, Array<Difference>] = [[], []]
  const [definition] = kind.definitions ?? []

  function record(exchange: Exchange, before?: Json): void {
    if (exchange.differences.length > 0)
      differences.push({ ...exchange, seed, kind: kind.kind, before, definition })
  }

  await pair.createNamespace(place.namespace)
  if (definition) {
    const defined = await pair.define(definition)
    record(defined)
    codes.push(defined.real.status)
    if (defined.real.status !== 201 || defined.fake.status !== 201)
      return { kind: kind.kind, codes, events: 0, differences }
  }
  const endWatch = await watchBoth(pair, place)
  let diverged = false
  for (const operation of draw(
    operationsOn(kind, definition ? LENGTH.custom : LENGTH.builtIn),
    seed,
  )) {
    const { target, verb, subresource } = operation
    const before = known.real[target]!.live
    let exchange = await pair.send((side) => requestOf(operation, place, known[side][target]!))
    codes.push(exchange.real.status)
    record(exchange, before)
    const wrote = [exchange.real, exchange.fake].some(({ status }) => status < 300)
    if (!wrote || verb === "get" || verb === "list" || operation.query.dryRun) continue
    if (
      exchange.differences.length === 0 &&
      (subresource === "scale" || verb === "delete" || verb === "clear")
    ) {
      const stored = await pair.send({
        method: "GET",
        path: `${collectionPath(place)}/${place.names[target]}`,
      })
      exchange = { ...stored, request: exchange.request }
      record(exchange, before)
    }
    // From here on the two would differ in everything.
    if ((diverged = exchange.differences.length > 0)) break
    for (const side of ["real", "fake"] as const) {
      const live: Json = exchange[side].status < 300 ? exchange[side].body : undefined
      known[side][target] = {
        live,
        firstVersion: known[side][target]!.firstVersion ?? live?.metadata.resourceVersion,
      }
    }
  }
  const watched = await endWatch(diverged)
  const none = { status: 200, body: "watch events" }
  record({ request: watched.list, real: none, fake: none, differences: watched.differences })
  await cleanUp(pair, place)
  return { kind: kind.kind, codes, events: watched.count, differences }
}
