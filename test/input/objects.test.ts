import { Task } from "kubeplan"
import { fakeCluster } from "kubeplan/fake"
import { realCluster } from "kubeplan/k8s"
import { parseManifests } from "kubeplan/manifests"
import { describe, expect, it } from "vitest"
import { type Open, openWorld } from "../engine/world.ts"
import { configMap } from "../promise/support.ts"
import { eventually } from "../support/eventually.ts"
import { describeOnRealServer } from "../support/suites.ts"

const PASSWORD = "hunter2Zq9x"
const secret = (stringData, metadata = {}) => ({
  apiVersion: "v1",
  kind: "Secret",
  metadata: { name: "db", ...metadata },
  stringData,
})
const applying = (object, options = {}) => [Task.apply("t", [object], options)]

function exportScenarios(open: Open, options) {
  async function exported(fields = {}) {
    const w = await open()
    const live = await w.applyAs("kubeplan", { ...configMap("a"), ...fields })
    expect(live.metadata.managedFields).toHaveLength(1)
    return { w, manifest: { ...live, data: { key: "restored" } } }
  }
  async function expectRefusal(w, plan, field) {
    const { status, requeueAfter, errors } = await w.reconcile(plan, options)
    expect([status.state, requeueAfter]).toEqual(["Failed", undefined])
    for (const error of [errors[0].error, await w.diffFails(plan, options)]) {
      expect(error).toMatchObject({ _tag: "InvalidObject", causes: [{ field }] })
      expect(error.message).toContain("remove metadata.uid and metadata.resourceVersion")
    }
  }

  it("applies when it is current, despite its managedFields", async () => {
    const { w, manifest } = await exported()
    await w.run(applying(manifest), options)
    expect((await w.get(manifest)).data).toEqual({ key: "restored" })
  })

  it("is refused at once when its resourceVersion is stale", async () => {
    const { w, manifest } = await exported()
    await w.patchAs("other", manifest, { data: { more: "1" } })
    await expectRefusal(w, applying(manifest), "metadata.resourceVersion")
    const { errors, requeueAfter } = await w.reconcile(
      [Task.custom("t", (context) => context.apply([manifest]))],
      options,
    )
    expect([errors[0].error._tag, requeueAfter > 0]).toEqual(["Conflict", true])
    expect((await w.get(manifest)).data.key).toBe("value")
  })

  it("is refused at once when its object is gone or has been replaced", async () => {
    const { w, manifest } = await exported()
    await w.remove(manifest)
    await expectRefusal(w, applying(manifest), "metadata.uid")
    await w.applyAs("kubeplan", configMap("a"))
    await expectRefusal(w, applying(manifest), "metadata.uid")
  })

  it("is not deleted for a recreation that its uid would prevent", async () => {
    const w = await open()
    await w.run(applying({ ...configMap("a"), immutable: true }), options)
    const manifest = { ...configMap("a", { key: "new" }), immutable: true }
    const { uid } = (await w.get(manifest)).metadata
    const plan = applying({ ...manifest, metadata: { name: "a", uid } }, { recreate: true })
    await expectRefusal(w, plan, "metadata.uid")
    expect((await w.get(manifest)).metadata.uid).toBe(uid)
  })
}

function scenarios(open: Open) {
  describe.each([{}, { set: "shop" }])("an exported manifest, run with %j", (options) =>
    exportScenarios(open, options),
  )

  it.each(["/stringData/password", "/stringData"])("ignores %s after creation", async (pointer) => {
    const w = await open()
    const run = (password, note) =>
      w.run(
        applying({ ...secret({ password }), data: { note: btoa(note) } }, { ignore: [pointer] }),
        { set: "shop" },
      )
    await run("first", "one")
    await run("second", "two")
    expect((await w.get(secret({}))).data).toEqual({ password: btoa("first"), note: btoa("two") })
  })

  it.each([
    `stringData: {password:${PASSWORD}}`,
    `stringData: {password=${PASSWORD}}`,
    `stringData: {password ${PASSWORD}}`,
    `data: {password:${PASSWORD}}`,
    `stringData:\n  password:${PASSWORD}`,
    `stringData:\n  - password: ${PASSWORD}`,
    `stringData:\n  password: {${PASSWORD}}`,
    `stringData:\n  password: {${PASSWORD}: 1}`,
    `stringData:\n  password: [${PASSWORD}]`,
    `stringData:\n  password: *${PASSWORD}`,
    `stringData:\n  password: !${PASSWORD} x`,
    `stringData:\n  password: "${PASSWORD}`,
    `stringData:\n  password: ${PASSWORD}: x`,
    `stringData:\n  password: @${PASSWORD}`,
    `stringData: {password:${PASSWORD}, password:${PASSWORD}}`,
    `stringData:\npassword: ${PASSWORD}`,
    `data:\n  password: ${PASSWORD}!`,
  ])("refuses a Secret without quoting its value: %j", async (body) => {
    const w = await open()
    const text = `apiVersion: v1\nkind: Secret\nmetadata: {name: db}\n${body}\n`
    const error = await Promise.resolve()
      .then(() => w.fails([Task.apply("t", parseManifests(text).objects)]))
      .catch((it) => it)
    expect(error._tag).toMatch(/^(ManifestError|InvalidObject)$/)
    expect(`${error.message} ${JSON.stringify(error)}`).not.toContain(PASSWORD)
  })

  it("hides the stored values that a denial quotes", async () => {
    const w = await open()
    const apiVersion = "admissionregistration.k8s.io/v1"
    const metadata = { name: w.namespace }
    await w.run(applying(secret({ password: PASSWORD })), { set: "shop" })
    const rule = {
      apiGroups: [""],
      apiVersions: ["v1"],
      resources: ["secrets"],
      resourceNames: ["db"],
    }
    const matchConstraints = {
      namespaceSelector: { matchLabels: { "kubernetes.io/metadata.name": w.namespace } },
      resourceRules: [{ ...rule, operations: ["UPDATE", "DELETE"] }],
    }
    const validations = [
      { expression: "false", messageExpression: "'it holds ' + oldObject.data.password" },
    ]
    await w.applyAs("test", {
      apiVersion,
      kind: "ValidatingAdmissionPolicy",
      metadata,
      spec: { matchConstraints, validations },
    })
    const spec = { policyName: w.namespace, validationActions: ["Deny"] }
    await w.applyAs("test", {
      apiVersion,
      kind: "ValidatingAdmissionPolicyBinding",
      metadata,
      spec,
    })
    const update = applying(secret({ password: "another-value" }))
    await eventually(() => w.diffFails(update, { set: "shop" }))
    for (const plan of [update, [Task.delete("t", [secret({})])]])
      expect((await w.fails(plan, { set: "shop" })).message).toMatch(/it holds \[redacted\]$/)
  })

  it("does not garble an error about the record, or about a Namespace named like a value", async () => {
    const w = await open()
    const namespace = `${w.namespace}-missing`
    const placed = { ...configMap("a"), metadata: { name: "a", namespace: w.namespace } }
    for (const [object, set] of [
      [placed, "s"],
      [secret({ user: namespace }), undefined],
    ]) {
      const { status } = await w.reconcile(applying(object), { set, namespace })
      expect(status.tasks[0].message).toContain(`namespaces "${namespace}" not found`)
      expect(status.tasks[0].message).not.toContain("[redacted]")
    }
  })
}

describe("bad input on the fake", () => {
  scenarios(() => openWorld(fakeCluster()))

  it("withholds a denial's reason when the stored Secret cannot be read", async () => {
    const fake = fakeCluster()
    const w = await openWorld(fake)
    await w.applyAs("test", secret({ password: PASSWORD }))
    const message = `admission webhook "guard.example.com" denied the request: ${PASSWORD}`
    fake.fail({ verb: "write", kind: "Secret", as: { status: 400, message } })
    fake.deny({ verb: "get", kind: "Secret" })
    const error = await w.patchAs("test", secret({}), { data: {} }).catch((it) => it)
    expect(error.detail).toMatch(/^admission webhook "guard.example.com" denied .* withheld/)
    expect(error.detail).not.toContain(PASSWORD)
  })
})

describeOnRealServer("bad input on a real server", {}, (plane) =>
  scenarios(() => openWorld(realCluster({ kubeconfigPath: plane().kubeconfig }))),
)
