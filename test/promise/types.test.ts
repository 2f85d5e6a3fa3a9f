import { join } from "node:path"
import { expect, it } from "vitest"
import { typeCheck } from "../docs/typeCheck.ts"

it("takes the objects of client-node, kubernetes-models and cdk8s without casts", async () => {
  expect(await typeCheck(join(import.meta.dirname, "types"))).toEqual([])
})
