import { readdirSync, readFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { expect, it } from "vitest"
import { cliBundle } from "./support/kubeplan.ts"

/** The text of a chunk and of all that it imports at once. */
function loadedWith(file, seen = new Set()) {
  if (seen.has(file)) return ""
  seen.add(file)
  const text = readFileSync(file, "utf8")
  const imports = [...text.matchAll(/(?:from|import)"(\.\/[^"]+)"/g)]
  return text + imports.map(([, name]) => loadedWith(join(dirname(file), name), seen)).join("")
}

it.each([
  ["the fake", "kubeplan-fake-snapshot"],
  ["KUDO packages", "operator.yaml"],
  ["client-node", "ObjectSerializer"],
])("loads %s only on demand", async (_, marker) => {
  const main = await cliBundle()
  const chunks = readdirSync(dirname(main)).filter((name) => name.endsWith(".js"))
  const holds = (name) => readFileSync(join(dirname(main), name), "utf8").includes(marker)
  expect(chunks.some(holds)).toBe(true)
  expect(loadedWith(main).includes(marker)).toBe(false)
})

it("digests with Node's own SHA-256", async () => {
  const loaded = loadedWith(await cliBundle())
  expect(loaded.includes("createHmac")).toBe(true)
  expect(loaded.includes("digest() was already called")).toBe(false)
})

it("carries the licences of what it bundles", async () => {
  const notices = readFileSync(join(dirname(await cliBundle()), "THIRD-PARTY-NOTICES.txt"), "utf8")
  expect(notices.match(/^(?:effect|js-yaml) \S+ \(MIT\)$/gm)).toHaveLength(2)
})
