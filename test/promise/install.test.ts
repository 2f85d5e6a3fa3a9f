import { describe, expect, it } from "vitest"
import { ChecksNotPassed, Findings, Forbidden, Install, TaskFailed } from "kubeplan/promise"
import { configMap, onFake } from "./support.ts"

const licensed = Install.check(async ({ cluster }) => {
  if (!(await cluster.get(configMap("licence")))) return Findings.error("there is no licence")
})

const steps = [
  Install.Steps.namespace("shop"),
  Install.step("settings", {
    before: [licensed, Install.check(() => Findings.warning("this is a preview"))],
    objects: async ({ cluster }) => {
      const { major } = await cluster.serverVersion()
      return [configMap("settings", { major: String(major) })]
    },
  }),
]

describe("a checked install with async checks", () => {
  it("writes nothing while a check finds an error", async () => {
    const { engine, cluster } = onFake()
    const error = await engine.install("shop", steps).catch((it) => it)
    expect(error).toBeInstanceOf(ChecksNotPassed)
    expect(error.findings.errors).toEqual(["settings: there is no licence"])
    expect(error.changes).toEqual([])
    expect(cluster.get({ kind: "Namespace", name: "shop" })).toBeUndefined()
  })

  it("installs and verifies", async () => {
    const { engine, cluster } = onFake({ objects: [configMap("licence")] })
    const { findings } = await engine.install("shop", steps)
    expect(findings).toMatchObject({ errors: [], warnings: ["settings: this is a preview"] })
    expect(cluster.get(configMap("settings")).data).toEqual({ major: "1" })
    expect((await engine.verify(steps)).errors).toEqual([])
    cluster.delete(configMap("settings"))
    expect((await engine.verify(steps)).errors).toEqual([expect.stringContaining("settings")])
  })

  it("never takes a check that cannot find out for a finding", async () => {
    const { engine, cluster } = onFake()
    cluster.deny({ kind: "ConfigMap" })
    const options = { ignoreErrors: true }
    await expect(engine.install("shop", steps, options)).rejects.toBeInstanceOf(Forbidden)
    const broken = [Install.step("s", { after: [Install.check(async () => JSON.parse("{"))] })]
    await expect(engine.install("shop", broken, options)).rejects.toBeInstanceOf(TaskFailed)
    await expect(engine.verify(broken)).rejects.toBeInstanceOf(TaskFailed)
  })
})
