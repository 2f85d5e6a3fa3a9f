import { describe, expect, it } from "vitest"
import { type Open, syncPlan } from "../engine/world.ts"
import type { ControlPlane } from "../support/controlPlane.ts"
import { eventually } from "../support/eventually.ts"
import { configMap, deployment, pods, secret, service, withMetadata } from "../support/objects.ts"
import { webhooks } from "./clusterScenarios.ts"
import { app, LAST_APPLIED, previewAndSync } from "./scenarios.ts"

/** What needs kubectl, or parts of the server that the fake does not have. */
export function realServerScenarios(open: Open, plane: () => ControlPlane) {
  describe("the input's own webhook, while it is down", () => {
    const guard = (w, resources, failurePolicy = "Fail") =>
      webhooks(w, {
        failurePolicy,
        clientConfig: { service: { name: "hook", namespace: w.namespace } },
        namespaceSelector: { matchLabels: { "kubernetes.io/metadata.name": w.namespace } },
        rules: [{ apiGroups: [""], apiVersions: ["v1"], operations: ["UPDATE"], resources }],
        timeoutSeconds: 1,
      })
    const bystander = (image) => {
      const labels = { app: "bystander" }
      const template = { metadata: { labels }, spec: pods(image).template.spec }
      return deployment("bystander", { selector: { matchLabels: labels }, template })
    }
    const release = (image) => [
      configMap("settings", { image }),
      service("hook"),
      deployment("hook", pods(image)),
      bystander(image),
    ]
    const imageOf = async (w, name) =>
      (await w.get(deployment(name))).spec.template.spec.containers[0].image
    const isGuarding = (w) => {
      const dryRun = w.cluster.apply(
        withMetadata(configMap("settings"), { namespace: w.namespace }),
        { dryRun: true, force: true },
      )
      return eventually(() =>
        w.call(dryRun).then(
          () => false,
          () => true,
        ),
      )
    }

    it.each([
      ["its ConfigMap", ["configmaps"]],
      ["the set's record too", ["configmaps", "secrets"]],
    ])("and guards %s, holds back all but what may mend it", async (_, resources) => {
      const w = await open()
      await w.sync(release("broken:1"))
      await w.reconcile(syncPlan([...release("broken:1"), guard(w, resources)]), app)
      await isGuarding(w)
      const plan = syncPlan([...release("mended:2"), guard(w, resources)])
      const { changes } = await w.diff(plan, app)
      expect(changes.find(({ name }) => name === "settings").unchecked).toContain("own webhook")

      const pass = await w.reconcile(plan, app)
      expect(pass.errors[0].error.message).toContain("failed calling webhook")
      expect([await imageOf(w, "hook"), await imageOf(w, "bystander")]).toEqual([
        "mended:2",
        "broken:1",
      ])

      await w.sync([...release("mended:2"), guard(w, resources, "Ignore")])
      expect((await w.get(configMap("settings"))).data).toEqual({ image: "mended:2" })
      expect(await imageOf(w, "bystander")).toBe("mended:2")
    })

    it("is not confused with someone else's", async () => {
      const w = await open()
      await w.sync(release("broken:1"))
      await w.applyAs("test", guard(w, ["configmaps"]))
      await isGuarding(w)
      await w.reconcile(syncPlan(release("mended:2")), app)
      expect(await imageOf(w, "hook")).toBe("broken:1")
    })
  })

  it("adopts a Secret from both of kubectl's applies, and leaves no old value", async () => {
    const w = await open()
    const input = withMetadata(secret("s", { password: "CANARY-OLD" }), { namespace: w.namespace })
    await plane().kubectl(["apply", "-f", "-"], { input })
    await plane().kubectl(["apply", "--server-side", "-f", "-"], { input })
    expect((await w.get(input)).metadata.annotations[LAST_APPLIED]).toContain("CANARY-OLD")
    await previewAndSync(w, [secret("s", { password: "new" })], { adopt: true })
    expect(JSON.stringify(await w.get(input))).not.toMatch(/CANARY|Q0FOQVJZ/)
  })
}
