import { realCluster } from "kubeplan/k8s"
import { loadPackage } from "kubeplan/kudo"
import { afterAll, beforeAll, expect, it } from "vitest"
import { LEGACY_VERSION } from "../support/binaries.ts"
import { eventually } from "../support/eventually.ts"
import { describeOnRealServer } from "../support/suites.ts"
import { startNodeStandIn } from "./support/nodeStandIn.ts"
import { MONITOR_CRD, operationsOn, writesOf } from "./support/onFake.ts"
import { pipePackage, STORE } from "./support/packages.ts"

const store = await loadPackage(STORE)

// The older release still serves policy/v1beta1, which packages of KUDO's time name.
describeOnRealServer(
  "packages on a real server",
  { version: LEGACY_VERSION, controllers: true },
  (plane) => {
    let node
    beforeAll(async () => {
      node = await startNodeStandIn(plane(), () =>
        node.calls.length === 1 ? "drop" : { stdout: Uint8Array.of(0, 255) },
      )
    })
    afterAll(() => node?.stop())

    async function inNamespace(namespace) {
      await plane().kubectl(["create", "namespace", namespace])
      const kubectl = (...args) => plane().kubectl(["-n", namespace, ...args])
      await eventually(() => kubectl("get", "serviceaccount/default"))
      return {
        ...operationsOn(realCluster({ kubeconfigPath: plane().kubeconfig }), { namespace }),
        kubectl,
        get: async (name) => JSON.parse(await kubectl("get", name, "-o", "json")),
      }
    }

    it("installs, resumes, restarts pods on a change, and uninstalls", async () => {
      const { run, uninstall, get, kubectl } = await inNamespace("store")
      await expect(run(store, { BUDGET: true, METRICS: true })).rejects.toMatchObject({
        _tag: "UnknownKind",
      })
      await plane().kubectl(["apply", "-f", "-"], { input: MONITOR_CRD })
      await plane().kubectl(["wait", "--for=condition=Established", "-f", "-"], {
        input: MONITOR_CRD,
      })
      expect(writesOf(await run(store))).toEqual(
        expect.arrayContaining(["created Monitor/db", "created StatefulSet/db"]),
      )
      expect((await get("pdb/db")).spec.selector.matchLabels).toEqual({ "kudo.dev/instance": "db" })
      const first = await get("pod/db-0")
      expect(first.metadata.labels["kudo.dev/instance"]).toBe("db")

      expect(writesOf(await run(store, { METRICS: false }))).toEqual(["deleted Monitor/db"])
      expect((await get("pod/db-0")).metadata.uid).toBe(first.metadata.uid)
      await run(store, { PASSWORD: "hunter2" })
      expect((await get("pod/db-0")).metadata.uid).not.toBe(first.metadata.uid)

      await uninstall({ package: store })
      const left = await kubectl("get", "statefulsets,secrets,configmaps,pdb", "-o", "name")
      expect(left).not.toMatch(/db/)
    })

    it("pipes a file out of a pod, through a dropped connection", async () => {
      const { run, get, kubectl } = await inNamespace("pipe")
      await run(await pipePackage({ file: "/out/key", kind: "Secret", key: "key" }))
      expect((await get("secret/db.deploy.main.makeit.makeit.key")).data).toEqual({ key: "AP8=" })
      expect(node.calls).toHaveLength(2)
      expect(node.calls[1]).toMatchObject({
        container: "waiter",
        command: ["head", "-c", "1048577", "/out/key"],
      })
      await eventually(async () => expect(await kubectl("get", "pods", "-o", "name")).toBe(""))
    })
  },
)
