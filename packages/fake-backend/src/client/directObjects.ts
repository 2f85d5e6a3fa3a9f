import {
  type KubeObject,
  type Manifest,
  type ObjectRef,
  type ServedKind,
  UnknownKind,
} from "kubeplan"
import {
  type ApiRequest,
  type ApiResponse,
  arrayAt,
  describeRef,
  errorFromResponse,
  isRecord,
  refOf,
  stringAt,
} from "#core"
import type { FakeObjects, FakeWriteOptions, KindInput, Target } from "./FakeObjects.ts"
import { type Kinds, pathOf } from "./Kinds.ts"
import { plainObjectOf, plainObjectToCreate } from "./manifest.ts"

interface DirectAccess {
  readonly handle: (request: ApiRequest) => ApiResponse
  readonly kinds: Kinds
  readonly defaultNamespace: string
}

type LooseRef = Omit<ObjectRef, "apiVersion"> & { readonly apiVersion?: string | undefined }

interface Located {
  readonly kind: ServedKind
  readonly ref: ObjectRef
}

export function looseRefOf(target: Target): LooseRef {
  const isRef = isRecord(target) && !("metadata" in target) && stringAt(target, "kind")
  const ref = isRef ? (target as unknown as LooseRef) : refOf(plainObjectOf(target as Manifest))
  // An empty name would address the whole collection.
  if (typeof ref.name === "string" && ref.name !== "") return ref
  throw new TypeError(`${ref.kind}: the object has no name`)
}

export const describeTarget = (target: Target): string =>
  describeRef({ ...looseRefOf(target), apiVersion: "" })

const patchTypeOf = (patch: object, strategic: boolean | undefined): string =>
  Array.isArray(patch) ? "json" : strategic ? "strategic-merge" : "merge"

export function directObjects({ handle, kinds, defaultNamespace }: DirectAccess): FakeObjects {
  function servedKind(input: KindInput): ServedKind | undefined {
    const { kind, apiVersion } = typeof input === "string" ? { kind: input } : input
    if (apiVersion !== undefined) return kinds.exactly({ apiVersion, kind })
    return kinds.find(undefined, (served) => served.kind === kind)
  }

  function locate(loose: LooseRef): Located | undefined {
    const kind = servedKind(loose)
    if (!kind) return undefined
    const namespace = kind.namespaced ? loose.namespace || defaultNamespace : undefined
    return {
      kind,
      ref: { apiVersion: kind.apiVersion, kind: kind.kind, namespace, name: loose.name },
    }
  }

  function locateOrThrow(loose: LooseRef): Located {
    const located = locate(loose)
    if (located) return located
    const subject = { ...loose, apiVersion: loose.apiVersion ?? "any version" }
    const other = kinds.nearest(subject)
    throw new UnknownKind({ subject, servedVersions: other ? [other.apiVersion] : [] })
  }

  function write(
    loose: LooseRef,
    request: Omit<ApiRequest, "path">,
    { fieldManager = "test", subresource }: FakeWriteOptions = {},
  ): KubeObject {
    const { kind, ref } = locateOrThrow(loose)
    const name = request.method === "POST" ? undefined : ref.name
    const path = pathOf(kind, { namespace: ref.namespace, name, subresource })
    const response = handle({
      headers: { "content-type": "application/json" },
      ...request,
      path,
      query: { fieldManager, ...request.query },
    })
    if (response.status < 300) return response.body as KubeObject
    throw errorFromResponse(ref, request, response)
  }

  /** `undefined` when there is no such object. */
  function onExisting(target: Target, request: Omit<ApiRequest, "path">): unknown {
    const located = locate(looseRefOf(target))
    if (!located) return undefined
    const response = handle({ ...request, path: pathOf(located.kind, located.ref) })
    if (response.status < 300) return response.body
    if (response.status === 404) return undefined
    throw errorFromResponse(located.ref, request, response)
  }

  const objects: FakeObjects = {
    get: (target) => onExisting(target, { method: "GET" }) as KubeObject | undefined,

    list(input, { namespace, labelSelector, fieldSelector } = {}) {
      const served = servedKind(input)
      if (!served) return []
      const { apiVersion, kind } = served
      const query = {
        ...(labelSelector && { labelSelector }),
        ...(fieldSelector && { fieldSelector }),
      }
      const response = handle({ method: "GET", path: pathOf(served, { namespace }), query })
      if (response.status >= 300)
        throw errorFromResponse({ apiVersion, kind }, { method: "GET" }, response)
      const items = arrayAt(response.body, "items") as ReadonlyArray<object>
      return items.map((item) => ({ apiVersion, kind, ...item }) as KubeObject)
    },

    apply(manifest, options) {
      const body = plainObjectOf(manifest)
      const headers = { "content-type": "application/apply-patch+yaml" }
      const query = options?.force ? { force: "true" } : {}
      return write(refOf(body), { method: "PATCH", headers, query, body }, options)
    },

    create(manifest, options) {
      const body = plainObjectToCreate(manifest)
      return write(refOf(body), { method: "POST", body }, options)
    },

    update(manifest, options) {
      const body = plainObjectOf(manifest)
      return write(refOf(body), { method: "PUT", body }, options)
    },

    patch(target, body, options) {
      const type = patchTypeOf(body, options?.strategic)
      const headers = { "content-type": `application/${type}-patch+json` }
      return write(looseRefOf(target), { method: "PATCH", headers, body }, options)
    },

    setStatus(target, status) {
      const { kind, ref } = locateOrThrow(looseRefOf(target))
      const probe = handle({ method: "GET", path: pathOf(kind, { ...ref, subresource: "status" }) })
      const subresource = probe.status === 200 ? "status" : undefined
      return objects.patch(ref, [{ op: "add", path: "/status", value: status }], { subresource })
    },

    delete(target, { propagation = "Background" } = {}) {
      const headers = { "content-type": "application/json" }
      const body = { apiVersion: "v1", kind: "DeleteOptions", propagationPolicy: propagation }
      return onExisting(target, { method: "DELETE", headers, body }) !== undefined
    },
  }
  return objects
}
