// Calls the webhooks whose configuration has a URL on this machine.
import { randomUUID } from "node:crypto"
import { isIPv4 } from "node:net"
import { base64 } from "@scure/base"
import type { KubeObject } from "kubeplan"
import { arrayAt, isRecord, stringAt, utf8Text, valueAt } from "#core"
import type {
  AdmissionResponse,
  AdmissionWebhook,
  ConversionWebhook,
} from "../../server/admission/Webhook.ts"
import type { WebhookDialer } from "../../server/admission/Webhooks.ts"
import { child, int, text, texts, type Tree } from "../../server/tree.ts"
import type { Post, Poster } from "./Poster.ts"

const CONVERSION_SECONDS = 30

/** The address to dial, if the host is a loopback one. No name is looked up. */
export function loopbackAddressOf({ hostname }: URL): string | undefined {
  if (hostname === "localhost") return "127.0.0.1"
  if (hostname === "[::1]") return "::1"
  return isIPv4(hostname) && hostname.startsWith("127.") ? hostname : undefined
}

type Destination = Omit<Post, "body">

function destinationOf(webhook: Tree, seconds: number): Destination | undefined {
  const config = child(webhook, "clientConfig")
  const url = URL.canParse(text(config, "url")) ? new URL(text(config, "url")) : undefined
  const host = url && loopbackAddressOf(url)
  if (!host) return undefined
  const target = {
    host,
    port: url.port || 443,
    path: `${url.pathname}?timeout=${seconds}s`,
    ...(url.hostname === "localhost" && { servername: url.hostname }),
    ...(config["caBundle"] !== undefined && {
      ca: utf8Text(base64.decode(text(config, "caBundle"))),
    }),
  }
  return { target, timeoutMs: seconds * 1000 }
}

const versionOf = (webhook: Tree, key: string): string =>
  texts(webhook, key).find((version) => version === "v1" || version === "v1beta1") ?? "v1"

function responseIn(review: unknown, uid: string, version: string): Tree {
  const response = valueAt(review, "response")
  if (!isRecord(response)) throw new Error("webhook response was absent")
  const given = stringAt(response, "uid") ?? ""
  if (version === "v1" && given !== uid)
    throw new Error(`expected response.uid="${uid}", got "${given}"`)
  return response
}

function admissionAt(poster: Poster, webhook: Tree): AdmissionWebhook | undefined {
  const destination = destinationOf(webhook, int(webhook, "timeoutSeconds"))
  if (!destination) return undefined
  const version = versionOf(webhook, "admissionReviewVersions")
  const type = { kind: "AdmissionReview", apiVersion: `admission.k8s.io/${version}` }
  return async (request) => {
    const review = await poster.post({ ...destination, body: JSON.stringify({ ...type, request }) })
    const response = responseIn(review, request.uid, version)
    if (
      version === "v1" &&
      Object.entries(type).some(([key, value]) => stringAt(review, key) !== value)
    ) {
      throw new Error(`expected webhook response of ${type.apiVersion}, Kind=${type.kind}`)
    }
    if (version === "v1" && response["patch"] && response["patchType"] !== "JSONPatch") {
      throw new Error("webhook returned response.patch but not response.patchType")
    }
    return { ...response, patch: response["patch"] || undefined } as AdmissionResponse
  }
}

/** A conversion may be needed in the middle of a write, for a watch, so it cannot be awaited. */
function conversionAt(poster: Poster, webhook: Tree): ConversionWebhook | undefined {
  const destination = destinationOf(webhook, CONVERSION_SECONDS)
  if (!destination) return undefined
  const version = versionOf(webhook, "conversionReviewVersions")
  return (object, desiredAPIVersion) => {
    const request = { uid: randomUUID(), desiredAPIVersion, objects: [object] }
    const body = JSON.stringify({
      kind: "ConversionReview",
      apiVersion: `apiextensions.k8s.io/${version}`,
      request,
    })
    const response = responseIn(poster.postAndBlock({ ...destination, body }), request.uid, version)
    if (stringAt(response, "result", "status") !== "Success") {
      throw new Error(
        stringAt(response, "result", "message") || "response.result.status was not 'Success'",
      )
    }
    return arrayAt(response, "convertedObjects")[0] as KubeObject
  }
}

export function loopbackDialer(poster: Poster): WebhookDialer {
  // The server caches converted objects for each handler, so a webhook must keep the same handler.
  const converters = new WeakMap<Tree, ConversionWebhook | undefined>()
  return {
    admission: (webhook) => admissionAt(poster, webhook),
    conversion(webhook) {
      if (!converters.has(webhook)) converters.set(webhook, conversionAt(poster, webhook))
      return converters.get(webhook)
    },
  }
}
