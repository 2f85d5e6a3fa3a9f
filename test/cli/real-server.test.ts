import { readFileSync, statSync } from "node:fs"
import { join } from "node:path"
import fc from "fast-check"
import { expect, it } from "vitest"
import { runCommand } from "../support/command.ts"
import { eventually } from "../support/eventually.ts"
import { clusterRole, configMap, secret } from "../support/objects.ts"
import { describeOnRealServer } from "../support/suites.ts"
import { kubeplanJson, listOf, startKubeplan } from "./support/kubeplan.ts"
import { scratchFolder } from "./support/scratch.ts"
import { actionsOf, inNamespace } from "./support/target.ts"

describeOnRealServer("the CLI on a real server", {}, (plane) => {
  const scratch = scratchFolder()
  const target = () => ({
    kubeconfig: plane().kubeconfig,
    kubectl: plane().binaries.kubectl,
    cacheDir: join(plane().dir, "kubectl-cache"),
  })

  it("adopts a Helm release, completely", async () => {
    const { cli, get, aim } = await inNamespace(target(), "helm")
    scratch.write("chart/Chart.yaml", { apiVersion: "v2", name: "demo", version: "1.0.0" })
    scratch.write("chart/templates/a.yaml", configMap("a", { k: "old", dropped: "x" }))
    const helm = await runCommand(
      plane().binaries.helm,
      ["install", "demo", scratch.path("chart"), ...aim],
      {
        env: { HOME: scratch.dir },
      },
    )
    expect(helm).toMatchObject({ exitCode: 0 })

    const wanted = [configMap("a", { k: "new" })]
    expect((await cli("apply --set s", wanted)).error._tag).toBe("FieldConflict")
    expect(actionsOf(await cli("apply --set s --adopt", wanted))).toEqual({ a: "configured" })
    expect((await get("configmap/a")).data).toEqual({ k: "new" })
  })

  it("reports a refusal as one, never as absence", async () => {
    const aim = ["--kubeconfig", plane().kubeconfigs.limited]
    const report = await kubeplanJson(["delete", "-f-", ...aim], { input: configMap("a") })
    expect(report).toMatchObject({ exitCode: 1, changes: [], error: { _tag: "Forbidden" } })
  })

  it("captures a cluster to rehearse against, without Secret values", async () => {
    const { cli } = await inNamespace(target(), "captured")
    await cli("apply", [configMap("a"), secret("s", { word: "CANARY" })])
    const file = scratch.path("captured.json")
    expect(await cli(`fake capture --objects --out ${file}`)).toMatchObject({ exitCode: 0 })
    expect(readFileSync(file, "utf8")).not.toMatch(/CANARY|Q0FOQVJZ/)

    const rehearsal = await kubeplanJson(
      ["apply", "--fake", "--snapshot", file, "-n", "captured", "-f-"],
      {
        input: listOf([configMap("a"), configMap("b")]),
      },
    )
    expect(actionsOf(rehearsal)).toEqual({ a: "unchanged", b: "created" })
  })

  it(
    "leaks nothing when killed at 20 moments of a 500-object change",
    { timeout: 600_000 },
    async () => {
      const { cli, kubectl, get } = await inNamespace(target(), "killed")
      const aim = ["--kubeconfig", plane().kubeconfigs.audited, "-n", "killed"]
      const makers = [
        (name, round) => configMap(name, { round }),
        (name, round) => secret(name, { round }),
        (name, round) => clusterRole(name, [{ verbs: ["get"], nonResourceURLs: [`/${round}`] }]),
      ]
      // Each round changes 400 objects, adds 100 and drops 100.
      const wanted = (round) =>
        Array.from({ length: 500 }, (_, index) => round * 100 + index).map((number) =>
          makers[number % 3](`member-${number}`, `${round}`),
        )
      const live = async () =>
        (await kubectl(["get", "configmaps,secrets,clusterroles", "-o", "name"]))
          .match(/member-\d+/g)
          ?.toSorted() ?? []
      const logSize = () => statSync(join(plane().dir, "audit.log")).size

      await cli("apply", [configMap("bystander")])
      const empty = logSize()
      await kubeplanJson(["apply", "--set", "big", "-f-", ...aim], { input: listOf(wanted(0)) })
      const bytesPerWrite = (logSize() - empty) / 500

      // A moment is a number of requests, read off the audit log, so it does not depend on load.
      const moments = fc.sample(fc.noBias(fc.integer({ min: 1, max: 580 })), {
        seed: 7,
        numRuns: 20,
      })
      let killed = 0
      for (const [index, requests] of moments.entries()) {
        const start = logSize()
        const run = await startKubeplan(["apply", "--set", "big", "--prune", "-f-", ...aim], {
          input: listOf(wanted(index + 1)),
        })
        const reached = () => logSize() - start >= requests * bytesPerWrite
        await eventually(() => reached() || run.process.exitCode !== null, { intervalMs: 2 })
        run.process.kill("SIGKILL")
        if ((await run.result).exitCode === -1) killed++
      }
      expect(killed).toBeGreaterThanOrEqual(18)

      const last = wanted(21)
      expect(await cli("apply --set big --prune", last)).toMatchObject({ ok: true })
      expect(await live()).toEqual(last.map(({ metadata }) => String(metadata.name)).toSorted())
      expect(await cli("delete --set big")).toMatchObject({ ok: true })
      expect(await live()).toEqual([])
      expect(await kubectl(["get", "secrets", "-o", "name"])).toBe("")
      expect(await get("configmap/bystander")).not.toBeNull()
    },
  )
})
