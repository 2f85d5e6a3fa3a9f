import { setTimeout as sleep } from "node:timers/promises"
import type { ApiRequest, ApiResponse } from "#core"
import { type ApiServer, makeApiServer } from "../../packages/fake-backend/src/server/index.ts"
import { differences, makeMask, outcomeOf } from "./mask.ts"
import type { Json } from "./operations.ts"
import type { RealServer } from "./realServer.ts"

export type Side = "real" | "fake"

export type PerSide = (side: Side) => ApiRequest

export interface Exchange {
  readonly request: ApiRequest
  readonly real: ApiResponse
  readonly fake: ApiResponse
  readonly differences: ReadonlyArray<string>
}

export const CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"

export const apply = (path: string, body: unknown, query: object = {}): ApiRequest => ({
  method: "PATCH",
  path,
  query: { fieldManager: "test", ...query },
  headers: { "content-type": "application/apply-patch+yaml" },
  body,
})

export async function until(what: string, isSo: () => unknown, limitMs = 60_000): Promise<void> {
  const deadline = performance.now() + limitMs
  for (let pause = 5; !(await isSo()); pause = Math.min(pause * 2, 200)) {
    if (performance.now() > deadline) throw new Error(`Gave up waiting until ${what}`)
    await sleep(pause)
  }
}

const ownerTimes = (object: Json): Array<number> =>
  (object?.metadata?.managedFields ?? []).map(({ time }: Json) => Date.parse(time) || 0)

/** A real server and a new fake one, which get the same requests. */
export class Pair {
  readonly real: RealServer
  readonly fake: ApiServer
  #masks = { real: makeMask(), fake: makeMask() }
  #now = Date.now()

  constructor(real: RealServer, wrap: (fake: ApiServer) => ApiServer = (fake) => fake) {
    this.real = real
    let state = 1
    const random = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647
    this.fake = wrap(makeApiServer({ now: () => this.#now, random }))
  }

  send(request: ApiRequest): Promise<Exchange> {
    return this.sendEach(() => request)
  }

  /** For a request that quotes what its server has said before. */
  async sendEach(requestFor: PerSide): Promise<Exchange> {
    const request = requestFor("real")
    const started = Date.now()
    // Status 0: the server's handler panicked, and the connection was closed.
    const real = await this.real
      .send(request)
      .catch((error): ApiResponse => ({ status: 0, body: String(error) }))
    // The order of managedFields depends on the second of each write, so the fake gets the same one.
    const parent = request.path.replace(/\/scale$/, "")
    const written =
      parent === request.path ? real : await this.real.send({ method: "GET", path: parent })
    this.#now = Math.max(started, ...ownerTimes(written.body))
    const fake = this.fake.handle(requestFor("fake"))
    const found = this.compare(outcomeOf(request, real), outcomeOf(request, fake))
    return { request, real, fake, differences: found }
  }

  compare(real: Json, fake: Json): Array<string> {
    // What only one side shows must not shift its numbering.
    if (real?.status !== fake?.status) return differences(makeMask()(real), makeMask()(fake))
    // Nor may an answer that differs, since the comparison goes on after it.
    const masks = { real: this.#masks.real.fork(), fake: this.#masks.fake.fork() }
    const found = differences(masks.real(real), masks.fake(fake))
    if (found.length === 0) this.#masks = masks
    return found
  }

  async createNamespace(name: string): Promise<void> {
    const request = apply(`/api/v1/namespaces/${name}`, {
      apiVersion: "v1",
      kind: "Namespace",
      metadata: { name },
    })
    await this.real.send(request)
    this.fake.handle(request)
  }

  /** Applies a CRD, and waits until the real server has caught up with it. */
  async define(crd: Json): Promise<Exchange> {
    const path = `${CRDS}/${crd.metadata.name}`
    const exchange = await this.send(apply(path, crd))
    if (exchange.real.status >= 300) return exchange
    const { group, names, versions } = crd.spec
    const served = `/apis/${group}/${versions.find((one: Json) => one.served).name}/${names.plural}`
    // A later edition marks its versions deprecated, and the warning shows that it is in force.
    const isCurrent = ({ status, warnings = [] }: ApiResponse) =>
      status === 200 && warnings.length === (versions[0].deprecated ? 1 : 0)
    await until(`${served} answers`, async () =>
      isCurrent(await this.real.send({ method: "GET", path: served })),
    )
    return exchange
  }
}
