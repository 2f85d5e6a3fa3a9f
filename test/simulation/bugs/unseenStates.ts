import { CLAIM, ordinalOf, ordinals, POD, pod, scaledCrd, scaling } from "./objects.ts"
import { isTerminating, operator } from "./Pass.ts"
import { keepMembers } from "./steps.ts"

export const mustSeeTermination = {
  report: "instaclustr/cassandra-operator 398",
  does: "clears a claim when it sees the Pod terminate",
  options: scaling,
  make: (isMended) =>
    operator({ crd: scaledCrd, owns: [POD, CLAIM] }, (pass) =>
      keepMembers(pass, (_, livePod) => (livePod ? isTerminating(livePod) : isMended)),
    ),
}

export const retiredForEver = {
  report: "instaclustr/cassandra-operator 410",
  does: "retires a node and then removes it, both only while there are too many",
  options: { ...scaling, specs: [{ replicas: 2 }, { replicas: 3 }] },
  make: (isMended) =>
    operator({ crd: scaledCrd, owns: [POD] }, async (pass) => {
      const pods = await pass.list(POD)
      for (const live of pods) {
        const isSurplus = ordinalOf(live) >= pass.spec.replicas
        const { labels } = live.metadata
        if (labels.retired) {
          if (isSurplus || isMended) await pass.delete(live)
        } else if (isSurplus) {
          await pass.write({ metadata: { labels: { ...labels, retired: "true" } } }, live)
        }
      }
      for (const ordinal of ordinals(pass.spec.replicas)) {
        if (!pods.some((live) => ordinalOf(live) === ordinal)) await pass.create(pod(pass, ordinal))
      }
    }),
}
