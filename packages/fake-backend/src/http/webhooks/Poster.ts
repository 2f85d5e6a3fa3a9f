import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from "node:worker_threads"

export interface Post {
  /** Options of `https.request`. */
  readonly target: object
  readonly body: string
  readonly timeoutMs: number
}

type Reply = { readonly status: number; readonly text: string } | { readonly error: string }

/**
 * The worker's code is a string, so that it runs the same from source, from `dist` and in the CLI's
 * bundle.
 */
const THREAD = `
const { request } = require("node:https")
const { text } = require("node:stream/consumers")
require("node:worker_threads").parentPort.on("message", ({ target, body, timeoutMs, port, done }) => {
  const headers = { "content-type": "application/json", accept: "application/json" }
  const signal = AbortSignal.timeout(timeoutMs)
  new Promise((resolve, reject) => {
    request({ ...target, method: "POST", agent: false, headers, signal }, resolve).on("error", reject).end(body)
  })
    .then(async (response) => ({ status: response.statusCode, text: await text(response) }))
    .catch((error) => ({ error: signal.aborted ? "context deadline exceeded" : error.message }))
    .then((reply) => {
      port.postMessage(reply)
      Atomics.store(done, 0, 1)
      Atomics.notify(done, 0)
    })
})`

const THREAD_START_MS = 5000

function jsonOf(reply: Reply): unknown {
  if ("error" in reply) throw new Error(reply.error)
  if (reply.status !== 200) throw new Error(`the webhook answered with status ${reply.status}`)
  try {
    return JSON.parse(reply.text)
  } catch {
    // The parser's own message would quote the answer, which may hold a Secret.
    throw new Error("the webhook's answer is not JSON")
  }
}

/** Posts JSON from a worker thread, so that synchronous code can block until the answer comes. */
export class Poster {
  #worker: Worker | undefined
  readonly #waiting = new Set<MessagePort>()

  async post(post: Post): Promise<unknown> {
    const { port } = this.#start(post)
    this.#waiting.add(port)
    const reply = await new Promise<Reply>((resolve) => {
      port.once("message", resolve).once("close", () => resolve({ error: "the server has closed" }))
    })
    this.#waiting.delete(port)
    port.close()
    return jsonOf(reply)
  }

  /** Blocks the calling thread until the answer comes or the timeout passes. */
  postAndBlock(post: Post): unknown {
    const { port, done } = this.#start(post)
    Atomics.wait(done, 0, 0, post.timeoutMs + THREAD_START_MS)
    const reply = receiveMessageOnPort(port)?.message as Reply | undefined
    port.close()
    return jsonOf(reply ?? { error: "context deadline exceeded" })
  }

  async close(): Promise<void> {
    for (const port of this.#waiting) port.close()
    await this.#worker?.terminate()
  }

  #start(post: Post): { readonly port: MessagePort; readonly done: Int32Array } {
    this.#worker ??= new Worker(THREAD, { eval: true, execArgv: [] })
    this.#worker.unref()
    const { port1, port2 } = new MessageChannel()
    const done = new Int32Array(new SharedArrayBuffer(4))
    this.#worker.postMessage({ ...post, port: port2, done }, [port2])
    return { port: port1, done }
  }
}
