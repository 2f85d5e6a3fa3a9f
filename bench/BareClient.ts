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

/** The least that a client can do, and so the limit that the server sets. */
export class BareClient {
  readonly #session: ClientHttp2Session
  readonly #authorization: string

  constructor({ url, caFile, token }: Server) {
    this.#session = connect(url, { ca: readFileSync(caFile) })
    this.#authorization = `Bearer ${token}`
  }

  apply(object: KubeObject, subresource = ""): Promise<KubeObject> {
    const path = `${collectionOf(object)}/${object.metadata.name}${subresource}?fieldManager=bare&force=true`
    return this.#send(
      { ":method": "PATCH", ":path": path, "content-type": "application/apply-patch+yaml" },
      object,
    )
  }

  async applyAll(objects: ReadonlyArray<KubeObject>): Promise<void> {
    const queue = objects.values()
    const worker = async (): Promise<void> => {
      for (const object of queue) await this.apply(object)
    }
    await Promise.all(Array.from({ length: IN_FLIGHT }, worker))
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
    this.#session.destroy()
  }

  async #send(headers: Record<string, string>, body?: unknown): Promise<KubeObject> {
    const stream = this.#session.request({ ...headers, authorization: this.#authorization })
    const reply = (await json(body ? stream.end(JSON.stringify(body)) : stream)) as KubeObject
    if (reply.kind === "Status") throw new Error(`${headers[":path"]}: ${String(reply["message"])}`)
    return reply
  }
}
