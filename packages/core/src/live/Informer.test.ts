import { Effect, Stream } from "effect"
import { expect, it } from "vitest"
import { Informer } from "./Informer.ts"

const query = { apiVersion: "v1", kind: "ConfigMap" }
const at = (name, resourceVersion) => ({ ...query, metadata: { name, uid: name, resourceVersion } })

it("tells an observer what each event changed, and what a new list did", async () => {
  const informer = new Informer()
  const heard = []
  const label = (it) => (it ? `${it.metadata.name}${it.metadata.resourceVersion}` : "-")
  informer.observe({
    onChange: ({ before, after, isListed }) =>
      heard.push(`${label(before)} ${label(after)}${isListed ? " listed" : ""}`),
    onState: (state) => heard.push(state),
  })
  const run = (...events) =>
    Effect.runPromise(informer.run({ watch: () => Stream.make(...events) }, query))

  await run(
    { type: "Synced", objects: [at("a", "1"), at("b", "2"), at("c", "3")] },
    { type: "Modified", object: at("a", "4") },
  )
  expect(heard.splice(0).slice(-2)).toEqual(["a1 a4", "Ended"])
  await run(
    { type: "Synced", objects: [at("a", "4"), at("b", "5"), at("d", "6")] },
    { type: "Deleted", object: at("d", "7") },
  )
  expect(heard).toEqual(["Synced", "b2 b5 listed", "- d6 listed", "c3 - listed", "d7 -", "Ended"])
})
