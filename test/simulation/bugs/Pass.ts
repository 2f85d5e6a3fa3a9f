import { Controller, Crd } from "kubeplan/controller"
import { z } from "zod"

const status = z.looseObject({})

export const crdOf = (spec) => Crd.fromSchema({ group: "example.com", kind: "App", spec, status })

export const isTerminating = (object) => object.metadata.deletionTimestamp !== undefined

/**
 * What a careful author does by hand in one pass, so that each controller has one bug and no more.
 * A write follows a read of its object and then of the owner, and carries a precondition.
 */
export class Pass {
  constructor(owner, { cluster, cache }, { confirmsOwner = true } = {}) {
    Object.assign(this, { owner, cluster, cache, confirmsOwner })
    this.name = owner.metadata.name
    this.spec = owner.spec
  }

  get status() {
    return this.owner.status ?? {}
  }

  get ownerReferences() {
    const { apiVersion, kind, metadata } = this.owner
    return [{ apiVersion, kind, name: metadata.name, uid: metadata.uid, controller: true }]
  }

  owns(object) {
    return object.metadata.ownerReferences?.[0]?.uid === this.owner.metadata.uid
  }

  async confirmOwner() {
    if (!this.confirmsOwner) return
    const live = await this.cluster.get(this.owner)
    if (live?.metadata.resourceVersion !== this.owner.metadata.resourceVersion) {
      throw new Error("the owner has changed")
    }
  }

  /** Rejects while an earlier namesake's object is in the way, so that the pass is tried again. */
  async get(target) {
    const live = await this.cluster.get(target)
    if (live && !this.owns(live)) throw new Error(`${live.metadata.name} is another's`)
    return live
  }

  async list(kind) {
    const { namespace } = this.owner.metadata
    const { items } = await this.cluster.list({
      ...kind,
      namespace,
      labelSelector: `app=${this.name}`,
    })
    return items.filter((item) => this.owns(item))
  }

  async create(object) {
    await this.confirmOwner()
    const metadata = { ownerReferences: this.ownerReferences, ...object.metadata }
    return this.cluster.create({ ...object, metadata })
  }

  /** Creates the object if there is no `live` one, and otherwise replaces that very version. */
  async write(object, live) {
    if (!live) return this.create(object)
    await this.confirmOwner()
    const metadata = { ...live.metadata, ...object.metadata }
    return this.cluster.update({ ...live, ...object, metadata })
  }

  async put(object) {
    return this.write(object, await this.get(object))
  }

  async delete(live) {
    if (!live || isTerminating(live)) return
    await this.confirmOwner()
    await this.cluster.delete(live, { uid: live.metadata.uid })
  }

  async toggle(isOn, object) {
    await (isOn ? this.put(object) : this.delete(await this.get(object)))
  }

  async #patchOwner(body, metadata, options) {
    const { resourceVersion } = this.owner.metadata
    const patch = { type: "merge", body: { ...body, metadata: { ...metadata, resourceVersion } } }
    this.owner = await this.cluster.patch(this.owner, patch, options)
  }

  setStatus(fields) {
    return this.#patchOwner({ status: fields }, {}, { subresource: "status" })
  }

  /** Keeps a finalizer on the owner. For a terminating one it runs `cleanUp`, and gives true. */
  async finalize(cleanUp) {
    const isHeld = this.owner.metadata.finalizers?.length > 0
    if (!isTerminating(this.owner)) {
      if (!isHeld) await this.#patchOwner({}, { finalizers: ["example.com/clean-up"] })
      return false
    }
    if (isHeld) {
      await cleanUp()
      await this.#patchOwner({}, { finalizers: null })
    }
    return true
  }
}

export const operator = ({ crd, owns, confirmsOwner }, work) =>
  Controller.make({
    name: "app-operator",
    for: crd,
    owns,
    reconcile: (owner, context) => work(new Pass(owner, context, { confirmsOwner })),
  })
