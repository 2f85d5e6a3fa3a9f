import { existsSync, readFileSync, writeFileSync, statSync } from "node:fs"
import { setTimeout as sleep } from "node:timers/promises"
import { describe, expect, it } from "vitest"
import { parseManifests } from "kubeplan/manifests"
import { eventually } from "../support/eventually.ts"
import { freePort } from "../support/loopback.ts"
import { configMap, deployment, widget, withMetadata } from "../support/objects.ts"
import { startFakeServer } from "./support/fakeServer.ts"
import { kubeplan, kubeplanJson, listOf, startKubeplan } from "./support/kubeplan.ts"
import { scratchFolder } from "./support/scratch.ts"

const scratch = scratchFolder()
const app = scratch.write("app/a.yaml", configMap("a"))
const web = scratch.write("app/inner/d.json", deployment("d"))

describe("reports", () => {
  it("prints the changes as text, and nothing else on standard output", async () => {
    expect(await kubeplan(["apply", "--fake", "-f", app, web, "-n", "shop"])).toMatchObject({
      exitCode: 0,
      stdout: "ConfigMap shop/a created\nDeployment shop/d created\n2 created\n",
    })
  })

  it("prints exactly one JSON object", async () => {
    const { stdout } = await kubeplan(["--fake", "-o=json", "apply", "-f", app])
    expect(JSON.parse(stdout)).toEqual({
      ok: true,
      changes: [
        { action: "created", apiVersion: "v1", kind: "ConfigMap", namespace: "default", name: "a" },
      ],
    })
  })

  it("names the file and line of an object that the cluster refuses", async () => {
    const file = scratch.write(
      "late.yaml",
      `${JSON.stringify(configMap("a"))}\n\n${JSON.stringify(widget("w"))}`,
    )
    const { exitCode, changes, error } = await kubeplanJson(["apply", "--fake", "-f", file])
    expect([exitCode, changes]).toEqual([1, []])
    expect(error).toMatchObject({ _tag: "UnknownKind", file, line: 3 })
    expect(error.message).toContain(`${file}:3: Widget`)
  })

  it("reports what was done before a failure", async () => {
    const input = listOf([configMap("a"), deployment("d", { replicas: -1 })])
    expect(await kubeplanJson(["apply", "--fake", "-f", "-"], { input })).toMatchObject({
      exitCode: 1,
      ok: false,
      changes: [{ action: "created", name: "a" }],
      error: { _tag: "InvalidObject" },
    })
  })

  it.each([
    ["UsageError", ["apply", "--prun"], "did you mean --prune?"],
    ["NoClusterConfigured", ["apply", "-f", app], "--fake"],
    ["KubeconfigError", ["status", "--set=s", "--kubeconfig", scratch.path("none")], "none"],
    ["ManifestError", ["diff", "--fake", "-f", scratch.path("none")], "no such file"],
    [
      "ManifestError",
      ["apply", "--fake", "-f", scratch.write("empty.yaml", "# nothing")],
      "--allow-empty",
    ],
    [
      "ManifestError",
      ["apply", "--fake", "--snapshot", app, "-f", app],
      "snapshot cannot be opened",
    ],
    ["InvalidPlan", ["apply", "--fake", "--set", "Not_Valid", "-f", app], "set name"],
    ["UsageError", ["apply", "--fake", "-n", "Not_Valid", "-f", app], "Not_Valid"],
  ])("exits 2 with %s for %j", async (_tag, args, words) => {
    const { exitCode, ok, changes, error, stderr } = await kubeplanJson(args)
    expect({ exitCode, ok, changes, _tag: error._tag }).toEqual({
      exitCode: 2,
      ok: false,
      changes: [],
      _tag,
    })
    expect(error.message).toContain(words)
    expect(stderr).toContain(words)
  })

  it("finds an object written both with the default namespace and without", async () => {
    const input = withMetadata(configMap("a"), { namespace: "default" })
    const { error } = await kubeplanJson(["apply", "--fake", "-f", app, "-"], { input })
    expect(error.message).toBe(
      `<stdin>:1: ConfigMap default/a: it is written twice, with no namespace at ${app}:1`,
    )
  })

  it("names the place of an annotation that it cannot follow", async () => {
    const input = withMetadata(configMap("b"), { annotations: { "kubeplan.dev/keep": "yes" } })
    expect(await kubeplanJson(["apply", "--fake", "-f", app, "-"], { input })).toMatchObject({
      exitCode: 2,
      changes: [],
      error: { file: "<stdin>", line: 1, message: expect.stringContaining("kubeplan.dev/keep") },
    })
  })

  it("never takes an unreachable cluster for an empty one", async () => {
    const kubeconfig = scratch.write("down", {
      "current-context": "down",
      contexts: [{ name: "down", context: { cluster: "down" } }],
      clusters: [{ name: "down", cluster: { server: `https://127.0.0.1:${await freePort()}` } }],
    })
    const args = ["delete", "--skip-unknown-kinds", "-f", app, "--timeout=3s"]
    expect(await kubeplanJson(args, { env: { KUBECONFIG: kubeconfig } })).toMatchObject({
      exitCode: 1,
      changes: [],
      error: { _tag: "DiscoveryUnavailable" },
    })
  })

  it("has help and a version, with no cluster", async () => {
    expect(await kubeplan(["--help"])).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining("fake serve"),
    })
    expect((await kubeplan(["delete", "-h"])).stdout).toContain("--skip-unknown-kinds")
    expect((await kubeplan(["--version"])).stdout).toMatch(/^\d+\.\d+\.\d+\S*\n$/)
    expect(await kubeplan([])).toMatchObject({
      exitCode: 2,
      stdout: "",
      stderr: expect.stringContaining("Commands:"),
    })
  })
})

describe("render", () => {
  const odd = [
    widget("plain", {
      off: false,
      zero: 0,
      list: [],
      text: "yes",
      lines: "a\n\n",
      tab: "\ta\n\tb",
    }),
    widget("hostile", { text: "\u001b]0;x\u0007\u009b2J\u007f\r", reversed: "\u202e" }),
  ]
  // oxlint-disable-next-line no-control-regex
  const control = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u202e]/

  it.each(["yaml", "json"])(
    "prints %s that reads back the same, with no escape sequence",
    async (format) => {
      const { stdout } = await kubeplan(["render", "-f-", "-o", format], { input: listOf(odd) })
      expect(parseManifests(stdout).objects).toEqual(odd)
      expect(stdout).not.toMatch(control)
    },
  )

  it("lets no escape sequence out in a diff or an error", async () => {
    const named = { ...configMap("a"), kind: "X\u001b[2J" }
    for (const input of [configMap("a", odd[1].spec), named]) {
      const { stdout, stderr } = await kubeplan(["diff", "--fake", "-f-"], { input })
      expect(stdout + stderr).toContain("\\u001b")
      expect(stdout + stderr).not.toMatch(control)
    }
  })

  it("reads folders inside a folder with -R", async () => {
    const { kind, items } = await kubeplanJson(["render", "-Rf", scratch.path("app")])
    expect([kind, items]).toEqual(["List", [configMap("a"), deployment("d")]])
  })

  const many = Array.from({ length: 2000 }, (_, n) => configMap(`c${n}`, { k: "x".repeat(2000) }))

  it("writes all of a large result to a slow reader", async () => {
    const run = await startKubeplan(["render", "-f-", "-ojson"], { input: listOf(many) })
    await eventually(() => run.output.stdout !== "", { intervalMs: 1 })
    run.process.stdout.pause()
    await sleep(300)
    run.process.stdout.resume()
    expect(JSON.parse((await run.result).stdout).items).toHaveLength(2000)
  })

  it("ends quietly when its reader has gone", async () => {
    const run = await startKubeplan(["render", "-f-"], { input: listOf(many) })
    run.process.stdout.destroy()
    expect(await run.result).toMatchObject({ exitCode: 0, stderr: "" })
  })
})

describe("fake serve", () => {
  it("keeps state between commands, makes workloads ready when asked, and ends cleanly", async () => {
    const kubeconfig = scratch.path("served")
    const server = await startFakeServer(kubeconfig, ["--workloads", "ready", "-o", "json"])
    try {
      const aim = ["--kubeconfig", kubeconfig, "--set", "s"]
      expect((await kubeplan(["apply", "-f", web, ...aim])).exitCode).toBe(0)
      expect((await kubeplan(["status", ...aim])).stdout).toBe(
        "Set default/s: 1 of 1 objects are ready\nReady       Deployment default/d\n",
      )
      expect(statSync(kubeconfig).mode & 0o777).toBe(0o600)
    } finally {
      await server.stop()
    }
    const { exitCode, stdout } = await server.result
    expect(exitCode).toBe(0)
    expect(JSON.parse(stdout)).toMatchObject({
      ok: true,
      url: expect.stringContaining("127.0.0.1"),
    })
  })

  it("replaces its own kubeconfig, and no other", async () => {
    const serve = (file) => kubeplan(["fake", "serve", "--write-kubeconfig", file, "--timeout=1ms"])
    const ours = scratch.path("ours")
    expect([(await serve(ours)).exitCode, (await serve(ours)).exitCode]).toEqual([0, 0])
    expect(existsSync(ours)).toBe(true)

    const text = "clusters:\n- name: production\n"
    expect((await serve(scratch.write("theirs", text))).exitCode).toBe(2)
    expect(readFileSync(scratch.path("theirs"), "utf8")).toBe(text)
    writeFileSync(scratch.path("theirs"), `\uFEFF${text}`, "utf16le")
    expect((await serve(scratch.path("theirs"))).exitCode).toBe(2)
  })
})
