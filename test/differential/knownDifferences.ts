// Where the fake does not follow the real server. docs/fake-differences.md explains each by name.
// An entry holds only if its own cause is there, and the fake has answered as that page says.
import { isDeepStrictEqual } from "node:util"
import { nanosOf } from "../../packages/fake-backend/src/server/shape/quantity.ts"
import { outcomeOf } from "./mask.ts"
import { type Json, pathsIn, valueAt } from "./operations.ts"

const isPatch = ({ request }: Json, type: string) =>
  request.headers?.["content-type"]?.includes(type) ?? false

const only = ({ differences }: Json, pattern: RegExp) =>
  differences.every((line: string) => pattern.test(line))

const leavesOf = (value: Json): Array<[key: string, leaf: Json]> =>
  pathsIn(value).map((path) => [path.at(-1)!, valueAt(value, path)])

const holdsNull = (value: Json) =>
  value === null || leavesOf(value).some(([, leaf]) => leaf === null)

const metadataOf = ({ body }: Json) => body?.metadata ?? {}

const keptItsVersion = ({ fake, beforeOnFake }: Json) =>
  metadataOf(fake).resourceVersion === beforeOnFake?.metadata.resourceVersion

/** A JSON patch that tests for null, or reaches through a null that it has just written. */
function patchesWithNull(difference: Json): boolean {
  const operations: Array<Json> = isPatch(difference, "json-patch") ? difference.request.body : []
  return operations.some(
    ({ op, path, value }, index) =>
      (op === "test" && holdsNull(value ?? null)) ||
      ((value ?? null) === null &&
        operations
          .slice(index + 1)
          .some((later) => (later.from ?? later.path).startsWith(`${path}/`))),
  )
}

const mergesOnCollection = (difference: Json) =>
  isPatch(difference, "strategic") &&
  leavesOf(difference.request.body).some(
    ([key, leaf]) =>
      /^(name|port|containerPort|uid|type|mountPath)$/.test(key) && leaf instanceof Object,
  )

const turnsHeadless = ({ kind, request, before }: Json) =>
  kind === "Service" &&
  /^\d/.test(before?.spec.clusterIP) &&
  JSON.stringify(request.body).includes('"None"')

/** Who owns what, as `manager operation subresource: path`. */
const claimsIn = (object: Json): Array<string> =>
  (object?.metadata.managedFields ?? []).flatMap(
    ({ manager, operation, subresource = "", fieldsV1 }: Json) =>
      pathsIn(fieldsV1)
        .filter((path) => path.at(-1) !== "." && pathsIn(valueAt(fieldsV1, path)).length === 0)
        .map(
          (path) =>
            `${manager} ${operation} ${subresource}: ${path.join(".").replaceAll("f:", "")}`,
        ),
  )

/** The field keeps its value, yet the real server hands it to the writer. The fake leaves it be. */
function isRewritten(difference: Json, field: string): boolean {
  const { request, real, fake, before } = difference
  const [stored, given] = [before, fake.body].map((object) => valueAt(object, field.split(".")))
  if (stored === undefined || !isDeepStrictEqual(stored, given) || isPatch(difference, "apply"))
    return false
  const claims = (object: Json, isOfField: boolean) =>
    claimsIn(object)
      .filter((claim) => claim.endsWith(`: ${field}`) === isOfField)
      .sort()
  const isInside = (claim: string) => !field.startsWith(`${claim.split(": ")[1]}.`)
  return (
    only(difference, /^\.body\.metadata\.(managedFields|resourceVersion)/) &&
    claims(real.body, true).some((claim) =>
      claim.startsWith(`${request.query.fieldManager} Update`),
    ) &&
    isDeepStrictEqual(claims(fake.body, true), claims(before, true)) &&
    isDeepStrictEqual(
      claims(fake.body, false).filter(isInside),
      claims(real.body, false).filter(isInside),
    )
  )
}

/** The apply repeats the stored second, so the fake writes nothing. The real server writes anew. */
const isReapplied = (difference: Json): boolean =>
  isPatch(difference, "apply") &&
  only(difference, /^\.body\.metadata\.resourceVersion/) &&
  keptItsVersion(difference) &&
  /\.\d+Z$/.test(difference.request.body.status?.lastScheduleTime) &&
  difference.request.body.status.lastScheduleTime.replace(/\.\d+Z$/, "Z") ===
    difference.before?.status?.lastScheduleTime

const quantitiesIn = (value: Json): Array<string> =>
  leavesOf(value).flatMap(([key, leaf]) =>
    /^(cpu|memory|storage|averageValue)$/.test(key) ? [String(leaf)] : [],
  )

const isEmptyBytes = (leaf: Json) => leaf === "" || leaf === null || isDeepStrictEqual(leaf, [])

const TOKEN_CAUSE =
  /^spec\.volumes\[\d+\]\.projected\.sources\[\d+\]\.serviceAccountToken FieldValueForbidden$/

export const KNOWN_DIFFERENCES: Readonly<Record<string, (difference: Json) => boolean>> = {
  "Handler panic": (difference) =>
    difference.real.status === 0 &&
    difference.fake.status === 422 &&
    [patchesWithNull, mergesOnCollection, turnsHeadless].some((cause) => cause(difference)),

  "Token without an account": ({ kind, request, real, fake }) => {
    if (kind !== "Pod" || !real.body?.message?.includes("when serviceAccountName is not set"))
      return false
    const others = outcomeOf(request, real).causes.filter(
      (cause: string) => !TOKEN_CAUSE.test(cause),
    )
    if (others.length > 0) return isDeepStrictEqual(outcomeOf(request, fake).causes, others)
    if (fake.status < 300) return !fake.body.spec.serviceAccountName
    // Storage refuses these two, after validation has passed.
    return request.method === "POST" && request.body.metadata?.resourceVersion
      ? fake.body.message === "resourceVersion should not be set on objects to be created"
      : fake.body.reason === "AlreadyExists"
  },

  "Dry run of a final delete": ({ request, real, fake, before }) =>
    request.method === "DELETE" &&
    request.body.dryRun !== undefined &&
    before?.metadata.finalizers?.every((name: string) =>
      /^(orphan|foregroundDeletion)$/.test(name),
    ) &&
    [real.status, fake.status].every((status) => status === 200) &&
    real.body.kind === before.kind &&
    metadataOf(real).name === undefined &&
    (fake.body.details ?? metadataOf(fake)).name === before.metadata.name,

  "Quantity in an atomic list": (difference) =>
    ["limits", "metrics", "volumeClaimTemplates"].some((list) => {
      const stored = quantitiesIn(difference.before?.spec?.[list])
      const isRespelt = (spelling: string) =>
        !stored.includes(spelling) && stored.some((one) => nanosOf(one) === nanosOf(spelling))
      return (
        difference.history.some(({ body }: Json) => quantitiesIn(body).some(isRespelt)) &&
        isRewritten(difference, `spec.${list}`)
      )
    }),

  "Fraction of a second": (difference) =>
    /:\d\d\.\d+Z"/.test(JSON.stringify(difference.request.body ?? {})) &&
    (isRewritten(difference, "status.lastScheduleTime") || isReapplied(difference)),

  "Lagging cache": (difference) =>
    difference.kind === "Thing" &&
    isPatch(difference, "apply") &&
    leavesOf(difference.request.body).some(
      ([, leaf]) => leaf === null || isDeepStrictEqual(leaf, {}) || isDeepStrictEqual(leaf, []),
    ) &&
    only(difference, /^\.body\.metadata\.resourceVersion/) &&
    metadataOf(difference.real).resourceVersion === difference.before?.metadata.resourceVersion &&
    !keptItsVersion(difference),

  "UID of a requester": (difference) =>
    difference.kind === "CertificateSigningRequest" &&
    only(difference, /^\.body\.spec\.uid: real "\w+", fake undefined$/),

  "Hidden traffic policy": (difference) =>
    difference.request.path.endsWith("/status") &&
    difference.before?.spec?.type === "ExternalName" &&
    only(difference, /^\.body\.spec\.internalTrafficPolicy: real "\w+", fake undefined$/),

  "Node port in a dry run": ({ request, real, differences }) =>
    request.query?.dryRun !== undefined &&
    differences.every((line: string) => {
      const port = Number(/nodePort: real (\d+), fake "<port>"$/i.exec(line)?.[1])
      return real.body.spec?.ports?.some(
        ({ nodePort }: Json) => port > nodePort && port <= nodePort + 3,
      )
    }),

  "Empty bytes": (difference) => {
    const { kind, real, fake, before, history } = difference
    if (only(difference, /^\.body\.(data|binaryData)\.\w+: real null, fake ""$/)) return true
    if (!before || !only(difference, /^\.body\.metadata\.(generation|resourceVersion)/))
      return false
    if (!kind.endsWith("WebhookConfiguration")) {
      const stored = Object.values((kind === "Secret" ? before.data : before.binaryData) ?? {})
      return stored.some(isEmptyBytes) && keptItsVersion(difference)
    }
    const wroteEmptyBundle = history.some(({ body }: Json) =>
      Array.isArray(body)
        ? /caBundle"(,"value")?:(""|\[\])/.test(JSON.stringify(body))
        : leavesOf(body).some(
            ([key, leaf]) => key === "caBundle" && leaf !== null && isEmptyBytes(leaf),
          ),
    )
    // An empty bundle counts as a change on the real server unless it is stored, and on the fake if it is sent.
    const raised = [real, fake].map(
      (answer) => metadataOf(answer).generation - before.metadata.generation,
    )
    const sendsEmptyBundle = /"caBundle":(""|\[\])/.test(JSON.stringify(difference.request.body))
    return (
      wroteEmptyBundle &&
      isDeepStrictEqual(fake.body.webhooks, before.webhooks) &&
      isDeepStrictEqual(raised, sendsEmptyBundle ? [0, 1] : [1, 0])
    )
  },
}

export const nameOf = (difference: object): string | undefined =>
  Object.keys(KNOWN_DIFFERENCES).find((name) => KNOWN_DIFFERENCES[name]!(difference))
