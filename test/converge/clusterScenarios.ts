import { Task } from "kubeplan"
import { describe, expect, it } from "vitest"
import type { Open } from "../engine/world.ts"
import { eventually } from "../support/eventually.ts"
import { withMetadata } from "../support/objects.ts"
import { app, previewAndSync } from "./scenarios.ts"

export const webhooks = (w, fields) => ({
  apiVersion: "admissionregistration.k8s.io/v1",
  kind: "ValidatingWebhookConfiguration",
  metadata: { name: w.namespace },
  webhooks: [
    { name: `guard.${w.group}`, admissionReviewVersions: ["v1"], sideEffects: "None", ...fields },
  ],
})

/** What involves CRDs and other cluster-scoped kinds. `ca` is a certificate that the server takes. */
export function clusterScenarios(open: Open, server: () => { url: string; ca: string }) {
  describe("an injected CA", () => {
    // Neither webhook is ever called: one has no rules, and the other's CRD has a single version.
    const url = () => `${server().url}/unused`
    const authority = () => btoa(server().ca)
    const converted = (w, caBundle, labels = {}) => {
      const definition = withMetadata(w.crd(), { labels })
      const webhook = {
        conversionReviewVersions: ["v1"],
        clientConfig: { url: url(), caBundle },
      }
      return {
        ...definition,
        spec: { ...definition.spec, conversion: { strategy: "Webhook", webhook } },
      }
    }
    const inject = (w) =>
      w.patchAs("injector", w.crd(), {
        spec: { conversion: { webhook: { clientConfig: { caBundle: authority() } } } },
      })

    it.each([app, {}])("outlives the dummy in the manifest (%j)", async (where) => {
      const w = await open()
      const hook = (caBundle) => webhooks(w, { clientConfig: { url: url(), caBundle } })
      const input = (labels) => [
        converted(w, "Cg==", labels),
        withMetadata(hook(btoa("placeholder")), { labels }),
      ]
      await w.run([Task.apply("t", input({}), { wait: false })], where)
      expect((await w.get(hook(""))).webhooks[0].clientConfig.caBundle).toBe(btoa("placeholder"))
      await inject(w)
      await w.patchAs("injector", hook(""), { webhooks: hook(authority()).webhooks })
      await previewAndSync(w, input({ release: "2" }), {}, where)
      expect((await w.get(w.crd())).spec.conversion.webhook.clientConfig.caBundle).toBe(authority())
      expect((await w.get(hook(""))).webhooks[0].clientConfig.caBundle).toBe(authority())
    })

    it("goes with the conversion that it was injected into", async () => {
      const w = await open()
      await w.sync([converted(w, "")])
      await inject(w)
      await eventually(async () => (await w.get(w.crd())).status.conditions?.length > 1)
      await previewAndSync(w, [w.crd()])
      expect((await w.get(w.crd())).spec.conversion).toEqual({ strategy: "None" })
    })
  })

  describe("managedFields at another version", () => {
    const text = { type: "string" }
    const version = (name, storage, more = {}) => ({
      name,
      served: true,
      storage,
      schema: {
        openAPIV3Schema: {
          type: "object",
          properties: {
            spec: { type: "object", properties: { a: text, b: text, theirs: text, ...more } },
          },
        },
      },
    })
    const second = version("v2", true, { added: { ...text, default: "x" } })
    const withVersions = (w, ...versions) => ({ ...w.crd(), spec: { ...w.crd().spec, versions } })
    const isServed = async (w, name) =>
      (await w.call(w.cluster.resolve(w.widget("w", {}, name), { fresh: true })))._tag === "Served"

    it.each([
      ["that lacks a field", false, app],
      ["that lacks a field, without a set", false, {}],
      ["that is gone", true, app],
    ])("%s do not block an apply, nor keep a field", async (_, isRemoved, where) => {
      const w = await open()
      await w.install(withVersions(w, version("v1", true)))
      await w.applyAs("test", withVersions(w, version("v1", false), second))
      await eventually(() => isServed(w, "v2"))
      await previewAndSync(w, [w.widget("w", { a: "1", b: "1" })], {}, where)
      const { metadata } = await w.applyAs("neighbour", w.widget("w", { theirs: "1" }))
      if (isRemoved) {
        await w.setStatus(w.crd(), { storedVersions: ["v2"] })
        await w.applyAs("test", withVersions(w, second))
        await eventually(async () => !(await isServed(w, "v1")))
      }
      for (const spec of [{ a: "2" }, { a: "3", added: "y" }]) {
        await previewAndSync(w, [w.widget("w", spec, "v2")], {}, where)
        const live = await w.get(w.widget("w", {}, "v2"))
        expect(live.spec).toEqual({ added: "x", theirs: "1", ...spec })
        expect(live.metadata.uid).toBe(metadata.uid)
        expect(live.metadata.managedFields.map(({ manager }) => manager).sort()).toEqual([
          "kubeplan",
          "neighbour",
        ])
      }
    })
  })

  it("recreates the default PriorityClass", async () => {
    const w = await open()
    const kind = { apiVersion: "scheduling.k8s.io/v1", kind: "PriorityClass" }
    const priority = (value) => ({
      ...kind,
      metadata: { name: w.namespace },
      globalDefault: true,
      value,
    })
    await w.sync([priority(1)])
    const { changes } = await previewAndSync(w, [priority(2)], { recreate: true })
    expect(changes[0].action).toBe("replaced")
    await w.remove(priority(2))
  })
}
