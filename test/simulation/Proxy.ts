import { readFileSync, writeFileSync } from "node:fs"
import { createServer } from "node:http"
import { Agent, request } from "node:https"
import { join } from "node:path"
import type { ControlPlane } from "../support/controlPlane.ts"
import { serve } from "../support/loopback.ts"

export interface ProxyOptions {
  /** Hears of each write that the server has answered. With `false`, the answer never arrives. */
  readonly onWrite: (write: { object: object; isCreated: boolean; hasChanged: boolean }) => boolean
  /** Caches of these resources are filled as at that version, and hear nothing until `catchUp`. */
  readonly past?: { readonly version: string; readonly covers: (resource: string) => boolean }
}

/** Stands between one replica and a real API server, on loopback. Every answer is the server's own. */
export async function startProxy(plane: ControlPlane, { onWrite, past }: ProxyOptions) {
  const agent = new Agent({ ca: readFileSync(plane.caFile), keepAlive: true })
  const listed = new Set<string>()
  let heldWatches: Array<() => void> | undefined = []
  let traffic = 0

  const server = createServer((incoming, outgoing) => {
    traffic++
    const url = new URL(incoming.url ?? "", plane.url)
    const resource = /\/namespaces\/[^/]+\/([^/]+)$/.exec(url.pathname)?.[1]
    const isWrite = incoming.method !== "GET" && url.pathname.includes("/namespaces/")
    const isBehind = !isWrite && heldWatches && resource && past?.covers(resource)
    const send = (): void => {
      const authorization = `Bearer ${plane.tokens.admin}`
      const headers = { ...incoming.headers, host: url.host, authorization, "accept-encoding": "" }
      const sent: Buffer[] = []
      const upstream = request(url, { method: incoming.method, headers, agent }, (answer) => {
        answer.on("error", () => outgoing.destroy()).on("data", () => traffic++)
        outgoing.writeHead(answer.statusCode ?? 502, answer.headers)
        if (!isWrite) return void (outgoing.flushHeaders(), answer.pipe(outgoing))
        const chunks: Buffer[] = []
        answer
          .on("data", (chunk) => chunks.push(chunk))
          .on("end", () => {
            const body = Buffer.concat(chunks)
            const object = JSON.parse(body.toString())
            const isCreated = answer.statusCode === 201
            // A write that changes nothing is answered with the version that it was sent with.
            const isSame = sent
              .join("")
              .includes(`"resourceVersion":"${object.metadata?.resourceVersion}"`)
            const hasChanged = isCreated || (answer.statusCode === 200 && !isSame)
            if (onWrite({ object, isCreated, hasChanged })) outgoing.end(body)
          })
      })
      upstream.on("error", () => outgoing.destroy())
      outgoing.on("close", () => outgoing.writableFinished || upstream.destroy())
      incoming.on("data", (chunk) => sent.push(chunk)).pipe(upstream)
    }
    if (isBehind && url.searchParams.has("watch")) return void heldWatches?.push(send)
    // A replica's first list of a resource is the one that fills its cache.
    if (isBehind && past && !listed.has(resource)) {
      listed.add(resource)
      url.searchParams.set("resourceVersion", past.version)
      url.searchParams.set("resourceVersionMatch", "Exact")
    }
    send()
  })
  const { port, stop } = await serve(server)

  const kubeconfigPath = join(plane.dir, `kubeconfig.proxy-${port}`)
  const kubeconfig = {
    "current-context": "proxy",
    clusters: [{ name: "proxy", cluster: { server: `http://127.0.0.1:${port}` } }],
    contexts: [{ name: "proxy", context: { cluster: "proxy" } }],
  }
  writeFileSync(kubeconfigPath, JSON.stringify(kubeconfig))
  return {
    kubeconfigPath,
    /** Grows with every request, and with every part of an answer. */
    traffic: () => traffic,
    catchUp(): void {
      for (const send of heldWatches ?? []) send()
      heldWatches = undefined
    },
    stop: () => stop().finally(() => agent.destroy()),
  }
}
