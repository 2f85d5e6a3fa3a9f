import { Controller } from "kubeplan/controller"
import { z } from "zod"
import {
  CLAIM,
  ordinalOf,
  POD,
  pod,
  resizing,
  SECRET,
  SERVICE,
  STATEFUL_SET,
  scaledCrd,
  scaling,
  secret,
  service,
  sizedCrd,
  sizeOf,
  storingSet,
  workload,
} from "./objects.ts"
import { crdOf, isTerminating, operator } from "./Pass.ts"
import { growClaims, keepMembers, scaleSet } from "./steps.ts"

export const childDeletedByName = {
  report: "rabbitmq/cluster-operator 648",
  does: "deletes a terminating owner's StatefulSet by its name",
  options: {},
  make: (isMended) =>
    operator({ crd: crdOf(z.object({})), owns: [STATEFUL_SET] }, async (pass) => {
      const wanted = workload(STATEFUL_SET, pass)
      const isFinalized = await pass.finalize(async () => {
        const live = await pass.cluster.get(wanted)
        if (!live || (isMended && !pass.owns(live))) return
        await pass.cluster.delete(live, { uid: live.metadata.uid })
      })
      if (!isFinalized) await pass.put(wanted)
    }),
}

export const staleCount = {
  report: "pravega/zookeeper-operator 314",
  does: "removes the members beyond a count from its cache",
  options: scaling,
  make: (isMended) =>
    operator({ crd: scaledCrd, owns: [STATEFUL_SET, CLAIM], confirmsOwner: isMended }, scaleSet),
}

export const staleSwitch = {
  report: "yugabyte/yugabyte-operator 36",
  does: "keeps a Service in step with a switch from its cache",
  options: {},
  make: (isMended) =>
    operator(
      { crd: crdOf(z.object({ exposed: z.boolean() })), owns: [SERVICE], confirmsOwner: isMended },
      (pass) => pass.toggle(pass.spec.exposed, service(pass)),
    ),
}

export const resizeOnAnyDifference = {
  report: "rabbitmq/cluster-operator 653",
  does: "starts a resize on any difference in size",
  options: resizing,
  make: (isMended) =>
    operator({ crd: sizedCrd, owns: [STATEFUL_SET, CLAIM] }, async (pass) => {
      const wanted = storingSet(pass, pass.spec)
      const live = await pass.get(wanted)
      const growth = live ? pass.spec.gibibytes - sizeOf(live.spec.volumeClaimTemplates[0]) : 0
      const resizes = isMended ? growth > 0 : growth !== 0
      if (resizes) await pass.cluster.delete(live, { uid: live.metadata.uid })
      await growClaims(pass)
      if (resizes || !live) await pass.create(wanted)
    }),
}

export const stalePod = {
  report: "instaclustr/cassandra-operator 407",
  does: "deletes the claim of a Pod that terminates in its cache",
  options: scaling,
  make: (isMended) =>
    operator({ crd: scaledCrd, owns: [POD, CLAIM] }, (pass) =>
      keepMembers(pass, (claim, livePod) => {
        const seen = isMended ? livePod : pass.cache.get(pod(pass, ordinalOf(claim)))
        return !livePod || (seen !== undefined && isTerminating(seen))
      }),
    ),
}

const SOFT_OWNER = "example.com/soft-owner"

export const absentInCache = {
  report: "elastic/cloud-on-k8s 5249",
  does: "clears the Secrets of an owner that its cache lacks",
  options: {},
  make: (isMended) => {
    const apps = operator({ crd: crdOf(z.object({})), owns: [SECRET] }, async (pass) => {
      const metadata = { ownerReferences: [], labels: { [SOFT_OWNER]: pass.name } }
      const password = secret(`${pass.name}-password`, metadata)
      if (!(await pass.cluster.get(password))) await pass.create(password)
      return 60_000
    })
    const sweeper = Controller.make({
      name: "secret-sweeper",
      for: SECRET,
      owns: [apps.for],
      async reconcile(found, { cluster, cache }) {
        const name = found.metadata.labels?.[SOFT_OWNER]
        if (found.metadata.name !== `${name}-password`) return undefined
        const owner = { ...apps.for, name }
        const isAbsent = !cache.get(owner) && !(isMended && (await cluster.get(owner)))
        if (isAbsent) await cluster.delete(found, { uid: found.metadata.uid })
        return 60_000
      },
    })
    return [apps, sweeper]
  },
}
