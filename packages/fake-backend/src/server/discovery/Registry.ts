import { groupOf } from "#core"
import type { CatalogueGroupVersion, CatalogueResource } from "../catalogue/Catalogue.ts"
import { customEntries, customResource } from "../custom/customResource.ts"
import { conditionIs, CRD } from "../custom/definition.ts"
import { TextError } from "../rest/ApiError.ts"
import { builtInResource } from "../rest/builtInResource.ts"
import type { Resource, Server } from "../rest/Call.ts"
import { sharingEvents } from "../rest/events.ts"
import { child, int, items, specOf, text, type Tree } from "../tree.ts"
import { compareVersions } from "./versionOrder.ts"

export const API_SERVICE = "APIService.apiregistration.k8s.io"

const CRD_PRIORITY = 1000

export interface ServedVersion extends CatalogueGroupVersion {
  /** Its aggregated server does not answer. */
  readonly stale?: boolean
}

export interface ServedGroup {
  readonly name: string
  /** The preferred version comes first. */
  readonly versions: ReadonlyArray<ServedVersion>
}

export const unavailable = (): TextError => new TextError(503, "service unavailable")

const servedVersions = (crd: Tree): ReadonlyArray<Tree> =>
  conditionIs(crd, "Established") ? items(specOf(crd), "versions").filter((v) => v["served"]) : []

/** What is served now: the catalogue, and whatever the stored CRDs and APIServices add. */
export class Registry {
  readonly #server: Server
  readonly #builtIn = new Map<string, Resource>()

  constructor(server: Server) {
    this.#server = server
  }

  isBuiltIn(apiVersion: string): boolean {
    const group = groupOf(apiVersion)
    return this.#server.catalogue.groupVersions.some((one) => groupOf(one.apiVersion) === group)
  }

  find(apiVersion: string, plural: string): Resource | undefined {
    const { catalogue, store } = this.#server
    const key = `${apiVersion}/${plural}`
    const known = this.#builtIn.get(key)
    if (known) return known
    const entry = catalogue.groupVersions
      .find((one) => one.apiVersion === apiVersion)
      ?.resources.find(({ name }) => name === plural)
    if (entry) {
      const plain = builtInResource(catalogue, apiVersion, entry)
      const core = plain.groupKind === "Event.events.k8s.io" && this.find("v1", plural)
      const resource = core ? sharingEvents(plain, core) : plain
      this.#builtIn.set(key, resource)
      return resource
    }
    const [group, version] = apiVersion.split("/")
    const service = store.get(API_SERVICE, "", `${version}.${group}`)
    if (service && specOf(service)["service"]) {
      if (!conditionIs(service, "Available")) throw unavailable()
      return undefined
    }
    const crd = store.get(CRD, "", `${plural}.${group}`)
    const served = crd && servedVersions(crd).find(({ name }) => name === version)
    return served && customResource(this.#server, crd, served)
  }

  /** In the order of discovery. */
  groups(): ReadonlyArray<ServedGroup> {
    const { catalogue, store } = this.#server
    const added = new Map<string, ServedVersion & { resources: Array<CatalogueResource> }>()
    const priorities = new Map<string, number>()
    for (const crd of store.list(CRD)) {
      for (const version of servedVersions(crd)) {
        const apiVersion = `${text(specOf(crd), "group")}/${text(version, "name")}`
        const served = added.get(apiVersion) ?? { apiVersion, resources: [] }
        served.resources.push(...customEntries(crd, version))
        added.set(apiVersion, served)
      }
    }
    for (const service of store.list(API_SERVICE)) {
      const spec = child(service, "spec")
      if (!spec["service"]) continue
      const apiVersion = `${text(spec, "group")}/${text(spec, "version")}`
      added.set(apiVersion, {
        apiVersion,
        resources: [],
        stale: !conditionIs(service, "Available"),
      })
      priorities.set(text(spec, "group"), int(spec, "groupPriorityMinimum"))
    }
    const priorityOf = (group: string): number => priorities.get(group) ?? CRD_PRIORITY
    const sorted = [...added.values()].sort(({ apiVersion: left }, { apiVersion: right }) => {
      const [one, other] = [groupOf(left), groupOf(right)]
      if (one === other)
        return compareVersions(left.slice(one.length + 1), right.slice(one.length + 1))
      return priorityOf(other) - priorityOf(one) || (one < other ? -1 : 1)
    })
    const groups = new Map<string, Array<ServedVersion>>()
    for (const version of [...catalogue.groupVersions, ...sorted]) {
      const versions = groups.get(groupOf(version.apiVersion)) ?? []
      if (!versions.some(({ apiVersion }) => apiVersion === version.apiVersion))
        versions.push(version)
      groups.set(groupOf(version.apiVersion), versions)
    }
    return [...groups].map(([name, versions]) => ({ name, versions }))
  }
}
