import { type FakeCluster, fakeCluster } from "kubeplan/fake"
import type { KubeObject } from "../../../packages/core/src/index.ts"
import { partsOf } from "../../../packages/fake-backend/src/cluster/makeFakeCluster.ts"
import { clusterRole, withMetadata } from "../../support/objects.ts"
import type { Claimant, History, Meddling } from "./histories.ts"
import { Model, naming, type Pass, Violation, wants } from "./Model.ts"
import * as objects from "./objects.ts"
import { manifestOf, type Name, nameOf, referenceTo, type Scope } from "./objects.ts"
import { Promises } from "./Promises.ts"

type Write = { readonly type: string; readonly object: KubeObject; readonly previous?: KubeObject }

const FINALIZER = "example.com/cleanup"

/** What a write has deleted, or begun to delete, as it was before. */
const deletedBy = ({ type, object, previous }: Write): KubeObject[] =>
  previous &&
  !previous.metadata.deletionTimestamp &&
  (type === "DELETED" || object.metadata.deletionTimestamp)
    ? [previous]
    : []

/** A fake cluster with its outsiders. Each request of the engine is shown to the model. */
export class World {
  readonly fake: FakeCluster = fakeCluster({ logSize: 0 })
  readonly model: Model
  readonly promises: Promises
  /** One line for each write, to explain a failure. */
  readonly trace: string[] = []
  scope: Scope = "Namespaced"
  owner: KubeObject | undefined
  pass: Pass | undefined
  violation: unknown
  /** Hears of each change to one of the shared objects. */
  onWrite: (name: Name, deleted: boolean) => void = () => {}
  readonly #ownerScope: Scope
  #writes: Write[] = []

  constructor({ holder, steps }: History) {
    this.model = new Model({ inSet: holder !== "nobody" })
    this.promises = new Promises(this.model)
    this.#ownerScope = holder === "owner" ? "Namespaced" : "Cluster"
    const { server, gateway } = partsOf(this.fake)
    server.subscribe((write) => void this.#writes.push(write))
    const send = gateway.send.bind(gateway)
    gateway.send = (request, caller) => {
      // The fake has carried out the request, and collected the garbage, before it answers.
      const afterCheck = (reply) => (value) => (this.#check(request.method), reply(value))
      return send(request, {
        ...caller,
        answer: afterCheck(caller.answer),
        drop: afterCheck(caller.drop),
      })
    }
    const named = new Set(steps.flatMap(({ plan }) => plan.tasks.flatMap((task) => task.objects)))
    if (named.has("forbidden")) this.fake.deny({ namespace: objects.LOCKED })
    if (named.has("widget") && !named.has("definition")) this.#create("definition")
    if (holder.endsWith("owner")) this.#createOwner()
    this.#absorb("outsider")
  }

  manifest(name: Name, version = 0): KubeObject {
    return manifestOf(name, version, this.scope)
  }

  nextGeneration(): void {
    if (!this.owner) return
    const { spec } = objects.ownerOf(this.#ownerScope, this.owner.metadata.generation! + 1)
    this.owner = this.fake.patch(this.owner, { spec })
    this.#absorb("outsider")
  }

  /** The owner stays, terminating, until `releaseOwner`. */
  deleteOwner(propagation: "Background" | "Orphan"): void {
    this.fake.delete(this.owner!, { propagation })
    this.owner = this.fake.get(this.owner!)
    this.#absorb("outsider")
  }

  /** Lets the owner go, and shows `judge` what the garbage collector takes with it. */
  releaseOwner(judge: (name: Name, live: KubeObject) => void): void {
    this.fake.patch(this.owner!, { metadata: { finalizers: null } })
    for (const live of this.#writes.flatMap(deletedBy)) {
      const name = nameOf(live.metadata)
      if (name) judge(name, live)
    }
    this.#absorb("collector")
  }

  meddle(meddling: Meddling): void {
    if (meddling.does === "change scope") {
      this.fake.delete(this.manifest("definition"))
      this.scope = this.scope === "Cluster" ? "Namespaced" : "Cluster"
      this.#create("definition")
    } else if (meddling.does === "replace owner") this.#replaceOwner()
    else if ("object" in meddling) this.#meddleWith(meddling.object, meddling)
    this.#absorb("outsider")
  }

  #meddleWith(name: Name, meddling: Meddling): void {
    const { fake, model } = this
    if (meddling.does === "remove") return void fake.delete(this.manifest(name))
    if (!model.objects.has(name)) this.#create(name)
    const facts = model.objects.get(name)
    if (!facts || facts.live.metadata.deletionTimestamp) return
    const { live } = facts
    const owners = live.metadata.ownerReferences ?? []
    if (meddling.does === "mark") {
      fake.patch(live, { metadata: { annotations: objects.annotationOf(meddling.mark) } })
      this.promises.markedKeep(name)
    } else if (meddling.does === "replace" && facts.ownership === "ours") {
      const metadata = { ...live.metadata, labels: {}, annotations: {}, managedFields: undefined }
      fake.update({ ...live, metadata }, { fieldManager: "kubectl-replace" })
      Object.assign(facts, { ownership: "unsure", kept: false, written: false })
      model.release(name)
    } else if (meddling.does === "chain") {
      const parent = model.objects.get(meddling.owner)?.live
      if (!parent || parent === live || parent.metadata.deletionTimestamp) return
      const { namespace = live.metadata.namespace, uid } = parent.metadata
      if (namespace !== live.metadata.namespace || owners.some((it) => it.uid === uid)) return
      fake.patch(live, { metadata: { ownerReferences: [...owners, referenceTo(parent)] } })
    } else if (meddling.does === "claim") {
      if (facts.ownership === "set") return
      const metadata = this.#claimOf(meddling.by, owners)
      fake.patch(live, { metadata }, { fieldManager: meddling.by })
      // The rules do not say whether a claim that comes later outweighs our having made the object.
      const joined = facts.ownership === "ours" || facts.ownership === "unsure"
      facts.ownership = joined && meddling.by !== "set" ? "unsure" : meddling.by
      if (meddling.by !== "set") return
      facts.kept = false
      model.release(name)
    }
  }

  #claimOf(by: Claimant, owners: NonNullable<KubeObject["metadata"]["ownerReferences"]>): object {
    if (by === "set") {
      const labels = { "applyset.kubernetes.io/part-of": "applyset-theirs-v1" }
      return { labels, ownerReferences: owners.filter(({ name }) => name !== "owner") }
    }
    if (by === "helm") {
      return {
        labels: { "app.kubernetes.io/managed-by": "Helm" },
        annotations: {
          "meta.helm.sh/release-name": "theirs",
          "meta.helm.sh/release-namespace": "default",
        },
      }
    }
    const controller = { ...referenceTo(this.fake.apply(clusterRole("theirs"))), controller: true }
    return { ownerReferences: [...owners.filter((owner) => !owner.controller), controller] }
  }

  #create(name: Name): void {
    const home = name === "inner" ? "space" : name === "widget" ? "definition" : undefined
    if (home && !this.model.objects.has(home)) this.#create(home)
    if (home && this.model.objects.get(home)?.live.metadata.deletionTimestamp) return
    if (!this.fake.get(this.manifest(name))) this.fake.create(this.manifest(name))
    this.#absorb("outsider")
  }

  #createOwner(): void {
    const owner = objects.ownerOf(this.#ownerScope, 1)
    this.owner = this.fake.create(withMetadata(owner, { finalizers: [FINALIZER] }))
  }

  /** With no teardown, the engine answers only for the references to the owner that it has set. */
  #replaceOwner(): void {
    if (!this.owner) return
    const { uid } = this.owner.metadata
    this.deleteOwner("Background")
    this.releaseOwner((name, { metadata }) => {
      if (!metadata.ownerReferences?.some((owner) => owner.uid === uid)) return
      const { ownership, kept } = this.model.objects.get(name)!
      if (kept || ownership === "helm" || ownership === "controller")
        throw new Violation(`collected with the owner: it is ${kept ? "kept" : "foreign"}`, name)
    })
    this.#createOwner()
    this.model.held = []
    this.promises.recordLost()
    for (const facts of this.model.objects.values()) {
      if (facts.ownership === "ours") facts.ownership = "unsure"
      Object.assign(facts, { kept: false, written: false })
    }
  }

  #check(method: string): void {
    if (this.#writes.length === 0) return
    try {
      if (this.pass) this.model.judge(this.pass, this.#writes.flatMap(deletedBy))
    } catch (error) {
      this.violation ??= error
    }
    this.#absorb("engine", method)
  }

  #absorb(by: "engine" | "outsider" | "collector", method = ""): void {
    const { objects: known } = this.model
    for (const [index, write] of this.#writes.splice(0).entries()) {
      const { type, object } = write
      const sent = by === "engine" && index === 0
      const author = sent || by !== "engine" ? `${by} ${method}` : "  and then"
      if (!this.violation || sent) this.trace.push(`  ${author} ${type} ${object.metadata.name}`)
      const name = nameOf(object.metadata)
      if (!name) continue
      const facts = known.get(name) ?? { live: object, ownership: "unclaimed" }
      facts.live = object
      if (sent && type === "ADDED") facts.createdIn = this.pass
      if (sent && method !== "DELETE" && this.pass && naming(this.pass.plan, name).some(wants)) {
        facts.written = true
        if (facts.ownership === "unclaimed") facts.ownership = "ours"
      }
      if (type === "DELETED") known.delete(name)
      else known.set(name, facts)
      this.onWrite(name, deletedBy(write).length > 0)
    }
  }
}
