import fc from "fast-check"
import type { KubeObject } from "kubeplan"
import type { FakeCluster } from "kubeplan/fake"
import { holdsData, PART_OF, tagOf } from "#core"
import { changedFields, isSetRecord, nameOf, timeless } from "../rehearsal/comparison.ts"
import { CHANGE, INSTALL, type Law } from "./Law.ts"

const ELSEWHERE = "bystanders"
const MOST_MODELS = 20
const NO_UIDS: ReadonlySet<string> = new Set()

/**
 * Two lookalikes of one of the plan's objects: one beside it that has copied the set's label, as
 * Endpoints do, and one with the same name and labels in another namespace.
 */
function lookalikesOf(model: KubeObject): KubeObject[] {
  const { name, namespace, labels = {} } = model.metadata
  const copy = timeless(model, NO_UIDS)
  const partOf = labels[PART_OF]
  const beside = {
    name: `${name.slice(0, 40)}-bystander`,
    ...(namespace && { namespace }),
    labels: partOf ? { [PART_OF]: partOf } : {},
  }
  return [beside, ...(namespace ? [{ name, namespace: ELSEWHERE, labels }] : [])].map(
    (metadata) => ({ ...copy, metadata }),
  )
}

function plant(cluster: FakeCluster, object: KubeObject): KubeObject[] {
  try {
    return [cluster.create(object, { fieldManager: "bystander" })]
  } catch (error) {
    // Some kinds allow no copy: an APIService's name, for one, follows from its spec.
    if (["InvalidObject", "AlreadyExists"].includes(tagOf(error))) return []
    throw error
  }
}

function harmTo(cluster: FakeCluster, bystanders: ReadonlyArray<KubeObject>): string[] {
  return bystanders.flatMap((before) => {
    const after = cluster.get(before)
    if (!after) return [`${nameOf(before)} was deleted`]
    if (after.metadata.uid !== before.metadata.uid) return [`${nameOf(before)} was replaced`]
    return changedFields(timeless(before, NO_UIDS), timeless(after, NO_UIDS))
  })
}

export const sparesBystanders: Law = {
  statement: "other people's objects are left alone",
  numRuns: 25,
  cases: (situation) =>
    fc.tuple(situation, situation).map(([from, { input }]) => async (rehearse) => {
      const rehearsal = rehearse()
      const { cluster } = rehearsal
      const bystanders = rehearsal.bystanders()
      const known = new Set(cluster.objects().map(({ metadata }) => metadata.uid))
      await rehearsal.run(from, INSTALL)
      rehearsal.require(harmTo(cluster, bystanders))

      known.add(rehearsal.owner?.metadata.uid)
      const made = cluster.objects().filter(({ metadata }) => !known.has(metadata.uid))
      const own = new Set(
        made.filter(({ kind }) => kind === "Namespace").map(({ metadata }) => metadata.name),
      )
      // Whatever is in the plan's own Namespaces may go with them, and a Job may expire.
      const models = made.filter(
        (object) =>
          !isSetRecord(object) &&
          !holdsData(object) &&
          object.kind !== "Job" &&
          !own.has(object.metadata.namespace ?? ""),
      )
      cluster.apply({ apiVersion: "v1", kind: "Namespace", metadata: { name: ELSEWHERE } })
      bystanders.push(
        ...models
          .slice(0, MOST_MODELS)
          .flatMap(lookalikesOf)
          .flatMap((object) => plant(cluster, object)),
      )
      rehearsal.trace.step(
        `Someone creates lookalikes: NAME-bystander, and the same names in "${ELSEWHERE}"`,
      )

      // Removing a CRD would take the lookalikes with it.
      const to = { input, installed: rehearsal.installed }
      await rehearsal.run(to, { ...CHANGE, repair: true })
      rehearsal.require(harmTo(cluster, bystanders))
      await rehearsal.tearDown({ input, installed: rehearsal.installed })
      rehearsal.require(harmTo(cluster, bystanders))
    }),
}
