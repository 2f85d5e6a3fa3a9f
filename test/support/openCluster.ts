import { Effect, ManagedRuntime, Stream } from "effect"
import { type Backend, Cluster, type ListQuery, type WatchEvent } from "kubeplan"
import { onTestFinished } from "vitest"

/** Opens a backend until the test ends, for use with `await`. */
export async function openCluster(backend: Backend) {
  const runtime = ManagedRuntime.make(backend.layer)
  onTestFinished(() => runtime.dispose())
  const cluster = await runtime.runPromise(Cluster.use(Effect.succeed))
  return {
    cluster,
    run: runtime.runPromise,
    failure: <A, E>(effect: Effect.Effect<A, E>) => runtime.runPromise(Effect.flip(effect)),
    close: () => runtime.dispose(),
    /** A list that grows with each event, such as `Synced a b` or `Added c`. */
    watch: (query: ListQuery): ReadonlyArray<string> => {
      const seen: Array<string> = []
      const note = (text: string) => Effect.sync(() => seen.push(text))
      const watching = Stream.runForEach(cluster.watch(query), (event) => note(summarise(event)))
      runtime.runFork(Effect.catch(watching, (error) => note(error._tag)))
      return seen
    },
  }
}

function summarise(event: WatchEvent): string {
  const objects = "object" in event ? [event.object] : "objects" in event ? event.objects : []
  return [event.type, ...objects.map(({ metadata }) => metadata.name)].join(" ")
}
