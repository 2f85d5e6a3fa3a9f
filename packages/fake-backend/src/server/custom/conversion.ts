import { cloneJson, isRecord } from "#core"
import type { ConversionWebhook } from "../admission/Webhook.ts"
import { unclassified } from "../rest/ApiError.ts"
import type { Server } from "../rest/Call.ts"
import { asKubeObject } from "../store/Store.ts"
import { child, metaOf, specOf, text, type Tree, withMeta } from "../tree.ts"

export const convertsByWebhook = (crd: Tree): boolean =>
  child(specOf(crd), "conversion")["strategy"] === "Webhook"

export function conversionHandlerOf(
  { webhooks }: Server,
  crd: Tree,
): ConversionWebhook | undefined {
  if (!convertsByWebhook(crd)) return undefined
  return (
    webhooks.conversion.get(text(metaOf(crd), "name")) ??
    webhooks.dialer?.conversion(child(child(specOf(crd), "conversion"), "webhook"))
  )
}

function faultOf(result: Tree, object: Tree, to: string): string | undefined {
  if (typeof result["then"] === "function") return "the handler must not return a promise"
  if (result["apiVersion"] !== to) {
    return `returned object at index 0 with unexpected API version: expected ${to}, received ${text(result, "apiVersion")}`
  }
  if (result["kind"] !== object["kind"]) return "returned object at index 0 of another kind"
  const changed = ["name", "namespace", "uid"].find(
    (key) => metaOf(result)[key] !== metaOf(object)[key],
  )
  return changed && `returned invalid object at index 0: must have the same ${changed}`
}

/** Of the metadata, a webhook can change only labels and annotations. */
export function convertBy(handler: ConversionWebhook, object: Tree, to: string): Tree {
  try {
    const result: unknown = handler(asKubeObject(cloneJson(object)), to)
    if (!isRecord(result)) throw new Error("returned no object")
    const fault = faultOf(result, object, to)
    if (fault) throw new Error(fault)
    const { labels, annotations } = metaOf(result)
    return { ...result, metadata: metaOf(withMeta(object, { labels, annotations })) }
  } catch (error) {
    const subject = `${text(object, "apiVersion")}, Kind=${text(object, "kind")}`
    const why = error instanceof Error ? error.message : String(error)
    throw unclassified(`conversion webhook for ${subject} failed: ${why}`)
  }
}
