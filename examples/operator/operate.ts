import { Conflict, type Engine, EngineClosed } from "kubeplan/promise"
import { reconcile } from "./reconcile.ts"
import { WEB_APP, type WebApp } from "./webApp.ts"
import { WorkQueue } from "./WorkQueue.ts"

const WORKERS = 8
const RETRY_MS = 2000

/**
 * Keeps every WebApp reconciled until the engine is closed. Each is also looked at every
 * `resyncMs`, for drift; with the engine's watch cache that takes no request.
 */
export async function operate(engine: Engine, resyncMs = 10_000): Promise<void> {
  const apps = new Map<string, WebApp>()

  const queue = new WorkQueue(WORKERS, async (key) => {
    const app = apps.get(key)
    if (!app) return undefined
    try {
      return (await reconcile(engine, app)) ?? resyncMs
    } catch (error) {
      if (error instanceof EngineClosed) return undefined
      // A conflict only says that a newer version of the WebApp is on its way here.
      if (!(error instanceof Conflict)) console.error(`${key}: ${String(error)}`)
      return RETRY_MS
    }
  })

  function remember(app: WebApp): void {
    apps.set(keyOf(app), app)
    queue.add(keyOf(app))
  }

  // The informer. This watch lists first, and again whenever it may have missed something.
  try {
    for await (const event of engine.cluster.watch<WebApp>(WEB_APP)) {
      if (event.type === "Synced") {
        apps.clear()
        event.objects.forEach(remember)
      } else if (event.type === "Deleted") apps.delete(keyOf(event.object))
      else if ("object" in event) remember(event.object)
    }
  } catch (error) {
    if (!(error instanceof EngineClosed)) throw error
  }
}

const keyOf = ({ metadata }: WebApp): string => `${metadata.namespace}/${metadata.name}`
