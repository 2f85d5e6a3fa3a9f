import { join } from "node:path"
import { describe, expect, it, onTestFinished } from "vitest"
import { startFakeServer } from "../cli/support/fakeServer.ts"
import { kubeplan, kubeplanJson } from "../cli/support/kubeplan.ts"
import { configMapTemplate, filesOf, folderOf, pipePackage, STORE } from "./support/packages.ts"

const RUN = ["run", STORE, "--set", "db"]

describe("render", () => {
  it("prints a List without a cluster; -p beats a parameter file, and splits at the first =", async () => {
    const file = join(folderOf({ "p.yaml": "ZONES: [x, z]\nPASSWORD: old" }), "p.yaml")
    const flags = [
      "-n",
      "shop",
      "-P",
      file,
      "-p",
      "PASSWORD=a=b",
      "-p",
      "BUDGET=1",
      "--map-version",
      "policy/v1beta1=policy/v1",
    ]
    const { kind, items, stderr } = await kubeplanJson(["render", STORE, "--set", "db", ...flags])
    const [budget, , config, login, server] = items
    expect([kind, budget.apiVersion, config.data.zones]).toEqual(["List", "policy/v1", "x,z"])
    expect(login.stringData.password).toBe("a=b")
    expect(server.metadata).toEqual({ name: "db", namespace: "shop" })
    expect(stderr).toContain("mapped to policy/v1")
  })
})

describe("verify", () => {
  it("exits 0 with warnings, 1 with errors, and 2 for what it cannot read", async () => {
    const styled = await kubeplan(["verify", STORE, "--param-checks", "type"])
    expect(styled).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining("valid: 0 errors, 5 warnings"),
    })
    const broken = folderOf(
      filesOf({ templates: { "a.yaml": configMapTemplate("a", "{{ .Params.A }}") } }),
    )
    expect(await kubeplanJson(["verify", broken])).toMatchObject({
      exitCode: 1,
      ok: false,
      findings: { errors: [expect.stringContaining("a.yaml:6:14")], warnings: [] },
    })
    expect(await kubeplanJson(["verify", join(broken, "templates")])).toMatchObject({
      exitCode: 2,
      error: { _tag: "PackageError" },
    })
  })
})

describe("run", () => {
  it.each([
    [["-p", "hunter2"], "-p takes KEY=VALUE"],
    [["-p", "PASSWORD="], "has no value"],
    [["-p", "PASWORD=hunter2"], "the nearest is PASSWORD"],
    [["--map-version", "policy"], "FROM=TO"],
  ])("refuses %j", async (flags, message) => {
    const { exitCode, error, stdout, stderr } = await kubeplanJson([...RUN, "--fake", ...flags])
    expect([exitCode, error.message]).toEqual([2, expect.stringContaining(message)])
    expect(stdout + stderr).not.toContain("hunter2")
  })

  it("points at --map-version for a removed version", async () => {
    const { exitCode, error } = await kubeplanJson([...RUN, "--fake", "-p", "BUDGET=true"])
    expect([exitCode, error._tag]).toEqual([1, "UnknownKind"])
    expect(error.message).toMatch(/only at policy\/v1; --map-version/)
  })

  it("rehearses a Pipe on the fake with empty files, and says so", async () => {
    const { location } = await pipePackage({ file: "/out/a", kind: "Secret", key: "a" })
    const { ok, stderr } = await kubeplanJson(["run", location, "--set", "db", "--fake"])
    expect([ok, stderr]).toEqual([true, expect.stringContaining("runs no containers")])
  })

  it("previews, times out, shows the tree, resumes and deletes", async () => {
    const kubeconfig = join(folderOf({}), "kubeconfig")
    const server = await startFakeServer(kubeconfig)
    onTestFinished(() => server.stop())
    const cli = (...args) => kubeplanJson([...args, "--kubeconfig", kubeconfig])
    const created = ({ changes }) => changes.filter(({ action }) => action === "created").length

    expect(created(await cli(...RUN, "--dry-run"))).toBe(4)
    expect((await cli("status", "--set", "db")).error._tag).toBe("NotFound")
    let stalled
    let seconds = 1
    // A slow machine may need a longer timeout to reach the step that never ends.
    do stalled = await cli(...RUN, "-p", "PASSWORD=hunter2", "--timeout", `${(seconds *= 2)}s`)
    while (stalled.error._tag === "TimedOut" && !stalled.error.message.includes("StatefulSet"))
    expect(stalled).toMatchObject({ exitCode: 1, error: { _tag: "TimedOut" } })

    const { stdout } = await kubeplan(["status", "--set", "db", "--kubeconfig", kubeconfig])
    expect(stdout).toContain(
      "Instance db: store 1.0.0 (app 5.7); parent of db-cache\ndeploy [Waiting]\n├── prepare [Done]\n",
    )
    expect(stdout).toContain(
      "└── main [Waiting]\n    └── server [Waiting]\n        └── server [Waiting] StatefulSet",
    )
    expect(await cli(...RUN, "--no-wait")).toMatchObject({
      ok: true,
      occasion: "resume",
      plan: "deploy",
    })
    const status = await cli("status", "--set", "db")
    expect(status).toMatchObject({
      plan: { name: "deploy", state: "Done" },
      instance: { operator: "store" },
    })
    expect(status.stdout).not.toContain("hunter2")

    expect((await cli("delete", "--set", "db")).changes).toHaveLength(4)
    expect((await cli("status", "--set", "db-cache")).error._tag).toBe("NotFound")
    expect(await cli("delete", STORE, "--set", "db")).toMatchObject({ ok: true, changes: [] })
  })
})
