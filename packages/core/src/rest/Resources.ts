import * as Effect from "effect/Effect"
import type { ServedKind } from "../cluster/Cluster.ts"
import type { ApiRequest, ApiResponse, Transport } from "../cluster/Transport.ts"
import {
  type ClusterError,
  DiscoveryUnavailable,
  InvalidObject,
  Rejected,
  type Subject,
  Unavailable,
  UnknownKind,
} from "../errors/cluster.ts"
import { describeRef, type KindRef } from "../object/ref.ts"
import { Warnings } from "../runtime/references.ts"
import type { Discovery } from "./discovery/Discovery.ts"
import { errorFromResponse, errorFromTransport, isUnknownUrl, scrubberFor } from "./failures.ts"
import { collectionPath, objectPath, segmentProblem } from "./paths.ts"
import { isSuccess } from "./response.ts"

/** Discovery and the endpoints of a CRD that comes or goes disagree for a moment. */
const LAG_PAUSES_MS = [0, 100, 400]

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
        onFailure: ({ detail }) => Effect.fail(new DiscoveryUnavailable({ subject, detail })),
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
  ): Effect.Effect<Answer, ClusterError> {
    return Effect.flatMap(this.locate(target, { fresh: misses > 0 }), ({ subject, path }) =>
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
    if (isSuccess(response)) return Effect.succeed(answer)
    if (!isUnknownUrl(response)) return Effect.fail(errorFromResponse(subject, request, response))
    const pause = LAG_PAUSES_MS[misses]
    if (pause !== undefined) {
      const again = this.call(target, request, misses + 1)
      return pause === 0 ? again : Effect.delay(again, pause)
    }
    if (target.subresource) return Effect.fail(noSubresource(subject, target.subresource))
    const detail = `discovery lists the kind, but ${path} is not served`
    return Effect.fail(new Unavailable({ subject, detail, status: 404 }))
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

export const noSubresource = (subject: Subject, subresource: string): Rejected =>
  new Rejected({ subject, detail: `the kind has no ${subresource} subresource`, status: 404 })
