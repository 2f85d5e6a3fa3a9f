import type { V1ConfigMap, V1Service } from "@kubernetes/client-node"
import { Data, Effect } from "effect"
import * as Core from "kubeplan"
import { type KubeObject, Plan, Task, Value } from "kubeplan/promise"
import type { Service } from "kubernetes-models/v1"
import { expectTypeOf, it } from "vitest"

declare const fromClientNode: V1Service
declare const fromModels: Service
declare const untyped: KubeObject
const literal = {
  apiVersion: "v1",
  kind: "Service",
  metadata: { name: "db" },
  spec: { ports: [{ port: 80 }] },
}
const ref = { apiVersion: "v1", kind: "ConfigMap", name: "settings" }
const configMap = (ip: string) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name: "a" },
  data: { ip },
})

it("takes the live object's type from a model", () => {
  expectTypeOf(Value.from(fromClientNode, (live) => live.spec.clusterIP)).toEqualTypeOf<
    Value<string>
  >()
  expectTypeOf(Value.from(fromModels, (live) => live.spec.ports?.[0]?.nodePort)).toEqualTypeOf<
    Value<number>
  >()
  expectTypeOf(Value.from(ref, (live: V1ConfigMap) => live.immutable)).toEqualTypeOf<
    Value<boolean>
  >()
  // @ts-expect-error A model has no such field.
  Value.from(fromClientNode, (live) => live.spec.clusterIp)
})

it("takes a field that no type declares for text", () => {
  expectTypeOf(Value.from(literal, (live) => live.spec.clusterIP)).toEqualTypeOf<Value<string>>()
  expectTypeOf(Value.from(literal, (live) => live.spec.ports[0]?.port)).toEqualTypeOf<
    Value<number>
  >()
  expectTypeOf(Value.from(ref, (live) => live.data.url)).toEqualTypeOf<Value<string>>()
  expectTypeOf(Value.from(ref, (live) => live.metadata.uid)).toEqualTypeOf<Value<string>>()
  const host = Value.from(untyped, (live) => live.status?.loadBalancer?.ingress?.[0]?.ip)
  expectTypeOf(host).toEqualTypeOf<Value<string>>()
  const reason = Value.from(
    ref,
    (live) => live.status?.conditions?.find((it) => it.type === "Ready")?.reason,
  )
  expectTypeOf(reason).toEqualTypeOf<Value<string>>()
})

it("carries types through all, map, results and inputs", () => {
  const task = Task.compute("count", async () =>
    Math.random() ? { count: 1 } : Task.waiting("later"),
  )
  const all = Value.all({
    result: Value.resultOf(task),
    served: Value.served(literal),
    text: Value.secret("a", "k"),
  })
  expectTypeOf(all).toEqualTypeOf<
    Value<{ result: { count: number }; served: boolean; text: string }>
  >()
  Plan.make("plan", [
    task,
    Task.custom("use", ({ input }) => void expectTypeOf(input.served).toEqualTypeOf<boolean>(), {
      input: all,
    }),
    Task.apply(
      "a",
      Value.map(all, ({ text }) => [configMap(text)]),
    ),
    Task.toggle("b", Value.served(fromClientNode), [fromModels]),
    Task.apply("mixed", [fromClientNode, Value.map(Value.secret("a", "k"), configMap)]),
    Task.generateSecret("c", "db", { password: 32 }),
  ])
  // @ts-expect-error A switch is true or false.
  Task.toggle("b", Value.secret("a", "k"), [])
  // @ts-expect-error A value in the list is one object.
  Task.apply("a", [Value.secret("a", "k")])
  // @ts-expect-error The objects are a list.
  Task.apply("a", Value.secret("a", "k"))
})

it("keeps the errors of an Effect task that has a result", () => {
  class Locked extends Data.TaggedError("Locked") {}
  const body = (text: string): Effect.Effect<number, Locked> => Effect.succeed(text.length)
  const task = Core.Task.compute("length", ({ input }) => body(input), {
    input: Value.secret("a", "k"),
  })
  expectTypeOf(Core.Value.resultOf(task)).toEqualTypeOf<Value<number>>()
  expectTypeOf(Core.Plan.make("plan", [task])).toEqualTypeOf<Core.Plan.Plan<Locked, never>>()
})
