// Scripted requests for what random sequences do not reach.
import type { ApiRequest } from "#core"
import type { Json } from "../operations.ts"
import { type Pair, until } from "../Pair.ts"

export class Script {
  readonly pair: Pair
  /** Unique to this run of the scenario: a namespace that exists, and a part of other names. */
  readonly id: string
  readonly differences: Array<string> = []

  constructor(pair: Pair, id: string) {
    this.pair = pair
    this.id = id
  }

  /** Sends to both servers, and notes where they differ from each other or from `code`. */
  async same(code: number, request: ApiRequest, { warnings = false } = {}): Promise<Json> {
    const { real, fake, differences } = await this.pair.send(request)
    const more = warnings ? this.pair.compare(real.warnings, fake.warnings ?? []) : []
    if (real.status !== code) more.push(`expected ${code}, real ${real.status}`)
    const messages = [real, fake].flatMap(({ body }: Json) => body?.message?.slice(0, 300) ?? [])
    for (const line of [...differences, ...more]) {
      this.differences.push(
        [`${request.method} ${request.path} ${line.slice(0, 400)}`, ...messages].join(" / "),
      )
    }
    return fake.body
  }

  /** Waits for the real server's own controllers, which the fake's do not need. */
  settle(request: ApiRequest, isDone: (body: Json, code: number) => unknown): Promise<void> {
    return until(`${request.path} has settled`, async () => {
      const { body, status } = await this.pair.real.send(request)
      return isDone(body, status)
    })
  }

  /** Compares a part of two answers, where the rest depends on what else the real server holds. */
  async samePart(request: ApiRequest, part: (body: Json) => Json): Promise<void> {
    const { real, fake } = await this.pair.send(request)
    const found = this.pair.compare(part(real.body) ?? "nothing", part(fake.body))
    this.differences.push(...found.map((line) => `${request.path} ${line.slice(0, 400)}`))
  }
}

export type Scenarios = Readonly<Record<string, (script: Script) => Promise<void>>>

const withBody =
  (method: ApiRequest["method"], type?: string) =>
  (path: string, body?: unknown, query: object = {}): ApiRequest => ({
    method,
    path,
    query: { fieldManager: "test", ...query },
    ...(type && { headers: { "content-type": type } }),
    body,
  })

export const get = (path: string, query = {}, accept = "application/json"): ApiRequest => ({
  method: "GET",
  path,
  query,
  headers: { accept },
})
export const post = withBody("POST")
export const put = withBody("PUT")
export const remove = withBody("DELETE")
export const mergePatch = withBody("PATCH", "application/merge-patch+json")
export const strategicPatch = withBody("PATCH", "application/strategic-merge-patch+json")

export const AGGREGATED = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList"

export const configMap = (name: string, data: object = {}, metadata: object = {}) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name, ...metadata },
  data,
})

export const template = {
  metadata: { labels: { app: "a" } },
  spec: { containers: [{ name: "a", image: "app:1" }] },
}
