import { Effect } from "effect"
import { Plan, type RbacOptions, Task } from "kubeplan"
import { expect, it } from "vitest"
import { runOn } from "../install/support.ts"
import * as make from "../support/objects.ts"
import { describeOnRealServer } from "../support/suites.ts"
import { openAdmin } from "./account.ts"
import { grantsOf } from "./support.ts"

const flags = ["--enable-admission-plugins=OwnerReferencesPermissionEnforcement"]

describeOnRealServer(
  "derived rights on a server that checks owner references",
  { flags },
  (plane) => {
    /** A namespace with an owner in it, and runs as a user with just the rights of one plan. */
    async function open(id: string) {
      const admin = await openAdmin(plane())
      const placed = (object) => make.withMetadata(object, { namespace: id })
      await admin.apply([make.namespace(id)])
      const { object: owner } = await admin.run(
        admin.cluster.apply(placed(make.configMap("owner"))),
      )
      const options = { owner, wait: false, onEvent: () => {} }
      return {
        admin,
        owner,
        placed,
        asAdmin: (plan) => admin.run(Plan.run(plan, options)),
        ownersOf: async ({ apiVersion, kind, metadata: { name } }) =>
          (await admin.run(admin.cluster.get({ apiVersion, kind, name, namespace: id })))?.metadata
            .ownerReferences ?? [],
        asUser: async (plan, more: RbacOptions = {}) => {
          const subject = { kind: "User", name: id } as const
          const rbac = await admin.run(Plan.rbac(plan, { ...options, name: id, subject, ...more }))
          const backend = await admin.user(id, { ...rbac, grants: grantsOf(rbac) })
          await runOn(backend, Effect.all([Plan.diff(plan, options), Plan.run(plan, options)]))
          expect(admin.requestsOf(id).filter((it) => it.responseStatus?.code === 403)).toEqual([])
        },
      }
    }
    const applying = (objects, options = {}) =>
      Plan.make("app", [Task.apply("all", objects, options)])
    const settings = make.configMap("settings")

    it.each([
      ["joining", {}],
      ["joining-by-name", { byName: true }],
    ])("lets an existing object join a plan without a prune (%s)", async (id, extra) => {
      const { admin, placed, asUser, ownersOf } = await open(id)
      await admin.run(admin.cluster.create(placed(settings), { fieldManager: "person" }))
      await asUser(applying([settings]), extra)
      expect(await ownersOf(settings)).toHaveLength(1)
    })

    it("lets a cluster-scoped member take the reference off the record", async () => {
      const { admin, asAdmin, asUser } = await open("growing")
      await asAdmin(applying([settings]))
      await asUser(applying([settings, make.clusterRole("growing")]))
      const { items } = await admin.run(
        admin.cluster.list({ apiVersion: "v1", kind: "Secret", namespace: "growing" }),
      )
      expect(items.map(({ metadata }) => metadata.ownerReferences)).toEqual([undefined])
    })

    it("lets the record remember a run-once task that applies nothing", async () => {
      const { asUser } = await open("once")
      const runs: Array<string> = []
      const migrate = Task.custom("migrate", () => Effect.sync(() => void runs.push("ran")), {
        once: true,
      })
      await asUser(Plan.make("app", [migrate]))
      await asUser(Plan.make("app", [migrate]))
      expect(runs).toEqual(["ran"])
    })

    it("lets a member become kept", async () => {
      const { asAdmin, asUser, ownersOf } = await open("keeping")
      await asAdmin(applying([settings]))
      await asUser(applying([settings], { keep: true }), { previous: [applying([settings])] })
      expect(await ownersOf(settings)).toEqual([])
    })

    it("lets a prune release an object of a dropped kind that someone has marked keep", async () => {
      const { admin, asAdmin, asUser, ownersOf } = await open("releasing")
      const service = make.service("old")
      const previous = applying([settings, service])
      await asAdmin(previous)
      const ref = { apiVersion: "v1", kind: "Service", namespace: "releasing", name: "old" }
      const body = { metadata: { annotations: { "kubeplan.dev/keep": "true" } } }
      await admin.run(admin.cluster.patch(ref, { type: "merge", body }, { fieldManager: "person" }))
      await asUser(Plan.make("app", [Task.apply("all", [settings]), Task.prune("prune")]), {
        previous: [previous],
      })
      expect(await admin.run(admin.cluster.get(ref))).toBeDefined()
      expect(await ownersOf(service)).toEqual([])
    })

    it("lets a policy with parameters be written, and bound", async () => {
      const { admin, asUser } = await open("policy")
      const [apiVersion, metadata] = ["admissionregistration.k8s.io/v1", { name: "policy" }]
      const rule = {
        apiGroups: ["example.com"],
        apiVersions: ["v1"],
        operations: ["CREATE"],
        resources: ["widgets"],
      }
      const spec = {
        paramKind: { apiVersion: "v1", kind: "LimitRange" },
        matchConstraints: { resourceRules: [rule] },
        validations: [{ expression: "true" }],
      }
      const paramRef = { name: "limits", namespace: "elsewhere", parameterNotFoundAction: "Allow" }
      const policy = { apiVersion, kind: "ValidatingAdmissionPolicy", metadata, spec }
      const binding = {
        apiVersion,
        kind: "ValidatingAdmissionPolicyBinding",
        metadata,
        spec: { policyName: "policy", validationActions: ["Deny"], paramRef },
      }
      await asUser(applying([policy, binding]))
      expect(await admin.run(admin.cluster.get({ ...binding, name: "policy" }))).toBeDefined()
    })
  },
)
