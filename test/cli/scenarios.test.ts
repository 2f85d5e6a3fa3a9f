import { expect, it } from "vitest"
import { eventually } from "../support/eventually.ts"
import {
  configMap,
  crd,
  deployment,
  job,
  pods,
  secret,
  widget,
  withMetadata,
} from "../support/objects.ts"
import { kubeplan, listOf, startKubeplan } from "./support/kubeplan.ts"
import { actionsOf, describeOnBothServers, inNamespace } from "./support/target.ts"

describeOnBothServers("the CLI", (target) => {
  it("deletes around a kind that is not installed only when told to", async () => {
    const { cli, get } = await inNamespace(target(), "unknown")
    const objects = [widget("w", {}, "absent.example.com/v1"), configMap("a")]
    await cli("apply", [configMap("a")])

    const refused = await cli("delete", objects)
    expect(refused).toMatchObject({ exitCode: 1, ok: false, error: { _tag: "UnknownKind" } })
    expect(refused.error.message).toMatch(
      /^<stdin>:1: Widget .*not installed.*--skip-unknown-kinds/,
    )
    expect(await get("configmap/a")).not.toBeNull()

    const skipping = await cli("delete --skip-unknown-kinds", objects)
    expect(actionsOf(skipping)).toEqual({ w: "skipped", a: "deleted" })
    expect(skipping.exitCode).toBe(0)
    expect(await get("configmap/a")).toBeNull()
  })

  it("previews and applies a CRD together with its object", async () => {
    const { cli, get, aim } = await inNamespace(target(), "together")
    const objects = [widget("w"), crd()]
    const created = { w: "created", "widgets.example.com": "created" }

    const diff = await kubeplan(["diff", "-f", "-", ...aim], { input: listOf(objects) })
    expect(diff.exitCode).toBe(1)
    expect(diff.stdout).toMatch(/Widget together\/w created\n.*not checked/)
    const rehearsal = await cli("apply --dry-run", objects)
    expect([rehearsal.exitCode, actionsOf(rehearsal)]).toEqual([0, created])
    expect(await get("crd/widgets.example.com")).toBeNull()

    expect(actionsOf(await cli("apply", objects))).toEqual(created)
    expect(await cli("diff", objects)).toMatchObject({ exitCode: 0, ok: true })
  })

  it("sends what is written, and takes a key with only comments as not set", async () => {
    const { aim, get } = await inNamespace(target(), "written")
    const properties = { enabled: { type: "boolean", default: true }, limits: { type: "object" } }
    const schema = { type: "object", properties: { spec: { type: "object", properties } } }
    const definition = crd("Gadget", { versions: ["v1", "v1-4-0"], schema })
    const input = `${JSON.stringify(definition)}
---
apiVersion: example.com/v1-4-0
kind: Gadget
metadata: {name: g}
spec:
  enabled: no
  limits:
    # cpu: 1
`
    expect((await kubeplan(["apply", "-f-", ...aim], { input })).exitCode).toBe(0)
    const { spec, metadata } = await get("gadgets.example.com/g")
    expect(spec).toEqual({ enabled: false })
    expect(metadata.managedFields).toMatchObject([{ apiVersion: "example.com/v1-4-0" }])
  })

  it("waits for a kind when told to", async () => {
    const { aim, kubectl } = await inNamespace(target(), "late")
    const run = await startKubeplan(["apply", "--wait-for-kinds", "-f", "-", ...aim], {
      input: widget("w", {}, "late.example.com/v1"),
    })
    await eventually(() => run.output.stderr.includes("not installed"))
    await kubectl(["create", "-f", "-"], crd("Widget", { group: "late.example.com" }))
    expect(await run.result).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining("created"),
    })
  })

  it("prunes to nothing only when told to", async () => {
    const { cli, get } = await inNamespace(target(), "empty")
    await cli("apply --set s", [configMap("a"), configMap("b")])

    const refused = await cli("apply --set s --prune", [])
    expect(refused).toMatchObject({ ok: false, changes: [] })
    expect(refused.error.message).toContain("--allow-empty")
    expect(await get("configmap/a")).not.toBeNull()

    const emptied = await cli("apply --set s --prune --allow-empty", [])
    expect(actionsOf(emptied)).toEqual({ a: "deleted", b: "deleted" })
  })

  it("keeps a set through status, prune and teardown, sparing what it must", async () => {
    const { cli, get } = await inNamespace(target(), "life")
    const kept = withMetadata(configMap("kept"), { annotations: { "kubeplan.dev/keep": "true" } })
    await cli("apply", [configMap("bystander")])
    await cli("apply --set s", [configMap("a"), configMap("b"), kept])

    const next = [configMap("a", { k: "new" }), kept]
    expect(actionsOf(await cli("apply --set s --dry-run", next))).not.toHaveProperty("b")
    const expected = { a: "configured", b: "deleted", kept: "unchanged" }
    expect(actionsOf(await cli("diff --set s --prune", next))).toEqual(expected)
    expect(actionsOf(await cli("apply --set s --prune", next))).toEqual(expected)

    const status = await cli("status --set s")
    expect(status.objects.map(({ name }) => name).toSorted()).toEqual(["a", "kept"])
    expect((await cli("apply --set other", [configMap("a")])).error._tag).toBe("OwnedByOther")

    expect(actionsOf(await cli("delete --set s"))).toEqual({ a: "deleted", kept: "skipped" })
    expect(await get("configmap/bystander")).not.toBeNull()
    expect((await cli("delete", [kept])).error.message).toContain("--set NAME")
    expect(actionsOf(await cli("delete --set s", [kept]))).toEqual({ kept: "deleted" })
    expect(await cli("delete --set s")).toMatchObject({ exitCode: 0 })
    expect(await cli("status --set s")).toMatchObject({ exitCode: 1, ok: false })
  })

  it("never shows a Secret's values", async () => {
    const { cli, aim } = await inNamespace(target(), "secrets")
    const forms = (text) => [text, btoa(text).replace(/=+$/, "")]
    const leak = new RegExp(["90817263", "CANARY-1", "CANARY-2"].flatMap(forms).join("|"))
    const invalid = secret("s", { pin: 90817263, word: "CANARY-1" })
    for (const command of ["apply", "diff"]) {
      const { ok, error, stdout, stderr } = await cli(command, [invalid])
      expect([ok, error.message]).toEqual([false, expect.stringContaining("stringData.pin")])
      expect(stdout + stderr).not.toMatch(leak)
    }

    await cli("apply", [secret("s", { word: "CANARY-1" })])
    for (const format of ["text", "json"]) {
      const { exitCode, stdout, stderr } = await kubeplan(["diff", "-f-", "-o", format, ...aim], {
        input: secret("s", { word: "CANARY-2" }),
      })
      expect([exitCode, stdout]).toEqual([1, expect.stringContaining("word")])
      expect(stdout + stderr).not.toMatch(leak)
    }
  })

  it("recreates for an immutable field when told to, and never for an invalid object", async () => {
    const { cli, get } = await inNamespace(target(), "immutable")
    await cli("apply --no-wait", [job("j"), deployment("d")])
    const before = { job: await get("job/j"), deployment: await get("deployment/d") }
    const changed = [job("j", "example.invalid/demo:2")]

    const { error } = await cli("apply --no-wait", changed)
    expect(error.message).toMatch(/spec\.template.*--recreate/)
    expect(error.message.length).toBeLessThan(200)
    expect((await cli("diff", changed)).exitCode).toBe(2)
    expect(actionsOf(await cli("diff --recreate", changed))).toEqual({ j: "replaced" })
    expect(actionsOf(await cli("apply --no-wait --recreate", changed))).toEqual({ j: "replaced" })
    expect((await get("job/j")).metadata.uid).not.toBe(before.job.metadata.uid)

    const template = { ...pods().template, spec: { containers: [] } }
    const invalid = await cli("apply --no-wait --recreate", [deployment("d", { template })])
    expect(invalid.error._tag).toBe("InvalidObject")
    expect((await get("deployment/d")).metadata.uid).toBe(before.deployment.metadata.uid)
  })

  it("lives with an autoscaler", async () => {
    const { cli, get, kubectl } = await inNamespace(target(), "scaled")
    const replicas = async () => (await get("deployment/d")).spec.replicas
    const scale = () =>
      kubectl([
        "patch",
        "deployment/d",
        "--subresource=scale",
        "--field-manager=autoscaler",
        "--type=merge",
        '-p={"spec":{"replicas":5}}',
      ])
    const two = [deployment("d", { replicas: 2 })]
    await cli("apply --set s --no-wait", two)
    await scale()

    const { error } = await cli("apply --set s --no-wait --on-conflict fail", two)
    expect(error._tag).toBe("FieldConflict")
    expect(error.message).toMatch(/\.spec\.replicas.*autoscaler/)
    await cli("apply --set s --no-wait", two)
    expect(await replicas()).toBe(2)

    await scale()
    expect((await cli("apply --set s --no-wait", [deployment("d")])).ok).toBe(true)
    expect(await replicas()).toBe(5)
  })

  it("waits for readiness, and says what it awaits on a timeout and on Ctrl-C", async () => {
    const { cli, aim, kubectl } = await inNamespace(target(), "waits")
    const start = async (...flags) => {
      const run = await startKubeplan(["apply", "-f-", ...aim, ...flags], {
        input: deployment("d"),
      })
      await eventually(() => /waiting.*Deployment waits\/d/i.test(run.output.stderr))
      return run
    }

    const interrupted = await start("-o", "json")
    interrupted.process.kill("SIGINT")
    const { exitCode, stdout } = await interrupted.result
    expect(exitCode).toBe(130)
    expect(JSON.parse(stdout)).toMatchObject({
      ok: false,
      changes: [{ action: "created", name: "d" }],
      error: { _tag: "Interrupted", message: expect.stringContaining("Deployment waits/d") },
    })

    const late = await cli("apply --timeout 5s", [deployment("d")])
    expect(late).toMatchObject({ exitCode: 1, error: { _tag: "TimedOut" } })
    expect(late.error.message).toContain("Deployment waits/d")

    const patient = await start()
    const status = {
      observedGeneration: 1,
      replicas: 1,
      updatedReplicas: 1,
      readyReplicas: 1,
      availableReplicas: 1,
    }
    await kubectl([
      "patch",
      "deployment/d",
      "--subresource=status",
      "--type=merge",
      "-p",
      JSON.stringify({ status }),
    ])
    expect((await patient.result).exitCode).toBe(0)
  })

  it("names the finalizer that holds up a delete", async () => {
    const { cli } = await inNamespace(target(), "held")
    const held = [withMetadata(configMap("a"), { finalizers: ["example.com/hold"] })]
    await cli("apply", held)
    expect((await cli("delete --timeout 5s", held)).error.message).toContain("example.com/hold")
    expect((await cli("delete --no-wait", held)).exitCode).toBe(0)
  })

  it.each([
    ["client", []],
    ["server", ["--server-side"]],
  ])("adopts from kubectl's %s-side apply, completely", async (side, flags) => {
    const { cli, get, kubectl } = await inNamespace(target(), `adopt-${side}`)
    await kubectl(["apply", ...flags, "-f", "-"], configMap("a", { k: "old", dropped: "x" }))
    await kubectl(["label", "configmap/a", "team=blue", "--field-manager=labeller"])
    const wanted = [configMap("a", { k: "new" })]

    const { error } = await cli("apply --set s", wanted)
    expect(error).toMatchObject({
      _tag: "FieldConflict",
      message: expect.stringContaining("--adopt"),
    })
    expect((await cli("apply --set s --on-existing fail", wanted)).error._tag).toBe("OwnedByOther")
    expect(actionsOf(await cli("apply --set s --adopt", wanted))).toEqual({ a: "configured" })
    const { data, metadata } = await get("configmap/a")
    expect(data).toEqual({ k: "new" })
    expect(metadata.labels.team).toBe("blue")
  })

  it("writes the last-applied annotation when asked, but not on a Secret", async () => {
    const { cli, get } = await inNamespace(target(), "annotated")
    await cli("apply --last-applied", [configMap("a"), secret("s", { k: "v" })])
    const key = "kubectl.kubernetes.io/last-applied-configuration"
    expect(JSON.parse((await get("configmap/a")).metadata.annotations[key]).data).toEqual({
      k: "v",
    })
    expect((await get("secret/s")).metadata.annotations?.[key]).toBeUndefined()
  })
})
