// Sends the same requests to a real server and to the fake's, and compares the wording too.
import { afterAll, beforeAll, expect } from "vitest"
import type { ApiRequest, ApiResponse } from "#core"
import type { Json } from "../differential/operations.ts"
import { Pair, until } from "../differential/Pair.ts"
import { connect } from "../differential/realServer.ts"
import { post } from "../differential/scenarios/scenario.ts"
import type { ControlPlane } from "../support/controlPlane.ts"

export const dryRun = (path: string, body: unknown): ApiRequest =>
  post(path, body, { dryRun: "All" })

export const as = (user: string, request: ApiRequest): ApiRequest => ({
  ...request,
  headers: { ...request.headers, "impersonate-user": user },
})

/** What of a response's words is compared. */
export type Wording = (response: ApiResponse) => unknown

const messageAndWarnings: Wording = ({ body, warnings = [] }) => [(body as Json)?.message, warnings]

export class Comparison {
  readonly pair: Pair

  constructor(pair: Pair) {
    this.pair = pair
  }

  /** Both must answer with `code`, and alike. Gives the fake's body. */
  async same(code: number, request: ApiRequest, wording = messageAndWarnings): Promise<Json> {
    const { real, fake, differences } = await this.pair.send(request)
    const said = (real.body as Json)?.message
    expect.soft([real.status, differences, wording(fake)], said).toEqual([code, [], wording(real)])
    return fake.body
  }

  /** The real server's admission reads from caches, so this first waits for them to give `code`. */
  async soon(
    code: number,
    request: ApiRequest,
    isCurrent: (response: ApiResponse) => unknown = () => true,
  ): Promise<Json> {
    const rehearsal = { ...request, query: { ...request.query, dryRun: "All" } }
    await until(`${request.path} gets ${code}`, async () => {
      const response = await this.pair.real.send(rehearsal)
      return response.status === code && isCurrent(response)
    })
    return this.same(code, request)
  }

  /** Gives the path of the namespace's core kinds. */
  async namespace(name: string, labels: object = {}): Promise<string> {
    await this.same(201, post("/api/v1/namespaces", { metadata: { name, labels } }))
    return `/api/v1/namespaces/${name}`
  }
}

/** Call it in a suite. Each call of the result has a new fake. */
export function comparisons(plane: () => ControlPlane): () => Comparison {
  let real: ReturnType<typeof connect>
  beforeAll(() => {
    real = connect(plane())
  })
  afterAll(() => real.close())
  return () => new Comparison(new Pair(real))
}
