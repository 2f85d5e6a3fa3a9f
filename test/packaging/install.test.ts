import { cpSync, existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { afterAll, beforeAll, describe, expect, it, vi } from "vitest"
import { tsc } from "../docs/typeCheck.ts"
import { missingPrerequisite } from "../support/suites.ts"
import { Consumer, pack, runIn } from "./Consumer.ts"
import { describeTheGuide } from "./gettingStarted.ts"
import { describeHosts } from "./hosts.ts"
import { manifest, publicNames, root } from "./repository.ts"
import { findNode, howToGetNode } from "./runtimes.ts"

vi.setConfig({ testTimeout: 900_000, hookTimeout: 900_000 })

const scratch = mkdtempSync(join(tmpdir(), "kubeplan-install-"))
const tool = (name: string) => join(root, "node_modules/.bin", name)
const nodeTypes = `@types/node@${manifest.devDependencies["@types/node"]}`
const zod = `zod@${manifest.devDependencies["zod"]}`
let packed: Promise<string> | undefined
const tarball = () => (packed ??= pack(scratch))

afterAll(() => rmSync(scratch, { recursive: true, force: true }))

describe("the tarball", () => {
  it("passes publint", async () => {
    expect(await runIn(scratch, [tool("publint"), "run", await tarball(), "--strict"])).toContain(
      "All good",
    )
  })

  it("passes are-the-types-wrong", async () => {
    const output = await runIn(scratch, [tool("attw"), await tarball(), "--no-definitely-typed"])
    expect(output).toContain("kubeplan/promise")
  })

  it("holds the licence and no test", async () => {
    const files = (await runIn(scratch, ["tar", "-tzf", await tarball()])).split("\n")
    expect(files).toContain("package/LICENSE")
    expect(files.filter((file) => /\.test\.|^package\/(test|bench|scripts)\//.test(file))).toEqual(
      [],
    )
  })
})

function itWorks(consumer: Consumer, major: number) {
  it("runs a plan through the host's KubeConfig, and then lets the process end", async () => {
    expect(JSON.parse(await consumer.run("node", "mainJob.js"))).toEqual({
      node: `${major}`,
      actions: ["created", "skipped"],
      isUnknownKind: true,
    })
  })

  it("runs the bin", async () => {
    writeFileSync(
      join(consumer.dir, "a.yaml"),
      "{ apiVersion: v1, kind: ConfigMap, metadata: { name: a } }",
    )
    const output = await consumer.run(
      "node_modules/.bin/kubeplan",
      "apply",
      "-f",
      "a.yaml",
      "--fake",
      "-o",
      "json",
    )
    expect(JSON.parse(output)).toMatchObject({
      ok: true,
      changes: [{ action: "created", name: "a" }],
    })
  })

  it("gives the same instance of every entry to require and to import", async () => {
    const script = `for (const name of process.argv.slice(1)) {
      const required = require(name)
      import(name).then((imported) => console.log(imported === required))
    }`
    expect(await consumer.run("node", "-e", script, ...publicNames)).toBe(
      "true\n".repeat(publicNames.length),
    )
  })
}

function itServesNewcomers(consumer: Consumer) {
  it("compiles the examples, with declarations, and runs them", async () => {
    const filter = (file: string) => !file.endsWith(".test.ts")
    for (const name of ["operator", "quickstart.ts"]) {
      cpSync(join(root, "examples", name), join(consumer.dir, "src", name), {
        recursive: true,
        filter,
      })
    }
    const compilerOptions = {
      module: "nodenext",
      types: ["node"],
      strict: true,
      skipLibCheck: true,
      declaration: true,
      rewriteRelativeImportExtensions: true,
      rootDir: "src",
      outDir: "out",
    }
    writeFileSync(
      join(consumer.dir, "tsconfig.json"),
      JSON.stringify({ compilerOptions, include: ["src"] }),
    )
    await consumer.run("node", tsc)
    expect(await consumer.run("node", "out/quickstart.js")).toMatch(/deleted +ServiceMonitor/)
    expect(await consumer.run("node", "operatorJob.js")).toBe("Complete\n")
  })

  const isNotPure = (url: string) => /^node:|client-node|k8s-backend|fast-check/.test(url)
  const loads = async (...names: string[]) =>
    (await consumer.run("node", "loads.js", ...names)).split("\n").filter(isNotPure)

  it("loads no client and nothing of Node for the core, the fake, or promises on a fake", async () => {
    expect(await loads("kubeplan", "kubeplan/fake", "kubeplan/promise")).toEqual([])
  })

  it("loads the real backend without client-node", async () => {
    const urls = await loads("kubeplan/k8s")
    expect(urls).toContain("node:tls")
    expect(urls.filter((url) => url.includes("/client-node/"))).toEqual([])
  })
}

function itSharesEffect(consumer: Consumer) {
  it("uses the host's copy of Effect", async () => {
    expect(existsSync(join(consumer.dir, "node_modules/kubeplan/node_modules/effect"))).toBe(false)
    expect(await consumer.run("node", "effectJob.js")).toBe("created\n")
  })
}

const nodes = new Map([20, 24].map((major) => [major, findNode(major)]))
const [builder] = [nodes.get(24), nodes.get(20)].filter(Boolean)
const fromGit = join(scratch, "git")
let gitInstall: Promise<void> | undefined

for (const [major, folder] of nodes) {
  if (!folder) {
    missingPrerequisite(`the package on Node ${major}`, howToGetNode(major))
    continue
  }
  // client-node 2 does not load on Node 20.
  const client = major === 20 ? 1 : 2
  const effect = major === 20 ? [] : ["effect@4"]

  describe(`installed from the tarball, on Node ${major}, beside client-node ${client} and ${effect[0] ?? "no Effect"}`, () => {
    const consumer = new Consumer(join(scratch, `node-${major}`), folder)
    beforeAll(async () => {
      const beside = [`@kubernetes/client-node@${client}`, nodeTypes, zod, ...effect]
      await consumer.create("consumer", "module").install(await tarball(), ...beside)
      expect(consumer.versionOf("@kubernetes/client-node")).toMatch(new RegExp(`^${client}\\.`))
    })
    itWorks(consumer, major)
    if (major === 20) itServesNewcomers(consumer)
    else itSharesEffect(consumer)
  })

  // npm clones the last commit and builds it, which is slow: both versions share one install.
  describe(`installed from a git URL, on Node ${major}`, () => {
    beforeAll(
      () =>
        (gitInstall ??= new Consumer(fromGit, builder)
          .create("consumer", "module")
          .install(`git+${pathToFileURL(root).href}`)),
    )
    itWorks(new Consumer(fromGit, folder), major)
  })
}

describeHosts(new Consumer(join(scratch, "host")), tarball)
describeTheGuide(join(scratch, "guide"), tarball)
