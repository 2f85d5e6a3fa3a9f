import { readFileSync } from "node:fs"
import { type ClientHttp2Session, connect } from "node:http2"
import { createInterface } from "node:readline"
import { json } from "node:stream/consumers"
import type { KubeObject } from "kubeplan"

export interface Server {
  readonly url: string
  readonly caFile: string
  readonly token: string
  readonly kubeconfig: string
}

export const IN_FLIGHT = 16

const collectionOf = ({ apiVersion, kind, metadata: { namespace } }: KubeObject): string =>
  `/${apiVersion === "v1" ? "api" : "apis"}/${apiVersion}${namespace ? `/namespaces/${namespace}` : ""}/${kind.toLowerCase()}s`

export async function sideBySide<A>(
  items: ReadonlyArray<A>,
  work: (item: A) => Promise<unknown>,
): Promise<void> {
  const queue = items.values()
  const worker = async (): Promise<void> => {
    for (const item of queue) await work(item)
  }
  await Promise.all(Array.from({ length: IN_FLIGHT }, worker))
}

/** The least that a client can do, and so the limit that the server sets. */
export class BareClient {
  readonly #connect: () => ClientHttp2Session
  readonly #authorization: string
  #open: ClientHttp2Session

  constructor({ url, caFile, token }: Server) {
    this.#connect = () => connect(url, { ca: readFileSync(caFile) })
    this.#open = this.#connect()
    this.#authorization = `Bearer ${token}`
  }

  /** The server closes a connection that has been idle for 90 seconds. */
  get #session(): ClientHttp2Session {
    if (this.#open.closed || this.#open.destroyed) this.#open = this.#connect()
    return this.#open
  }

  apply(object: KubeObject, subresource = ""): Promise<KubeObject> {
    const path = `${collectionOf(object)}/${object.metadata.name}${subresource}?fieldManager=bare&force=true`
    return this.#send(
      { ":method": "PATCH", ":path": path, "content-type": "application/apply-patch+yaml" },
      object,
    )
  }

  applyAll(objects: ReadonlyArray<KubeObject>): Promise<void> {
    return sideBySide(objects, (object) => this.apply(object))
  }

  async list(like: KubeObject, query = ""): Promise<ReadonlyArray<KubeObject>> {
    const list = await this.#send({ ":path": `${collectionOf(like)}?${query}` })
    const { apiVersion, kind } = like
    return (list["items"] as ReadonlyArray<KubeObject>).map((it) => ({ ...it, apiVersion, kind }))
  }

  /** The answer is dropped, also if it says that the object is missing. */
  async get(object: KubeObject): Promise<void> {
    const path = `${collectionOf(object)}/${object.metadata.name}`
    await json(this.#session.request({ ":path": path, authorization: this.#authorization }))
  }

  async delete(object: KubeObject): Promise<void> {
    await this.#send({
      ":method": "DELETE",
      ":path": `${collectionOf(object)}/${object.metadata.name}`,
    })
  }

  /** One metadata-only list for each kind. */
  async listAll(objects: ReadonlyArray<KubeObject>): Promise<void> {
    const accept = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"
    await Promise.all(
      [...new Set(objects.map(collectionOf))].map((path) => this.#send({ ":path": path, accept })),
    )
  }

  /** Resolves with the first later version of the object that passes the test. */
  async watchUntil(object: KubeObject, test: (object: KubeObject) => boolean): Promise<void> {
    const path = `${collectionOf(object)}?watch=true&resourceVersion=${object.metadata.resourceVersion}`
    const stream = this.#session.request({ ":path": path, authorization: this.#authorization })
    for await (const line of createInterface({ input: stream })) {
      if (test((JSON.parse(line) as { object: KubeObject }).object)) break
    }
    setImmediate(() => stream.close())
  }

  close(): void {
    this.#open.destroy()
  }

  async #send(headers: Record<string, string>, body?: unknown): Promise<KubeObject> {
    const stream = this.#session.request(
      { ...headers, authorization: this.#authorization },
      { endStream: !body },
    )
    const reply = (await json(body ? stream.end(JSON.stringify(body)) : stream)) as KubeObject
    if (reply["status"] === "Failure")
      throw new Error(`${headers[":path"]}: ${String(reply["message"])}`)
    return reply
  }
}
