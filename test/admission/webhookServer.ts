import { createServer } from "node:https"
import { json } from "node:stream/consumers"
import type { Json } from "../differential/operations.ts"
import { createAuthority } from "../support/certificates.ts"
import { serve } from "../support/loopback.ts"

/** A webhook server on loopback. Each handler takes a review's request, and gives its response. */
export async function startWebhookServer() {
  const authority = createAuthority()
  const handlers = new Map<string, (request: Json) => Json>()
  const server = createServer(
    authority.issue("webhooks", ["127.0.0.1", "localhost"]),
    (incoming, outgoing) => {
      const answer = async () => {
        const { request, ...type } = (await json(incoming)) as Json
        const { patch, ...rest } = await handlers.get(incoming.url!.slice(1).split("?")[0]!)!(
          request,
        )
        const encoded = patch && { patchType: "JSONPatch", patch: btoa(JSON.stringify(patch)) }
        outgoing.setHeader("content-type", "application/json")
        outgoing.end(
          JSON.stringify({ ...type, response: { uid: request.uid, ...rest, ...encoded } }),
        )
      }
      answer().catch(() => outgoing.writeHead(500).end())
    },
  )
  const { port, stop } = await serve(server)
  return {
    stop,
    /** Gives the `clientConfig` that reaches the handler. */
    add(name: string, handler: (request: Json) => Json, host = "127.0.0.1") {
      handlers.set(name, handler)
      return { url: `https://${host}:${port}/${name}`, caBundle: btoa(authority.cert) }
    },
  }
}

export type WebhookServer = Awaited<ReturnType<typeof startWebhookServer>>

const version = (name: string, field: string) => ({
  name,
  served: true,
  storage: name === "v1",
  schema: { openAPIV3Schema: { type: "object", properties: { [field]: { type: "integer" } } } },
})

/** `size` in v1, which is stored, is `count` in v2. */
export const convertedCrd = (clientConfig: object) => ({
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: "widgets.example.com" },
  spec: {
    group: "example.com",
    scope: "Cluster",
    names: { plural: "widgets", kind: "Widget" },
    versions: [version("v1", "size"), version("v2", "count")],
    conversion: {
      strategy: "Webhook",
      webhook: { conversionReviewVersions: ["v1"], clientConfig },
    },
  },
})

export function convertWidget({ size, count, ...rest }: Json, apiVersion: string): Json {
  if (count === 13) throw new Error("unlucky")
  return { ...rest, apiVersion, size: count, count: size }
}

export function reviewConversion({ objects, desiredAPIVersion }: Json): Json {
  try {
    const convertedObjects = objects.map((one: Json) => convertWidget(one, desiredAPIVersion))
    return { convertedObjects, result: { status: "Success" } }
  } catch (error) {
    return { result: { status: "Failed", message: (error as Error).message } }
  }
}
