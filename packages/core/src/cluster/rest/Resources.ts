import * as Effect from "effect/Effect"
import { segmentProblem } from "../../model/object/segments.ts"
import type { ServedKind } from "../Cluster.ts"
import type { ApiRequest, ApiResponse, Transport } from "../Transport.ts"
import {
  type ClusterError,
  DiscoveryUnavailable,
  InvalidObject,
  Rejected,
  type Subject,
  Unavailable,
  UnknownKind,
} from "../../model/errors/cluster.ts"
import { describeRef, isSecret, type KindRef } from "../../model/object/ref.ts"
import { SecretSeen, Warnings } from "../../model/runtime/references.ts"
import type { Discovery } from "./discovery/Discovery.ts"
import { errorFromResponse, errorFromTransport, isUnknownUrl, scrubberFor } from "./failures.ts"
import { collectionPath, objectPath } from "./paths.ts"
import { isSuccess } from "./response.ts"
import { denialWithoutStoredValues, mayQuoteStoredSecret } from "./storedSecret.ts"

/** Discovery and the endpoints of a CRD that comes or goes disagree for a moment. */
const LAG_PAUSES_MS = [0, 100, 400]

const VERBS = { GET: "get", POST: "create", PUT: "update", PATCH: "patch", DELETE: "delete" }

export type Target = KindRef & {
  readonly namespace?: string | undefined
  readonly subresource?: string | undefined
} & (
    | { readonly address: "object" | "newObject"; readonly name: string }
    | { readonly address: "collection" }
  )

export interface Location {
  readonly subject: Subject
  readonly path: string
}

export interface Answer extends Location {
  readonly response: ApiResponse
}

function subjectOf(target: Target, namespace: string | undefined): Subject {
  const { apiVersion, kind } = target
  if (target.address === "collection") return { apiVersion, kind }
  const { name } = target
  return namespace ? { apiVersion, kind, namespace, name } : { apiVersion, kind, name }
}

function refusalOf(target: Target): InvalidObject | undefined {
  const nameProblem = target.address === "object" ? segmentProblem(target.name) : undefined
  const message = nameProblem ?? (target.namespace ? segmentProblem(target.namespace) : undefined)
  if (message === undefined) return undefined
  const field = nameProblem ? "metadata.name" : "metadata.namespace"
  return new InvalidObject({
    subject: subjectOf(target, target.namespace),
    detail: `${field} ${message}`,
    causes: [{ reason: "FieldValueInvalid", field, message }],
  })
}

function passOnWarnings(
  subject: Subject,
  body: unknown,
  warnings: ReadonlyArray<string>,
): Effect.Effect<void> {
  const scrub = scrubberFor(subject, body)
  return Effect.withFiber((fiber) => {
    const warn = (text: string) => fiber.getRef(Warnings)(`${describeRef(subject)}: ${scrub(text)}`)
    return Effect.forEach(warnings, warn, { discard: true })
  })
}

/** Finds the URL of an object or collection, and turns what it answers into results and errors. */
export class Resources {
  readonly #transport: Transport
  readonly #discovery: Discovery
  readonly #defaultNamespace: string

  constructor(transport: Transport, discovery: Discovery, defaultNamespace: string) {
    this.#transport = transport
    this.#discovery = discovery
    this.#defaultNamespace = defaultNamespace
  }

  locate(target: Target, { fresh = false } = {}): Effect.Effect<Location, ClusterError> {
    return Effect.suspend((): Effect.Effect<Location, ClusterError> => {
      const refusal = refusalOf(target)
      if (refusal) return Effect.fail(refusal)
      if (fresh) this.#discovery.forget(target)
      const cached = this.#discovery.cached(target)
      if (cached) return Effect.succeed(this.#locationOf(target, cached))
      const subject = subjectOf(target, target.namespace)
      return Effect.matchEffect(this.#discovery.resolve(target, { fresh }), {
        onFailure: ({ detail, isRefused }) =>
          Effect.fail(
            new DiscoveryUnavailable({ subject, detail, ...(isRefused && { isRefused }) }),
          ),
        onSuccess: (resolution) => {
          if (resolution._tag === "Served") {
            return Effect.succeed(this.#locationOf(target, resolution.served))
          }
          const others = resolution._tag === "OtherVersions" ? resolution.served : []
          const servedVersions = others.map(({ apiVersion }) => apiVersion)
          return Effect.fail(new UnknownKind({ subject, servedVersions }))
        },
      })
    })
  }

  /** Succeeds only on a 2xx. */
  call(
    target: Target,
    request: Omit<ApiRequest, "path">,
    misses = 0,
    missed?: Location,
  ): Effect.Effect<Answer, ClusterError> {
    // A write that was meant for one scope must not land in the other.
    const located = Effect.filterOrFail(
      this.locate(target, { fresh: misses > 0 }),
      (location) =>
        !missed || request.method === "GET" || hasNamespace(location) === hasNamespace(missed),
      ({ subject }) => scopeChanged(subject),
    )
    return Effect.flatMap(located, ({ subject, path }) =>
      Effect.matchEffect(this.#transport.send(Object.assign({ path }, request)), {
        onFailure: (failure) => Effect.fail(errorFromTransport(subject, failure)),
        onSuccess: (response) => {
          const outcome = this.#conclude(target, request, { subject, path, response }, misses)
          if (!response.warnings?.length) return outcome
          return Effect.andThen(passOnWarnings(subject, request.body, response.warnings), outcome)
        },
      }),
    )
  }

  #conclude(
    target: Target,
    request: Omit<ApiRequest, "path">,
    answer: Answer,
    misses: number,
  ): Effect.Effect<Answer, ClusterError> {
    const { subject, path, response } = answer
    if (isSuccess(response)) {
      if (target.address === "collection" || !isSecret(subject)) return Effect.succeed(answer)
      return SecretSeen.useSync((onSeen) => {
        onSeen(response.body)
        return answer
      })
    }
    if (mayQuoteStoredSecret(subject, request, response))
      return Effect.flatMap(
        denialWithoutStoredValues(this.#transport, request, answer),
        Effect.fail,
      )
    if (!isUnknownUrl(response)) {
      const error = errorFromResponse(subject, request, response)
      const isNotAllowed = error._tag === "Rejected" && error.status === 405
      return Effect.fail((isNotAllowed && this.#unsupported(target, request, subject)) || error)
    }
    // The verbs are believed only once discovery has been read anew, after the first miss.
    const unsupported = misses > 0 && this.#unsupported(target, request, subject)
    if (unsupported) return Effect.fail(unsupported)
    const pause = LAG_PAUSES_MS[misses]
    if (pause !== undefined) {
      const again = this.call(target, request, misses + 1, answer)
      return pause === 0 ? again : Effect.delay(again, pause)
    }
    if (target.subresource) return Effect.fail(noSubresource(subject, target.subresource))
    const detail = `discovery lists the kind, but ${path} is not served`
    return Effect.fail(new Unavailable({ subject, detail, status: 404 }))
  }

  /** The refusal for a request whose verb discovery does not list for the kind. */
  #unsupported(
    target: Target,
    { method }: Pick<ApiRequest, "method">,
    subject: Subject,
  ): Rejected | undefined {
    const verb = method === "GET" && target.address === "collection" ? "list" : VERBS[method]
    const lacking = this.#discovery.cached(target)?.unsupportedVerbs ?? []
    if (target.subresource || !lacking.includes(verb)) return undefined
    const isCreateOnly = lacking.includes("get") && !lacking.includes("create")
    const why = isCreateOnly ? ": it can only be created, and is not stored" : ""
    const detail = `the kind ${target.kind} does not support ${verb}${why}`
    return new Rejected({ subject, detail, status: 405 })
  }

  #locationOf(target: Target, kind: ServedKind): Location {
    const fallback = target.address === "collection" ? undefined : this.#defaultNamespace
    const namespace = kind.namespaced ? target.namespace || fallback : undefined
    const collection = collectionPath(kind, namespace)
    const isObject = target.address === "object"
    const path = isObject ? objectPath(collection, target.name, target.subresource) : collection
    return { subject: subjectOf(target, namespace), path }
  }
}

const hasNamespace = ({ subject }: Location): boolean => "namespace" in subject

/** It is transient, since discovery knows the new scope by now. */
export const scopeChanged = (subject: Subject): Unavailable =>
  new Unavailable({ subject, detail: "its kind has just changed its scope", status: 404 })

export const noSubresource = (subject: Subject, subresource: string): Rejected =>
  new Rejected({ subject, detail: `the kind has no ${subresource} subresource`, status: 404 })
