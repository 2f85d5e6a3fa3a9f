import { type ApiResponse, groupKindOf, groupOf } from "#core"
import { textResponse } from "../../request/status.ts"
import type { Server } from "../rest/Call.ts"
import type { Registry } from "./Registry.ts"

const gauge = (name: string, help: string, samples: Iterable<string>): string =>
  [
    `# HELP ${name} ${help}`,
    `# TYPE ${name} gauge`,
    ...Array.from(samples, (one) => name + one),
    "",
  ].join("\n")

/** The two metrics of kube-apiserver that the fake has true values for. */
export function metrics({ catalogue, store }: Server, registry: Registry): ApiResponse {
  const counts = new Set<string>()
  for (const { apiVersion, resources } of registry.groups().flatMap(({ versions }) => versions)) {
    // The Events of this group are counted with those of `v1`.
    if (groupOf(apiVersion) === "events.k8s.io") continue
    for (const { name, kind } of resources.filter(({ verbs }) => verbs.includes("watch"))) {
      const resource = [name, groupOf(apiVersion)].filter(Boolean).join(".")
      counts.add(`{resource="${resource}"} ${store.list(groupKindOf({ apiVersion, kind })).length}`)
    }
  }
  const { gitVersion = "", major = "", minor = "" } = catalogue.version
  const build = Object.entries({ git_version: gitVersion, major, minor }).map(
    ([label, value]) => `${label}=${JSON.stringify(value)}`,
  )
  return textResponse(
    200,
    gauge("apiserver_storage_objects", "The number of stored objects.", counts) +
      gauge("kubernetes_build_info", "The release that is served.", [`{${build.join(",")}} 1`]),
  )
}
