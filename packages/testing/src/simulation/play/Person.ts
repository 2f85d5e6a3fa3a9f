import type { KubeObject, ObjectRef } from "kubeplan"
import { describeRef, identityOf, stringAt, tagOf } from "#core"
import { LOOKALIKES_TITLE, plantLookalikes } from "../../state/fixtures.ts"
import type { SpecRef, Step } from "../cases/Case.ts"
import type { Setup } from "../Setup.ts"
import type { Testbed } from "./Testbed.ts"

/** What has been asked for so far. The end of a run may depend on this alone. */
export interface Situation {
  /** Each owner with its spec, in the order of their creation. */
  readonly owners: ReadonlyArray<readonly [owner: number, spec: SpecRef]>
  readonly missingCrds: ReadonlyArray<number>
  readonly deletedNamespaces: ReadonlyArray<string>
}

export const ownerRef = ({ subject, owners }: Setup, owner: number): ObjectRef => ({
  ...subject.kind,
  name: "",
  ...owners[owner],
})

/** Takes the steps of a history. */
export class Person {
  situation: Situation = { owners: [], missingCrds: [], deletedNamespaces: [] }
  readonly #testbed: Testbed

  constructor(testbed: Testbed) {
    this.#testbed = testbed
  }

  /** An owner cannot be created again until the earlier one of that name is gone. */
  mustWait(step: Step): boolean {
    const { journal, setup } = this.#testbed
    return step.do === "create" && journal.live.has(identityOf(ownerRef(setup, step.owner)))
  }

  take(step: Step): void {
    const { journal } = this.#testbed
    journal.step(this.#titleOf(step))
    journal.author = "person"
    try {
      this.situation = { ...this.situation, ...this.#do(step) }
    } catch (error) {
      // A rule of the CRD may forbid going from one valid spec to another.
      if (!["InvalidObject", "Forbidden", "Terminating"].includes(tagOf(error))) throw error
      journal.note("the server refuses that")
    } finally {
      journal.author = "cluster"
    }
  }

  #titleOf(step: Step): string {
    const { setup } = this.#testbed
    if (step.do === "plantLookalikes") return LOOKALIKES_TITLE
    if ("crd" in step) {
      const kind = stringAt(setup.optionalCrds[step.crd], "spec", "names", "kind")
      return `The CRD of ${kind} is ${step.do === "installCrd" ? "installed" : "removed"}`
    }
    const ref = ownerRef(setup, step.owner)
    if (!("spec" in step))
      return `Delete ${step.do === "delete" ? describeRef(ref) : `Namespace ${ref.namespace}`}`
    const spec = JSON.stringify(setup.specs.get(step.spec))
    return step.do === "create"
      ? `Create ${describeRef(ref)} with ${spec}`
      : `Change ${describeRef(ref)} to ${spec}`
  }

  #do(step: Step): Partial<Situation> {
    const testbed = this.#testbed
    const { cluster, setup } = testbed
    const { owners, missingCrds, deletedNamespaces } = this.situation
    if (step.do === "plantLookalikes") return this.#plantLookalikes()
    if ("crd" in step) {
      const crd = setup.optionalCrds[step.crd] as KubeObject
      const others = missingCrds.filter((it) => it !== step.crd)
      if (step.do === "installCrd") cluster.installCrd(crd)
      else cluster.uninstallCrd(crd)
      return {
        missingCrds:
          step.do === "installCrd" ? others : [...others, step.crd].sort((a, b) => a - b),
      }
    }
    const ref = ownerRef(setup, step.owner)
    const { apiVersion, kind, name, namespace } = ref
    switch (step.do) {
      case "create":
        cluster.create({
          apiVersion,
          kind,
          metadata: { name, namespace },
          spec: setup.specs.get(step.spec),
        })
        return { owners: [...owners, [step.owner, step.spec]] }
      case "edit":
        if (!cluster.get(ref)) return {}
        cluster.patch(ref, [{ op: "add", path: "/spec", value: setup.specs.get(step.spec) }])
        return { owners: owners.map((it) => (it[0] === step.owner ? [it[0], step.spec] : it)) }
      case "delete":
        cluster.delete(ref)
        return { owners: owners.filter(([owner]) => owner !== step.owner) }
      case "deleteNamespace":
        cluster.delete({ apiVersion: "v1", kind: "Namespace", name: namespace ?? "" })
        testbed.bystanders = testbed.bystanders.filter((it) => it.metadata.namespace !== namespace)
        return {
          owners: owners.filter(([owner]) => setup.owners[owner]?.namespace !== namespace),
          deletedNamespaces: [...deletedNamespaces, namespace ?? ""],
        }
    }
  }

  #plantLookalikes(): Partial<Situation> {
    const testbed = this.#testbed
    const { journal, cluster } = testbed
    const made = new Set(
      journal
        .changes()
        .filter(({ by, event }) => typeof by !== "string" && event.type === "ADDED")
        .map(({ event }) => event.object.metadata.uid),
    )
    const models = [...journal.live.values()].filter(
      ({ kind, metadata }) => made.has(metadata.uid) && kind !== testbed.setup.subject.kind.kind,
    )
    const since = journal.entries.length
    // A controller may rightly treat whatever has its labels as its own, so the labels are not
    // copied.
    const lookalikes = plantLookalikes(cluster, models, { copiesLabels: false })
    testbed.bystanders = [...testbed.bystanders, ...lookalikes]
    for (const { event } of journal.changes(since))
      if (event.type === "ADDED") testbed.planted.add(event.object.metadata.uid)
    journal.entries.length = since
    return {}
  }
}
