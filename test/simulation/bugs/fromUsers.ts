import { z } from "zod"
import { CONFIG_MAP, DEPLOYMENT, STATEFUL_SET, workload } from "./objects.ts"
import { crdOf, operator } from "./Pass.ts"

const MISSPELT = "ap:1"

export const waitsForHealth = {
  report: "VictoriaMetrics/operator 271",
  does: "waits for health before it changes anything",
  options: {
    specs: [{ image: "app:1" }, { image: MISSPELT }],
    cluster: {
      workloads: ({ spec }) =>
        spec.template?.spec.containers[0].image === MISSPELT ? "never" : "ready",
    },
  },
  make: (isMended) =>
    operator({ crd: crdOf(z.object({ image: z.string() })), owns: [DEPLOYMENT] }, async (pass) => {
      const wanted = workload(DEPLOYMENT, pass, pass.spec)
      const live = await pass.get(wanted)
      if (live && !live.status?.availableReplicas && !isMended) return
      await pass.write(wanted, live)
    }),
}

const teamCrd = crdOf(z.object({ team: z.string() }))

export const replacesOnFailure = {
  report: "Altinity/clickhouse-operator 1420",
  does: "answers a refused update with a delete and a create",
  options: {},
  make: (isMended) =>
    operator({ crd: teamCrd, owns: [STATEFUL_SET] }, async (pass) => {
      const wanted = workload(STATEFUL_SET, pass, { labels: { team: pass.spec.team } })
      const live = await pass.get(wanted)
      await pass.write(wanted, live).catch(async (error) => {
        if (isMended || error._tag !== "InvalidObject") throw error
        await pass.delete(live)
        await pass.create(wanted)
      })
    }),
}

export const finalizedTooEarly = {
  report: "defenseunicorns/uds-core 963",
  does: "lets the finalizer run before the first pass has noted what it made",
  options: {
    cluster: { objects: [{ apiVersion: "v1", kind: "Namespace", metadata: { name: "keycloak" } }] },
  },
  make: (isMended) =>
    operator({ crd: crdOf(z.object({})), owns: [] }, async (pass) => {
      // This stands in for a client in Keycloak, which no owner reference can reach.
      const name = `${pass.owner.metadata.namespace}.${pass.name}`
      const client = {
        ...CONFIG_MAP,
        metadata: { name, namespace: "keycloak", ownerReferences: [] },
      }
      const isFinalized = await pass.finalize(async () => {
        if (pass.status.hasClient) await pass.delete(await pass.cluster.get(client))
      })
      if (isFinalized) return
      const note = () => pass.status.hasClient || pass.setStatus({ hasClient: true })
      if (isMended) await note()
      if (!(await pass.cluster.get(client))) await pass.create(client)
      await note()
    }),
}

const MAX_ATTEMPTS = 3

export const retriesForEver = {
  report: "defenseunicorns/uds-core 525",
  does: "limits its retries only after one success",
  options: {},
  make: (isMended) =>
    operator({ crd: teamCrd, owns: [CONFIG_MAP] }, async (pass) => {
      const observedGeneration = pass.owner.metadata.generation
      const known = pass.status.observedGeneration === observedGeneration ? pass.status : {}
      if (known.attempts >= MAX_ATTEMPTS) return
      if (known.phase !== "Ready") await pass.setStatus({ phase: "Pending" })
      try {
        await pass.put({ ...CONFIG_MAP, metadata: { name: pass.name, labels: pass.spec } })
        await pass.setStatus({ phase: "Ready", attempts: 0, observedGeneration })
      } catch (error) {
        if (error._tag !== "InvalidObject") throw error
        const failure = { phase: "Failed", attempts: (known.attempts ?? 0) + 1 }
        await pass.setStatus(isMended ? { ...failure, observedGeneration } : failure)
      }
    }),
}
