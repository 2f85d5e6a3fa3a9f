// The same operations as in the comparison, with any JSON at all in one place, and no real server.
import fc from "fast-check"
import { expect, it } from "vitest"
import { makeApiServer } from "../../packages/fake-backend/src/server/index.ts"
import { builtInKinds } from "./builtInKinds.ts"
import { customKind } from "./customKinds.ts"
import { type Json, type Known, operationOn, pathsIn, requestOf, valueAt } from "./operations.ts"
import { apply, CRDS } from "./Pair.ts"

function freeze<A>(value: A): A {
  if (typeof value === "object" && value !== null)
    Object.values(Object.freeze(value)).forEach(freeze)
  return value
}

function scribbleOn(value: Json): void {
  if (typeof value !== "object" || value === null) return
  Object.values(value).forEach(scribbleOn)
  value.scribble = true
}

const damage = fc.option(fc.record({ place: fc.nat(), value: fc.jsonValue({ maxDepth: 2 }) }), {
  freq: 2,
})

function damaged(given: Json, harm: { place: number; value: unknown } | null): Json {
  const paths = pathsIn(given)
  if (!harm || paths.length === 0) return given
  const [body, path] = [structuredClone(given), paths[harm.place % paths.length]!]
  valueAt(body, path.slice(0, -1))[path.at(-1)!] = structuredClone(harm.value)
  return body
}

const kinds = [
  ...builtInKinds(30_001),
  ...fc.sample(customKind("example.com"), { seed: 1, numRuns: 30 }),
]

it("answers any body, and shares nothing with a request, an answer or the past", () => {
  const codes = new Set<number>()
  for (const [seed, kind] of kinds.entries()) {
    const server = makeApiServer({ now: Date.now, random: Math.random })
    server.subscribe(({ object }) => freeze(object))
    const steps = fc.sample(fc.tuple(operationOn(kind), damage), {
      seed,
      numRuns: 80,
    })
    let known: Known = {}
    for (const [index, [operation, harm]] of steps.entries()) {
      const definition = index % 10 === 0 && kind.definitions?.[0]
      if (definition)
        server.handle(
          apply(`${CRDS}/things.example.com`, freeze(damaged(definition, index > 0 ? harm : null))),
        )
      const request = requestOf(operation, { kind, namespace: "default", names: ["a", "b"] }, known)
      const { status, body }: Json = server.handle(
        freeze({ ...request, body: damaged(request.body, harm) }),
      )
      codes.add(status)
      if (body.kind === kind.kind && body.metadata.resourceVersion)
        known = { live: structuredClone(body) }
      // An answer that shared a part with anything frozen would throw here.
      if (status < 300) scribbleOn(body)
    }
  }
  expect([...codes]).toEqual(expect.arrayContaining([200, 201, 400, 404, 409, 422, 500]))
})
