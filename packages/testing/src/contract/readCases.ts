import assert from "node:assert/strict"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Stream from "effect/Stream"
import type { ListQuery, WatchEvent } from "kubeplan"
import { refOf } from "#core"
import { definitionOf, installKind } from "./fixtures.ts"
import { contractCase, failure, type Sandbox, until, withMetadata } from "./Sandbox.ts"

const MARK = { labels: { contract: "yes" } }
const MORE_THAN_A_PAGE = 520

const markedConfigMaps = ({ namespace }: Sandbox): ListQuery => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  namespace,
  labelSelector: "contract=yes",
})

function summarise(event: WatchEvent): string {
  if ("object" in event) return `${event.type} ${event.object.kind} ${event.object.metadata.name}`
  if (!("objects" in event)) return event.type
  return [event.type, ...event.objects.map(({ metadata }) => metadata.name)].join(" ")
}

const record = Effect.fnUntraced(function* <E>(stream: Stream.Stream<WatchEvent, E>) {
  const events: Array<WatchEvent> = []
  const fiber = yield* stream.pipe(
    // A busy server may turn a first connection away.
    Stream.filter(({ type }) => type !== "Interrupted" && type !== "Resumed"),
    Stream.runForEach((event) => Effect.sync(() => events.push(event))),
    Effect.forkScoped,
  )
  const seen = Effect.sync(() => events.map(summarise))
  const first = (count: number) => until(`${count} events came`, seen, (all) => all.length >= count)
  return { events, fiber, first }
})

export const readCases = [
  contractCase("lists by selectors, as whole objects or only metadata", function* (sandbox) {
    const { cluster, configMap, namespace } = sandbox
    const { object } = yield* cluster.apply(withMetadata(configMap("a"), MARK))
    yield* cluster.apply(configMap("b"))
    const query = markedConfigMaps(sandbox)
    assert.deepEqual((yield* cluster.list(query)).items, [object])

    const outline = { apiVersion: "v1", kind: "ConfigMap", metadata: object.metadata }
    assert.deepEqual((yield* cluster.list({ ...query, metadataOnly: true })).items, [outline])
    assert.deepEqual(yield* cluster.get(refOf(object), { metadataOnly: true }), outline)
    const none = yield* cluster.list({ ...query, labelSelector: "contract=no", metadataOnly: true })
    assert.deepEqual([none.items, none.complete], [[], true])

    const fieldSelector = `metadata.name=b,metadata.namespace=${namespace}`
    const everywhere = yield* cluster.list({ apiVersion: "v1", kind: "ConfigMap", fieldSelector })
    assert.deepEqual(everywhere.items.map(refOf), [refOf(configMap("b"))])
    yield* failure("Rejected", cluster.list({ ...query, labelSelector: "a=b=c" }))
  }),

  contractCase("follows pages to the end, or to a limit", function* (sandbox) {
    const { cluster, configMap } = sandbox
    const names = Array.from({ length: MORE_THAN_A_PAGE }, (_, index) => `n${1000 + index}`)
    const create = (name: string) => cluster.apply(withMetadata(configMap(name), MARK))
    yield* Effect.forEach(names, create, { concurrency: "unbounded" })
    const query = { ...markedConfigMaps(sandbox), metadataOnly: true }
    for (const [limit, complete] of [
      [Infinity, true],
      [510, false],
      [3, false],
    ] as const) {
      const list = yield* cluster.list(query, { limit })
      assert.deepEqual(
        list.items.map(({ metadata }) => metadata.name),
        names.slice(0, limit),
      )
      assert.equal(list.complete, complete)
    }
  }),

  contractCase("watches: what exists, then each change in order", function* (sandbox) {
    const { cluster, configMap } = sandbox
    const query = markedConfigMaps(sandbox)
    yield* cluster.apply(withMetadata(configMap("a"), MARK))
    const whole = yield* record(cluster.watch(query))
    const lean = yield* record(
      cluster.watch({ ...query, metadataOnly: true }, { changesOnly: true }),
    )
    assert.deepEqual(yield* whole.first(1), ["Synced a"])
    assert.deepEqual(yield* lean.first(1), ["Synced"])

    yield* cluster.apply(configMap("unmarked"))
    yield* cluster.apply(withMetadata(configMap("b"), MARK))
    const changed = yield* cluster.apply(withMetadata(configMap("b", { k: "new" }), MARK))
    yield* cluster.delete(refOf(configMap("b")))
    yield* cluster.apply(configMap("a"))
    const changes = [
      "Added ConfigMap b",
      "Modified ConfigMap b",
      "Deleted ConfigMap b",
      "Deleted ConfigMap a",
    ]
    assert.deepEqual((yield* whole.first(5)).slice(1), changes)
    assert.deepEqual((yield* lean.first(5)).slice(1), changes)
    const { apiVersion, kind, metadata } = changed.object
    assert.deepEqual(whole.events[2], { type: "Modified", object: changed.object })
    assert.deepEqual(lean.events[2], { type: "Modified", object: { apiVersion, kind, metadata } })
  }),

  contractCase("ends a watch when its kind is removed", function* (sandbox) {
    const { cluster, object } = sandbox
    const kind = yield* installKind(sandbox)
    const watch = yield* record(cluster.watch(kind))
    yield* watch.first(1)
    yield* cluster.apply(object(kind.apiVersion, "Widget", "w"))
    yield* watch.first(2)
    yield* cluster.delete(refOf(definitionOf(sandbox)))
    yield* failure("UnknownKind", Fiber.join(watch.fiber))
    assert.ok(watch.events.map(summarise).includes("Deleted Widget w"))
  }),
]
