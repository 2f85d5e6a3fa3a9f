import { setTimeout as sleep } from "node:timers/promises"
import { type Engine, EngineClosed, type KubeObject } from "kubeplan/promise"
import { WEB_APP } from "../support/webAppSetup.ts"

const KINDS = [
  WEB_APP,
  { apiVersion: "batch/v1", kind: "Job" },
  { apiVersion: "apps/v1", kind: "Deployment" },
  { apiVersion: "v1", kind: "Service" },
  { apiVersion: "v1", kind: "Secret" },
  { apiVersion: "monitoring.coreos.com/v1", kind: "ServiceMonitor" },
]

/** Such as `Service/app-1`. */
export const keyOf = ({ kind, metadata }): string => `${kind}/${metadata.name}`

/** What is in the namespace, and every object that has been there. It meets no network faults. */
export class Informer {
  readonly objects = new Map<string, KubeObject>()
  readonly uidsSeen = new Map<string, Set<string>>()

  constructor(engine: Engine, namespace: string) {
    for (const kind of KINDS) void this.#follow(engine, { ...kind, namespace })
  }

  async #follow(engine: Engine, kind): Promise<void> {
    for (;;) {
      try {
        for await (const event of engine.cluster.watch(kind)) {
          if (event.type === "Synced") this.#replace(kind.kind, event.objects)
          else if (event.type === "Deleted") this.objects.delete(keyOf(event.object))
          else if ("object" in event) this.#store(event.object)
        }
      } catch (error) {
        if (error instanceof EngineClosed) return
        if (error._tag === "UnknownKind") this.#replace(kind.kind, [])
        await sleep(250)
      }
    }
  }

  #replace(kind: string, objects: ReadonlyArray<KubeObject>): void {
    for (const [key, object] of this.objects) if (object.kind === kind) this.objects.delete(key)
    for (const object of objects) this.#store(object)
  }

  #store(object: KubeObject): void {
    const key = keyOf(object)
    if (key === "Service/kubernetes") return
    this.objects.set(key, object)
    this.uidsSeen.set(key, (this.uidsSeen.get(key) ?? new Set()).add(object.metadata.uid))
  }
}
