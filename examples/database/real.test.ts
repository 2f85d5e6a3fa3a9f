import { setTimeout as sleep } from "node:timers/promises"
import { expect, it, onTestFinished } from "vitest"
import { createEngine, Plan, Task } from "kubeplan/promise"
import { bundleOperator, Replica } from "../../test/faults/Replica.ts"
import { finishedStatus } from "../../test/faults/workloads.ts"
import { certificateCrd, database, databaseSetup } from "../../test/support/databaseSetup.ts"
import { eventually } from "../../test/support/eventually.ts"
import { serviceMonitorCrd } from "../../test/support/serviceMonitorCrd.ts"
import { describeOnRealServer } from "../../test/support/suites.ts"

const ref = (apiVersion, kind, name) => ({ apiVersion, kind, name, namespace: "default" })
const servers = (role) => ref("apps/v1", "StatefulSet", `shop-${role}`)
const job = (name) => ref("batch/v1", "Job", `shop-${name}`)
const password = ref("v1", "Secret", "shop-password")
const settings = (cache) => ({
  apiVersion: "v1",
  kind: "Secret",
  metadata: { name: "settings" },
  stringData: { cache },
})
const shop = (version) =>
  database("shop", { version, settingsSecret: "settings", issuer: "ca", backupClaim: "backups" })

/** An owner that waits is looked at every 5 seconds. */
const IDLE_MS = 6000

// No controllers run, so all that is deleted is the operator's work, and the test writes status.
describeOnRealServer("the database operator, under its derived rights", {}, (plane) => {
  it("installs, rolls, migrates, rests and backs up, through SIGKILLs", async () => {
    const engine = createEngine({ kubeconfigPath: plane().kubeconfig })
    onTestFinished(() => engine.close())
    const { cluster } = engine
    const setup = [...(await databaseSetup()), certificateCrd, serviceMonitorCrd, settings("1")]
    await engine.run(Plan.make("setup", [Task.apply("all", setup)]))
    await expect(cluster.apply(database("1.shop"))).rejects.toThrow("must start with a letter")
    const program = await bundleOperator(plane().dir, "database")
    const replica = await Replica.start(plane(), program, plane().tokens.limited)
    onTestFinished(() => replica.stop())

    const requests = () =>
      plane()
        .auditLog()
        .filter(({ user }) => user.username === "limited")
    const exists = (it) => eventually(async () => (await cluster.get(it)) ?? false)
    const unfinished = (it) =>
      eventually(async () => {
        const live = await exists(it)
        return finishedStatus(live) ? live : false
      })
    /** With `kill`, the process that has started the workload never sees it end. */
    async function finish(it, { kill = false } = {}) {
      const live = await unfinished(it)
      if (kill) await replica.killAndRestart()
      await cluster.applyStatus(live, finishedStatus(live))
    }
    const reaches = (reason, owner = shop(1)) =>
      eventually(async () => {
        const live = await cluster.get(owner)
        const { conditions, observedGeneration } = live.status
        return observedGeneration === live.metadata.generation && conditions[0].reason === reason
          ? live
          : false
      })
    const generation = async (role) => (await cluster.get(servers(role))).metadata.generation

    await cluster.apply(shop(1))
    const { data } = await exists(password)
    await replica.killAndRestart()
    const certificate = await exists(ref("cert-manager.io/v1", "Certificate", "shop"))
    await cluster.applyStatus(certificate, { conditions: [{ type: "Ready", status: "True" }] })
    await finish(servers("standby"))
    await finish(servers("primary"))
    await finish(job("migrate-1"), { kill: true })
    const { status } = await reaches("Complete")
    const { clusterIP } = (await cluster.get(ref("v1", "Service", "shop"))).spec
    const { host } = (await cluster.get(ref("v1", "ConfigMap", "shop-connection"))).data
    expect([status.address, host]).toEqual([clusterIP, clusterIP])

    await cluster.delete(job("migrate-1"))
    await cluster.apply(settings("2"))
    await unfinished(servers("standby"))
    await reaches("Waiting")
    expect(await generation("primary")).toBe(1)
    await finish(servers("standby"), { kill: true })
    await finish(servers("primary"))
    await reaches("Complete")

    await cluster.apply(shop(2))
    await finish(servers("standby"))
    await finish(servers("primary"), { kill: true })
    await finish(job("migrate-2"))
    await reaches("Complete")
    expect([await generation("standby"), await generation("primary")]).toEqual([3, 3])

    // One owner is ready, and one waits. The shared check of discovery may fall into the pause.
    await cluster.apply(database("slow"))
    await reaches("Waiting", database("slow"))
    let logged = -1
    await eventually(() => logged === (logged = requests().length), { intervalMs: 1500 })
    await sleep(IDLE_MS)
    const sent = requests().map(({ verb, requestURI }) => `${verb} ${requestURI}`)
    expect([[], ["get /apis"]]).toContainEqual(sent.slice(logged))

    await cluster.delete(shop(2))
    await unfinished(job("backup"))
    expect(await generation("primary")).toBe(3)
    await finish(job("backup"), { kill: true })
    await eventually(async () => !(await cluster.get(shop(2))))
    const kinds = "secrets,configmaps,services,statefulsets,jobs,certificates,servicemonitors"
    const left = (await plane().kubectl(["get", kinds, "-o", "name"])).split("\n")
    expect(left.filter((it) => it.includes("shop"))).toEqual(["secret/shop-password"])
    expect((await cluster.get(password)).data).toEqual(data)

    const answered = (code) => requests().filter((it) => it.responseStatus?.code === code)
    const created = answered(201).flatMap(({ objectRef: { resource, name } }) =>
      name ? `${resource}/${name}` : [],
    )
    expect(created.filter((it, index) => created.indexOf(it) < index)).toEqual([])
    expect(created.filter((it) => it.startsWith("jobs/"))).toEqual([
      "jobs/shop-migrate-1",
      "jobs/shop-migrate-2",
      "jobs/shop-backup",
    ])
    expect(created).toContain("servicemonitors/shop")
    expect([answered(403), replica.crashes]).toEqual([[], []])
  })
})
