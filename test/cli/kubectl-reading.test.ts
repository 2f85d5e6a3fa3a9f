import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import fc from "fast-check"
import { afterAll, beforeAll, expect, it } from "vitest"
import { parseManifests, readManifests } from "kubeplan/manifests"
import { dumpYaml } from "#manifests"
import { runCommand } from "../support/command.ts"
import { freePort } from "../support/loopback.ts"
import { widget } from "../support/objects.ts"
import { describeWithBinaries, describeWithCorpus } from "../support/suites.ts"

const SCALARS =
  `0644 0o644 0O17 0888 -0644 +1 0x1F -0x1F 0X1f 0b101 -0b101 1_000 1__0 _1 0x_1 0x 1e3 1E-3 1e 1.0
  1.10 1. .5 -.5 +.5e1 . 1.2.3 0.0 00 12345e678 0xdeadbeefdeadbeefdeadbeef 1000000000000000000
  y Y n N yes Yes YES yEs no on On off OFF true True tRue ~ null Null NULL nULL = e3 22:22 12:30:45
  2024-01-02 2024-01-02T03:04:05Z 1Gi 100m 5% inf .Nan << '0644' "yes" a#b`.split(/\s+/)

const HEAD = "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: w}\n"
const inSpec = (text) => `${HEAD}spec:\n${text.replace(/^/gm, "  ")}`
const json = (name) => JSON.stringify(widget(name))

const STREAMS = {
  scalars: inSpec(SCALARS.map((text, index) => `k${index}: ${text}`).join("\n")),
  tags: inSpec(
    'a: !!binary aGk=\nb: !!str 1\nc: !!int "3"\nd: !!float 1\ne: !!timestamp 2024-01-02',
  ),
  keys: inSpec("yes: 1\noff: 2\n80: 3\n1.10: 4\n0x1F: 5\n0644: 6\n__proto__: 7"),
  merges: inSpec(`x: &x {p: 1, q: 1}
z: &z {p: 3, r: 3}
after: {<<: *x, p: 2}
before: {p: 2, <<: *x}
several: {r: 2, <<: [*x, *z], q: 2}
twice: {<<: *x, <<: *z}
block:
  p: 2
  <<: *x
  q: 2`),
  "block text": inSpec("a: |\n  x\n\nb: >-\n  x\n  y\nc: |+\n  x\n\nd: |\n  ---\n  last"),
  "comments only": inSpec("a:\n  # none\nb: 1"),
  "loose flow": inSpec('a: [\n1,\n2\n]\nb: "x\ny"'),
  CRLF: inSpec("a: |\n  x\n  y\n").replaceAll("\n", "\r\n"),
  "UTF-16": Buffer.from(`\uFEFF${inSpec("a: é")}`, "utf16le"),
  "empty documents": `\uFEFF---\n# none\n---\nnull\n--- # c\n${HEAD}...\n---#c\n${json("b")}\n---\n`,
  "concatenated JSON": `${json("a")}${json("b")}\n${json("c")}\n`,
  "a typed list": "apiVersion: example.com/v1\nkind: WidgetList\nitems:\n- metadata: {name: a}\n",
}

describeWithBinaries("manifests are read as kubectl reads them", {}, ({ kubectl }) => {
  const dir = mkdtempSync(join(tmpdir(), "kubeplan-reading-"))
  const kubeconfig = join(dir, "kubeconfig")
  afterAll(() => rmSync(dir, { recursive: true }))
  beforeAll(async () => {
    const config = {
      "current-context": "none",
      contexts: [{ name: "none", context: { cluster: "none" } }],
      clusters: [{ name: "none", cluster: { server: `https://127.0.0.1:${await freePort()}` } }],
    }
    writeFileSync(kubeconfig, JSON.stringify(config))
  })

  async function kubectlReads(path) {
    const local = ["patch", "--local", "--type=merge", "-p={}", "-o=json", "-R", "-f", path]
    const { stdout, stderr } = await runCommand(kubectl, [`--kubeconfig=${kubeconfig}`, ...local])
    expect(stderr).toBe("")
    return JSON.parse(`[${stdout.replace(/^\}\n\{/gm, "},{")}]`)
  }

  function saved(content) {
    writeFileSync(join(dir, "input.yaml"), content)
    return join(dir, "input.yaml")
  }

  it.each(Object.keys(STREAMS))("%s", async (name) => {
    expect(parseManifests(STREAMS[name]).objects).toEqual(await kubectlReads(saved(STREAMS[name])))
  })

  it("generated scalars that look like numbers", async () => {
    const unit = fc.constantFrom(..."0011789+-._exob".split(""))
    const texts = fc.sample(fc.string({ unit, minLength: 2, maxLength: 6 }), {
      seed: 1,
      numRuns: 5000,
    })
    const text = inSpec(texts.map((scalar) => `- ${scalar}`).join("\n"))
    const paired = ([{ spec }]) =>
      spec.map((value, index) => `${texts[index]} ${JSON.stringify(value)}`)
    expect(paired(parseManifests(text).objects)).toEqual(paired(await kubectlReads(saved(text))))
  })

  it("what is dumped", async () => {
    const odd = ["", " a", "a\n", "\u001b[0m", "\u0085", "\u2028", "é😀", "a\n---\nb", "{{ x }}"]
    const object = widget("w", { texts: [...SCALARS, ...odd], numbers: [0, 1e-7, 1e21, -1.5] })
    expect(await kubectlReads(saved(dumpYaml(object)))).toEqual([object])
  })

  describeWithCorpus("public installers", (corpus) => {
    it.each(readdirSync(join(corpus, "manifests")))("%s", async (installer) => {
      const path = join(corpus, "manifests", installer)
      const { objects } = await readManifests(path, { recursive: true })
      expect(objects).toEqual(await kubectlReads(path))
    })
  })
})
