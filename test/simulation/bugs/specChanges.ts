import { z } from "zod"
import { CLAIM, POD, SERVICE, STATEFUL_SET, scaledCrd, scaling, service } from "./objects.ts"
import { crdOf, isTerminating, operator } from "./Pass.ts"
import { scaleSet } from "./steps.ts"

const annotatedCrd = crdOf(z.object({ annotations: z.record(z.string(), z.string()) }))

export const mergedAnnotations = {
  report: "rabbitmq/cluster-operator 968",
  does: "merges the wanted annotations into the live ones",
  options: {},
  make: (isMended) =>
    operator({ crd: annotatedCrd, owns: [SERVICE] }, async (pass) => {
      const live = await pass.get(service(pass))
      const kept = isMended ? {} : live?.metadata.annotations
      await pass.write(service(pass, { annotations: { ...kept, ...pass.spec.annotations } }), live)
    }),
}

const BUDGET = { apiVersion: "policy/v1", kind: "PodDisruptionBudget" }
const role = z.object({ budget: z.boolean() })

export const ignoredField = {
  report: "OT-CONTAINER-KIT/redis-operator 287",
  does: "ignores the switch of the followers' disruption budget",
  options: { also: ["usesEveryField"] },
  make: (isMended) =>
    operator(
      { crd: crdOf(z.object({ leader: role, follower: role })), owns: [BUDGET] },
      async (pass) => {
        for (const each of isMended ? ["leader", "follower"] : ["leader"]) {
          const name = `${pass.name}-${each}`
          const spec = { maxUnavailable: 1, selector: { matchLabels: { app: name } } }
          await pass.toggle(pass.spec[each].budget, { ...BUDGET, metadata: { name }, spec })
        }
      },
    ),
}

/** Stands in for the program in the Pods, which cannot start on the data of a member that has left. */
const ensemble = {
  kind: POD.kind,
  reconcile(member, cluster) {
    const { name, namespace } = member.metadata
    const data = cluster.get({ ...CLAIM, name: `data-${name}`, namespace })
    if (!data) return
    const hasLeft = data.metadata.annotations?.left === "true"
    if (isTerminating(member)) {
      if (!hasLeft) cluster.patch(data, { metadata: { annotations: { left: "true" } } })
    } else if (
      hasLeft &&
      member.status?.phase === "Running" &&
      member.status.reason !== "Crashing"
    ) {
      const conditions = [{ type: "Ready", status: "False" }]
      cluster.setStatus(member, { ...member.status, reason: "Crashing", conditions })
    }
  },
}

const isSettled = ({ spec, status }) =>
  status?.readyReplicas === spec.replicas && status.replicas === spec.replicas

export const clearsOnlyWhenReady = {
  report: "pravega/zookeeper-operator 513",
  does: "clears old claims only when all Pods are ready",
  options: { ...scaling, cluster: { pods: true, controllers: [ensemble] } },
  make: (isMended) =>
    operator({ crd: scaledCrd, owns: [STATEFUL_SET, CLAIM] }, (pass) =>
      scaleSet(pass, (live) => isMended || isSettled(live)),
    ),
}
