import { mkdirSync, mkdtempSync, rmSync, symlinkSync, truncateSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { Readable } from "node:stream"
import { afterAll, expect, it } from "vitest"
import { MAX_INPUT_BYTES } from "../limits.ts"
import { readManifests } from "./readManifests.ts"

const dir = mkdtempSync(join(tmpdir(), "kubeplan-manifests-"))
afterAll(() => rmSync(dir, { recursive: true }))

const named = (name) => JSON.stringify({ apiVersion: "v1", kind: "Secret", metadata: { name } })
const names = async (...args) => (await readManifests(...args)).objects.map((o) => o.metadata.name)

mkdirSync(join(dir, "b"))
for (const file of ["c.json", "a.yml", "Z.yaml", ".h.yaml", "b/d.yaml", "e.YAML", "f.txt"]) {
  writeFileSync(join(dir, file), named(file))
}
symlinkSync(dir, join(dir, "b", "loop"))

it("reads a folder's manifests in byte order, and its folders only when told", async () => {
  expect(await names(dir)).toEqual([".h.yaml", "Z.yaml", "a.yml", "c.json"])
  expect(await names(dir, { recursive: true })).toEqual([
    ".h.yaml",
    "Z.yaml",
    "a.yml",
    "b/d.yaml",
    "c.json",
  ])
})

it("reads a named file whatever its ending, and standard input once", async () => {
  const stdin = () => Readable.from([named("piped")])
  expect(await names([join(dir, "f.txt"), "-"], { stdin: stdin() })).toEqual(["f.txt", "piped"])
  await expect(names(["-", "-"], { stdin: stdin() })).rejects.toThrow("only once")
})

it("finds a duplicate across files", async () => {
  await expect(names([dir, "-"], { stdin: Readable.from([named("a.yml")]) })).rejects.toThrow(
    `<stdin>:1: Secret a.yml is written twice, first at ${join(dir, "a.yml")}:1`,
  )
})

it("names what it cannot read", async () => {
  await expect(names(join(dir, "none"))).rejects.toMatchObject({
    _tag: "ManifestError",
    message: `${join(dir, "none")}: it cannot be read: no such file or directory`,
  })
  await expect(names("https://example.invalid/a.yaml")).rejects.toThrow("URLs are not fetched")
})

it("refuses a huge file unread, and an endless stream", async () => {
  const huge = join(dir, "huge")
  writeFileSync(huge, "")
  truncateSync(huge, MAX_INPUT_BYTES + 1)
  await expect(names(huge)).rejects.toThrow("limit of 128 MiB")

  const chunk = Buffer.alloc(1 << 20, " ")
  async function* endless() {
    for (;;) yield chunk
  }
  await expect(names("-", { stdin: endless() })).rejects.toThrow("limit of 128 MiB")
})

function folderWith(files: Record<string, string>): string {
  const folder = mkdtempSync(join(dir, "kustomize-"))
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text)
  return folder
}

it.each([
  "resources: [a.yaml]",
  "{ apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization }",
  "{ apiVersion: kustomize.config.k8s.io/v1alpha1, kind: Component }",
])("says how to build a kustomize folder, whatever its patches hold: %s", async (text) => {
  const folder = folderWith({ "a-patch.yaml": "- op: remove", "kustomization.yaml": text })
  await expect(names(folder)).rejects.toThrow(/kustomization\.yaml:1: .*kubectl kustomize FOLDER/)
})

it("reads Flux's Kustomization as any other object, in its place", async () => {
  const flux = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\n"
  const whole = { "a.yaml": named("a"), "kustomization.yaml": `${flux}metadata: { name: k }` }
  expect(await names(folderWith(whole))).toEqual(["a", "k"])
  await expect(names(folderWith({ "kustomization.yaml": flux }))).rejects.toThrow("name is missing")
})
