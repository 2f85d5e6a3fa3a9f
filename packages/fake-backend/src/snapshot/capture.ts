import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { type ClusterError, DiscoveryUnavailable, type KindRef, type KubeObject } from "kubeplan"
import {
  arrayAt,
  DEFAULT_REQUEST_TIMEOUT_MS,
  errorFromResponse,
  errorFromTransport,
  groupKindOf,
  identityOf,
  refOf,
  restCluster,
  stringAt,
  type Transport,
  valueAt,
  Warnings,
  withDeadline,
} from "#core"
import { CRD, groupVersionPath } from "../client/Kinds.ts"
import { holds } from "../controllers/conditions.ts"
import { buildCatalogue } from "../server/catalogue/buildCatalogue.ts"
import type { Catalogue } from "../server/catalogue/Catalogue.ts"
import { makeApiServer } from "../server/index.ts"
import { seededRandom } from "../time/seeded.ts"
import { type Snapshot, writeSnapshot } from "./Snapshot.ts"
import { withoutSecrets } from "./withoutSecrets.ts"

export interface Capture {
  readonly snapshot: Snapshot
  readonly kinds: number
  readonly objects: number
  /** What was left out, and why. */
  readonly omissions: ReadonlyArray<string>
}

const CONCURRENCY = 8
/** Events are of no use to a plan, and ComponentStatuses are not stored. */
const NOT_WORTH_KEEPING = new Set(["Event", "ComponentStatus"])
const BUILT_IN_GROUP = /^([^.]+|.+\.k8s\.io)\//

const read = Effect.fnUntraced(function* (transport: Transport, path: string) {
  const subject = { apiVersion: path, kind: "The document" }
  const request = { method: "GET", path, headers: { accept: "application/json" } } as const
  const response = yield* withDeadline(
    transport.send(request),
    DEFAULT_REQUEST_TIMEOUT_MS,
    transport,
  ).pipe(Effect.mapError((cause) => errorFromTransport(subject, cause)))
  return response.status === 200
    ? response.body
    : yield* errorFromResponse(subject, request, response)
})

const readCatalogue = Effect.fnUntraced(function* (
  transport: Transport,
  crds: ReadonlyArray<KubeObject>,
  omissions: string[],
) {
  const documents: Record<string, unknown> = {}
  const keep = (path: string): Effect.Effect<unknown, ClusterError> =>
    Effect.map(read(transport, path), (body) => (documents[path] = body))
  yield* Effect.forEach(["/version", "/apis", "/api/v1"], keep)

  const customGroups = new Set(crds.map((crd) => stringAt(crd, "spec", "group")))
  const others = arrayAt(documents["/apis"], "groups")
    .filter((group) => !customGroups.has(stringAt(group, "name")))
    .flatMap((group) =>
      arrayAt(group, "versions").flatMap((entry) => stringAt(entry, "groupVersion") ?? []),
    )
  const index = yield* Effect.orElseSucceed(read(transport, "/openapi/v3"), () => undefined)
  // Before 1.27, version 3 of OpenAPI is missing or incomplete.
  const useV3 =
    index !== undefined && Number.parseInt(stringAt(documents["/version"], "minor") ?? "", 10) >= 27
  yield* keep(useV3 ? "/openapi/v3/api/v1" : "/openapi/v2")

  const readGroupVersion = Effect.fnUntraced(function* (apiVersion: string) {
    const path = groupVersionPath(apiVersion)
    const registration = `/apis/apiregistration.k8s.io/v1/apiservices/${apiVersion.split("/").reverse().join(".")}`
    const aggregated = yield* read(transport, registration).pipe(
      Effect.map((apiService) => Boolean(valueAt(apiService, "spec", "service"))),
      Effect.orElseSucceed(
        () => !BUILT_IN_GROUP.test(apiVersion) || apiVersion.includes("metrics."),
      ),
    )
    if (aggregated) return
    yield* keep(path)
    if (useV3) yield* keep(`/openapi/v3${path}`)
  })
  yield* Effect.forEach(others, readGroupVersion, { concurrency: CONCURRENCY })

  const catalogue = yield* Effect.try({
    try: () => buildCatalogue(documents),
    catch: (error) =>
      new DiscoveryUnavailable({
        subject: { apiVersion: "v1", kind: "Namespace" },
        detail: String(error),
      }),
  })
  const modelled = new Set(catalogue.groupVersions.map(({ apiVersion }) => apiVersion))
  for (const apiVersion of others.filter((other) => !modelled.has(other))) {
    omissions.push(`${apiVersion}: it is served by another server, which the fake does not model`)
  }
  return catalogue
})

/** Each kind once, at its preferred or its storage version. */
function storedKinds(catalogue: Catalogue, crds: ReadonlyArray<KubeObject>): KindRef[] {
  const builtIn = catalogue.groupVersions.flatMap(({ apiVersion, resources }) =>
    resources
      .filter(
        ({ kind, name, verbs }) =>
          verbs.includes("list") && !name.includes("/") && !NOT_WORTH_KEEPING.has(kind),
      )
      .map(({ kind }) => ({ apiVersion, kind })),
  )
  const custom = crds
    .filter((crd) => holds(crd, "Established"))
    .flatMap((crd) => {
      const served = arrayAt(crd, "spec", "versions").filter((version) =>
        valueAt(version, "served"),
      )
      const version = served.find((candidate) => valueAt(candidate, "storage")) ?? served[0]
      const apiVersion = `${stringAt(crd, "spec", "group")}/${stringAt(version, "name")}`
      return version ? [{ apiVersion, kind: stringAt(crd, "spec", "names", "kind") ?? "" }] : []
    })
  const kinds = new Map<string, KindRef>()
  for (const kind of [...builtIn, ...custom])
    if (!kinds.has(groupKindOf(kind))) kinds.set(groupKindOf(kind), kind)
  return [...kinds.values()]
}

/** Reads a cluster's kinds and schemas, and its objects if asked, into a snapshot. It only reads. */
export const captureCluster = Effect.fnUntraced(function* (
  transport: Transport,
  options: { readonly objects?: boolean | undefined } = {},
): Effect.fn.Return<Capture, ClusterError> {
  const cluster = yield* restCluster(transport, { defaultNamespace: "default" })
  const omissions: string[] = []
  // The CRDs themselves are read, since discovery leaves groups out while a server starts.
  const { items: crds } = yield* cluster.list(CRD)
  const catalogue = yield* readCatalogue(transport, crds, omissions)
  const kinds = storedKinds(catalogue, crds)

  const listKind = (kind: KindRef): Effect.Effect<ReadonlyArray<KubeObject>, ClusterError> =>
    cluster.list(kind).pipe(
      // Deprecated kinds are listed too. The user did not ask for them, so their warnings are
      // dropped.
      Effect.provideService(Warnings, () => Effect.void),
      Effect.map(({ items }) => items),
      Effect.catchTag("Forbidden", (error) =>
        Effect.as(
          Effect.sync(() => omissions.push(error.message)),
          [],
        ),
      ),
    )
  const wanted = options.objects ? kinds.filter(({ kind }) => kind !== CRD.kind) : []
  const listed = yield* Effect.forEach(wanted, listKind, { concurrency: CONCURRENCY })
  const captured = withoutSecrets([...crds, ...listed.flat()])

  const time = yield* Clock.currentTimeMillis
  const known = new Set(captured.map((object) => identityOf(refOf(object))))
  const initial = makeApiServer({
    now: () => time,
    random: seededRandom("capture", "server"),
    catalogue,
  }).state()
  const objects = [
    ...initial.objects.filter((object) => !known.has(identityOf(refOf(object)))),
    ...captured,
  ]
  const resourceVersion = objects.reduce(
    (newest, { metadata }) => Math.max(newest, Number(metadata.resourceVersion)),
    0,
  )
  const snapshot = writeSnapshot({ time, catalogue, state: { resourceVersion, objects } })
  return { snapshot, kinds: kinds.length, objects: captured.length, omissions }
})
