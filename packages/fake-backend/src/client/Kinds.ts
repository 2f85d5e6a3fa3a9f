import type { KindRef, ServedKind } from "kubeplan"
import { arrayAt, groupOf, stringAt, valueAt } from "#core"
import type { ApiServer } from "../server/ApiServer.ts"

export const CRD: KindRef = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
}

export const API_SERVICE: KindRef = { apiVersion: "apiregistration.k8s.io/v1", kind: "APIService" }

export const isKind = (object: KindRef, wanted: KindRef): boolean =>
  object.kind === wanted.kind && groupOf(object.apiVersion) === groupOf(wanted.apiVersion)

export const changesDiscovery = (object: KindRef): boolean =>
  isKind(object, CRD) || isKind(object, API_SERVICE)

export const groupVersionPath = (apiVersion: string): string =>
  `${apiVersion.includes("/") ? "/apis" : "/api"}/${apiVersion}`

/** What the server really serves, whatever faults make discovery say. */
export class Kinds {
  readonly #server: ApiServer
  readonly #served = new Map<string, ReadonlyArray<ServedKind>>()
  #apiVersions: ReadonlyArray<string> | undefined

  constructor(server: ApiServer) {
    this.#server = server
    server.subscribe(({ object }) => {
      if (!changesDiscovery(object)) return
      this.#served.clear()
      this.#apiVersions = undefined
    })
  }

  in(apiVersion: string): ReadonlyArray<ServedKind> {
    const known = this.#served.get(apiVersion)
    if (known) return known
    const { body } = this.#server.handle({ method: "GET", path: groupVersionPath(apiVersion) })
    const served = arrayAt(body, "resources")
      .map((resource) => ({
        apiVersion,
        kind: stringAt(resource, "kind") ?? "",
        plural: stringAt(resource, "name") ?? "",
        namespaced: valueAt(resource, "namespaced") === true,
      }))
      .filter(({ plural }) => !plural.includes("/"))
    if (served.length > 0) this.#served.set(apiVersion, served)
    return served
  }

  exactly({ apiVersion, kind }: KindRef): ServedKind | undefined {
    return this.in(apiVersion).find((served) => served.kind === kind)
  }

  /** The kind at this version, or else at any served version of its group. */
  nearest(ref: KindRef): ServedKind | undefined {
    return this.exactly(ref) ?? this.find(groupOf(ref.apiVersion), ({ kind }) => kind === ref.kind)
  }

  /** The first match in a group, or in all groups: built-in ones and preferred versions first. */
  find(group: string | undefined, matches: (kind: ServedKind) => boolean): ServedKind | undefined {
    for (const apiVersion of this.apiVersions()) {
      if (group !== undefined && groupOf(apiVersion) !== group) continue
      const found = this.in(apiVersion).find(matches)
      if (found) return found
    }
    return undefined
  }

  apiVersions(): ReadonlyArray<string> {
    return (this.#apiVersions ??= [
      "v1",
      ...arrayAt(this.#server.handle({ method: "GET", path: "/apis" }).body, "groups")
        .flatMap((group) => arrayAt(group, "versions"))
        .map((version) => stringAt(version, "groupVersion") ?? ""),
    ])
  }
}

export interface Place {
  readonly namespace?: string | undefined
  readonly name?: string | undefined
  readonly subresource?: string | undefined
}

export function pathOf(kind: ServedKind, { namespace, name, subresource }: Place): string {
  const scope = kind.namespaced && namespace ? ["namespaces", namespace] : []
  const segments = [...scope, kind.plural, name, subresource].filter((part) => part !== undefined)
  return `${groupVersionPath(kind.apiVersion)}/${segments.map(encodeURIComponent).join("/")}`
}
