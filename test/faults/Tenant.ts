import { createEngine, type Engine } from "kubeplan/promise"
import { eventually } from "../support/eventually.ts"
import { Informer } from "./Informer.ts"
import { insist, PATIENCE, Users } from "./Users.ts"
import { finishWorkloads } from "./workloads.ts"

/** A Namespace with WebApps in it, their users, and a stand-in for their workloads' controllers. */
export class Tenant {
  readonly informer: Informer
  readonly users: Users
  readonly names: string[]
  readonly #engine: Engine
  readonly #namespace
  readonly #ended = new AbortController()

  constructor(kubeconfigPath: string, namespace: string, size: number, random: () => number) {
    this.#engine = createEngine({ kubeconfigPath, namespace })
    this.#namespace = { apiVersion: "v1", kind: "Namespace", metadata: { name: namespace } }
    this.names = Array.from({ length: size }, (_, index) => `app-${index}`)
    this.informer = new Informer(this.#engine, namespace)
    this.users = new Users(this.#engine, this.informer, random)
    void finishWorkloads(this.#engine, this.informer, this.#ended.signal)
  }

  async moveIn(): Promise<void> {
    await insist(() => this.#engine.cluster.apply(this.#namespace))
    await Promise.all(this.names.map((name) => this.users.create(name)))
  }

  async deleteNamespace(): Promise<void> {
    this.users.expectAllGone()
    await insist(() => this.#engine.cluster.delete(this.#namespace))
  }

  /** The Namespace goes only once the operator has let go of every WebApp in it. */
  async gone(): Promise<void> {
    await eventually(async () => {
      const live = await this.#engine.cluster.get(this.#namespace)
      if (live) throw new Error(`The Namespace is still there: ${JSON.stringify(live.status)}`)
    }, PATIENCE)
  }

  close(): Promise<void> {
    this.#ended.abort()
    return this.#engine.close()
  }
}
