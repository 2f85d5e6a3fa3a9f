import { cloneJson, fromBase64, isRecord, jsonEquals, utf8Text } from "#core"
import { jsonPatch } from "../patch/jsonPatch.ts"
import { ApiError, internalError } from "../rest/ApiError.ts"
import type { Resource } from "../rest/Call.ts"
import { generateUid } from "../rest/identifiers.ts"
import { child, int, items, metaOf, optional, text, texts, type Tree } from "../tree.ts"
import {
  type Attributes,
  converted,
  denial,
  describeWrite,
  inVersion,
  nameOf,
  replaceContents,
} from "./Attributes.ts"
import { matchRules, matchSelectors, REGISTRATION, sortedByName } from "./matching.ts"
import { bindingsOf, matchConditions } from "./policy/evaluation.ts"
import type { AdmissionRequest } from "./Webhook.ts"

const MUTATING = `MutatingWebhookConfiguration.${REGISTRATION}`
const VALIDATING = `ValidatingWebhookConfiguration.${REGISTRATION}`
const NONE: ReadonlyArray<Tree> = []

/** No webhook sees the kinds that configure admission, so that a broken one can be removed. */
function webhooksFor({ call: { server, resource } }: Attributes, kind: string): typeof NONE {
  if (!server.store.has(kind) || resource.group === REGISTRATION) return NONE
  return sortedByName(server.store.list(kind)).flatMap((one) => items<Tree>(one, "webhooks"))
}

function match(attributes: Attributes, webhook: Tree): Resource | undefined {
  const wanted = matchRules(attributes, items(webhook, "rules"), webhook["matchPolicy"])
  if (!wanted || !matchSelectors(attributes, webhook)) return undefined
  const holds = matchConditions(webhook, bindingsOf(attributes, wanted))
  if (holds instanceof Error && webhook["failurePolicy"] !== "Ignore")
    throw denial(attributes, holds.message)
  return holds === true ? wanted : undefined
}

function rejection(name: string, status: Tree): ApiError {
  const why = text(status, "message") || text(status, "reason")
  const message = `admission webhook "${name}" denied the request${why ? `: ${why}` : " without explanation"}`
  const code = Math.max(400, int(status, "code"))
  return new ApiError(code, text(status, "reason"), message, optional(status, "details"))
}

function faultOf(answer: unknown, mutates: boolean): string | undefined {
  if (!isRecord(answer)) return "webhook response was absent"
  return !mutates && answer["patch"] !== undefined
    ? "validating webhook may not return response.patch"
    : undefined
}

interface Invocation {
  readonly webhook: Tree
  readonly wanted: Resource
  readonly mutates: boolean
  /** Distinguishes this webhook call from the others that the same write makes. */
  readonly turn: string
}

/** Returns the webhook's response, or `undefined` if the webhook is skipped. A denial throws. */
function invoke(attributes: Attributes, invocation: Invocation): Tree | undefined {
  const { webhook, wanted, mutates, turn } = invocation
  const { call, object, old } = attributes
  const { webhooks, random } = call.server
  const name = text(webhook, "name")
  const handler = webhooks.admission.get(name) ?? webhooks.dialer?.admission(webhook)
  if (!handler) {
    call.warnings.push(`the fake cluster skipped the webhook "${name}", which has no handler`)
    return undefined
  }
  const request = cloneJson({
    uid: generateUid(random),
    ...describeWrite(attributes, wanted),
    object: inVersion(attributes, object, wanted) ?? null,
    oldObject: inVersion(attributes, old, wanted) ?? null,
  }) as unknown as AdmissionRequest
  const version = text(old && metaOf(old), "resourceVersion")
  const question = `${turn} ${name} ${nameOf(attributes)} ${version}`
  const outcome = webhooks.ask(name, question, () => handler(request))
  const fault =
    "failure" in outcome
      ? `failed to call webhook: ${outcome.failure instanceof Error ? outcome.failure.message : String(outcome.failure)}`
      : faultOf(outcome.answer, mutates)?.replace(/^/, "received invalid webhook response: ")
  if (fault !== undefined || "failure" in outcome) {
    if (webhook["failurePolicy"] === "Ignore") return undefined
    throw internalError(`failed calling webhook "${name}": ${fault}`)
  }
  const response = outcome.answer as Tree
  call.warnings.push(...texts(response, "warnings"))
  if (response["allowed"] !== true) throw rejection(name, child(response, "status"))
  return response
}

/** Applies a webhook's patch, and returns whether it changed the object. */
function applyPatch(
  attributes: Attributes,
  { webhook, wanted }: Invocation,
  given: unknown,
): boolean {
  const { call, object, type } = attributes
  let next: Tree
  try {
    const patch: unknown =
      typeof given === "string"
        ? JSON.parse(utf8Text(fromBase64(given) ?? new Uint8Array()))
        : given
    if (Array.isArray(patch) && patch.length === 0) return false
    if (!object) {
      const why = "attempted to modify the object, which is not supported for this operation"
      throw new Error(`admission webhook "${text(webhook, "name")}" ${why}`)
    }
    const seen = inVersion(attributes, object, wanted) ?? object
    const { decode, rules } = type ?? wanted
    next = decode(jsonPatch(seen, patch) as Tree)
    rules.defaults?.(next)
    if (jsonEquals(next, seen)) return false
  } catch (error) {
    throw internalError((error as Error).message)
  }
  const isConverted = !type && wanted !== call.resource
  replaceContents(object, isConverted ? cloneJson(converted(next, call.resource)) : next)
  return true
}

/** After a change, the built-in plugins run once more, and so do the webhooks that ask for it. */
export function callMutatingWebhooks(attributes: Attributes, builtIn: () => void): void {
  const webhooks = webhooksFor(attributes, MUTATING)
  if (webhooks.length === 0) return
  const called = new Set<Tree>()
  const outdated = new Set<Tree>()
  function round(label: string, isDue: (webhook: Tree) => boolean): boolean {
    let changed = false
    for (const [index, webhook] of webhooks.entries()) {
      const wanted = isDue(webhook) && match(attributes, webhook)
      if (!wanted) continue
      const invocation = { webhook, wanted, mutates: true, turn: `${label} ${index}` }
      const patch = invoke(attributes, invocation)?.["patch"]
      if (patch && applyPatch(attributes, invocation, patch)) {
        changed = true
        for (const earlier of called) outdated.add(earlier)
      }
      if (webhook["reinvocationPolicy"] === "IfNeeded") called.add(webhook)
    }
    return changed
  }
  if (!round("first", () => true)) return
  const before = cloneJson(attributes.object)
  builtIn()
  if (!jsonEquals(before, attributes.object)) for (const one of called) outdated.add(one)
  round("again", (webhook) => outdated.has(webhook))
}

/**
 * Calls every webhook, because the real server calls them in parallel. It then throws the first
 * refusal.
 */
export function callValidatingWebhooks(attributes: Attributes): void {
  const refusals: Array<ApiError> = []
  for (const [index, webhook] of webhooksFor(attributes, VALIDATING).entries()) {
    const wanted = match(attributes, webhook)
    try {
      if (wanted) invoke(attributes, { webhook, wanted, mutates: false, turn: `${index}` })
    } catch (error) {
      if (!(error instanceof ApiError)) throw error
      refusals.push(error)
    }
  }
  if (refusals[0]) throw refusals[0]
}
