import * as Effect from "effect/Effect"
import type { KindRef, KubeObject } from "kubeplan"
import { refOf } from "#core"
import { type Sandbox, until } from "./Sandbox.ts"

interface Definition {
  readonly kind?: string
  /** The first is the storage version. */
  readonly versions?: ReadonlyArray<string>
  readonly unserved?: ReadonlyArray<string>
  readonly scope?: "Namespaced" | "Cluster"
  readonly hasStatus?: boolean
}

export function definitionOf({ group }: Sandbox, definition: Definition = {}): KubeObject {
  const { kind = "Widget", versions = ["v1"], unserved = [], scope = "Namespaced" } = definition
  const plural = `${kind.toLowerCase()}s`
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope,
      names: { kind, plural },
      versions: versions.map((name, index) => ({
        name,
        served: !unserved.includes(name),
        storage: index === 0,
        schema: {
          openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true },
        },
        ...(definition.hasStatus && { subresources: { status: {} } }),
      })),
    },
  }
}

export const untilResolved = ({ cluster }: Sandbox, kind: KindRef, tag: string) =>
  until(
    `${kind.kind} is ${tag}`,
    cluster.resolve(kind, { fresh: true }),
    (resolution) => resolution._tag === tag,
  )

export const untilGone = ({ cluster }: Sandbox, object: KubeObject) =>
  until(`${object.metadata.name} is gone`, cluster.get(refOf(object)), (live) => live === undefined)

/** Installs a CRD and waits until all its versions are served. Gives the kind at the first. */
export const installKind = Effect.fnUntraced(function* (
  sandbox: Sandbox,
  definition: Definition = {},
) {
  const { kind = "Widget", versions = ["v1"] } = definition
  const at = (version: string | undefined) => ({ apiVersion: `${sandbox.group}/${version}`, kind })
  yield* sandbox.install(definitionOf(sandbox, definition))
  for (const version of versions) yield* untilResolved(sandbox, at(version), "Served")
  return at(versions[0])
})

const podSpec = (image: string) => ({ containers: [{ name: "main", image }] })

export const deploymentOf = ({ object }: Sandbox, spec: object = {}): KubeObject =>
  object("apps/v1", "Deployment", "web", {
    spec: {
      replicas: 0,
      selector: { matchLabels: { app: "demo" } },
      template: { metadata: { labels: { app: "demo" } }, spec: podSpec("example.invalid/demo:1") },
      ...spec,
    },
  })

export const jobOf = ({ object }: Sandbox, image: string): KubeObject =>
  object("batch/v1", "Job", "once", {
    spec: { template: { spec: { restartPolicy: "Never", ...podSpec(image) } } },
  })
