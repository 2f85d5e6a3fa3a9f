import { z } from "zod"
import {
  CLAIM,
  CONFIG_MAP,
  claim,
  ordinalOf,
  ordinals,
  POD,
  pod,
  resizing,
  SECRET,
  STATEFUL_SET,
  scaledCrd,
  scaling,
  secret,
  sizedCrd,
  sizeOf,
  storingSet,
} from "./objects.ts"
import { crdOf, operator } from "./Pass.ts"
import { growClaims } from "./steps.ts"

export const resizeByTemplate = {
  report: "rabbitmq/cluster-operator 782",
  does: "grows claims only while the StatefulSet's template differs",
  options: resizing,
  make: (isMended) =>
    operator({ crd: sizedCrd, owns: [STATEFUL_SET, CLAIM] }, async (pass) => {
      const wanted = storingSet(pass, pass.spec)
      const live = await pass.get(wanted)
      const isSmall = live && sizeOf(live.spec.volumeClaimTemplates[0]) < pass.spec.gibibytes
      if (isSmall) await pass.delete(live)
      if (isSmall || isMended) await growClaims(pass)
      if (isSmall || !live) await pass.create(wanted)
    }),
}

export const restartNotedLate = {
  report: "konpyutaika/nifikop 49",
  does: "writes a new configuration, and then notes that a restart is due",
  options: { specs: [{ level: "info" }, { level: "debug" }], cluster: { pods: true } },
  make: (isMended) =>
    operator(
      { crd: crdOf(z.object({ level: z.string() })), owns: [CONFIG_MAP, POD] },
      async (pass) => {
        const { level } = pass.spec
        const settings = { ...CONFIG_MAP, metadata: { name: pass.name }, data: { level } }
        const before = await pass.get(settings)
        if (before?.data.level !== level) {
          await pass.write(settings, before)
          if (before) await pass.setStatus({ isRestartDue: true })
        }
        // The variable stands for the settings that the process read when it started.
        const wanted = pod(pass, 0, { env: [{ name: "LEVEL", value: level }] })
        const live = await pass.get(wanted)
        const isOutOfDate = live?.spec.containers[0].env[0].value !== level
        if (!live) await pass.create(wanted)
        else if (isMended ? isOutOfDate : pass.status.isRestartDue) await pass.delete(live)
        if (pass.status.isRestartDue) await pass.setStatus({ isRestartDue: false })
      },
    ),
}

export const stateSetOnCreation = {
  report: "konpyutaika/nifikop 79",
  does: "sets a node's two states only when it creates the Pod",
  options: scaling,
  make: (isMended) =>
    operator({ crd: scaledCrd, owns: [POD] }, async (pass) => {
      const hasJoined = (ordinal) => pass.status.joined?.[ordinal] === true
      const setStates = async (ordinal) => {
        await pass.setStatus({ configured: { [ordinal]: true } })
        await pass.setStatus({ joined: { [ordinal]: true } })
      }
      const pods = await pass.list(POD)
      for (const ordinal of ordinals(pass.spec.replicas)) {
        if (pods.some((live) => ordinalOf(live) === ordinal)) continue
        await pass.create(pod(pass, ordinal))
        await setStates(ordinal)
      }
      for (const live of pods) {
        const ordinal = ordinalOf(live)
        if (isMended && !hasJoined(ordinal)) await setStates(ordinal)
        if (ordinal >= pass.spec.replicas && hasJoined(ordinal)) await pass.delete(live)
      }
    }),
}

export const phaseSavedLate = {
  report: "Orange-OpenSource/casskop 370",
  does: "shrinks the StatefulSet, and then saves the next phase",
  options: scaling,
  make: (isMended) =>
    operator({ crd: scaledCrd, owns: [STATEFUL_SET] }, async (pass) => {
      const { phase, leaving } = pass.status
      const wanted = storingSet(pass, pass.spec)
      const live = await pass.get(wanted)
      if (phase === "Draining") {
        const node = await pass.cluster.get(pod(pass, leaving))
        if (!node && !isMended) throw new Error("the node cannot be asked whether it has drained")
        await pass.write(storingSet(pass, { replicas: leaving }), live)
        await pass.setStatus({ phase: "Clearing" })
      } else if (phase === "Clearing") {
        await pass.delete(await pass.get(claim(pass, leaving)))
        await pass.setStatus({ phase: null, leaving: null })
      } else if (live?.spec.replicas > pass.spec.replicas) {
        await pass.setStatus({ phase: "Draining", leaving: live.spec.replicas - 1 })
      } else {
        await pass.write(wanted, live)
      }
    }),
}

export const oneGuardForTwo = {
  report: "Percona K8SPXC-896",
  does: "makes two Secrets unless the first exists",
  options: {},
  make: (isMended) =>
    operator({ crd: crdOf(z.object({})), owns: [SECRET] }, async (pass) => {
      const [outer, inner] = [secret(`${pass.name}-tls`), secret(`${pass.name}-tls-internal`)]
      const hasOuter = await pass.get(outer)
      const hasInner = isMended ? await pass.get(inner) : hasOuter
      if (!hasOuter) await pass.create(outer)
      if (!hasInner) await pass.create(inner)
    }),
}
