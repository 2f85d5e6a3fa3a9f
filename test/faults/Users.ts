import { type Engine, isTransient } from "kubeplan/promise"
import { eventually } from "../support/eventually.ts"
import { WEB_APP } from "../support/webAppSetup.ts"
import { keyOf, type Informer } from "./Informer.ts"

interface WebAppSpec {
  readonly image: string
  readonly schemaVersion: number
  readonly metrics: boolean
}

export const PATIENCE = { timeoutMs: 600_000, intervalMs: 500 }

/** Written apart from the operator's plan, which it is there to check. */
export const keysWanted = (name: string, spec: WebAppSpec | undefined): string[] =>
  spec
    ? [
        `Job/${name}-migrate-${spec.schemaVersion}`,
        `Deployment/${name}`,
        `Service/${name}`,
        ...(spec.metrics ? [`ServiceMonitor/${name}`] : []),
      ]
    : []

/** Repeats a write through outages. */
export async function insist(write: () => Promise<unknown>): Promise<void> {
  const refusal = await eventually(
    () =>
      write().then(
        () => undefined,
        (error) => (isTransient(error) ? Promise.reject(error) : error),
      ),
    PATIENCE,
  )
  if (refusal) throw refusal
}

/** Makes and changes the WebApps, and keeps account of what the operator may create for them. */
export class Users {
  /** `undefined` for a WebApp that has been deleted. */
  readonly specs = new Map<string, WebAppSpec | undefined>()
  /** How often each object has come to be wanted. More creations mean that one was lost or revived. */
  readonly creationsAllowed = new Map<string, number>()
  /** The UIDs of the objects that existed when their WebApp was deleted. */
  readonly dueForTeardown = new Set<string>()
  readonly bystanders = new Set<string>()
  edits = 0
  readonly #engine: Engine
  readonly #informer: Informer
  readonly #random: () => number

  constructor(engine: Engine, informer: Informer, random: () => number) {
    this.#engine = engine
    this.#informer = informer
    this.#random = random
  }

  create(name: string): Promise<void> {
    return this.#write(name, { image: "web:0", schemaVersion: 1, metrics: this.#random() < 0.5 })
  }

  /** Someone else's Service, with the labels of a member. */
  async addBystander(name: string): Promise<void> {
    const { labels } = this.#informer.objects.get(`Service/${name}`).metadata
    const metadata = { name: `${name}-copy`, labels }
    const service = { apiVersion: "v1", kind: "Service", metadata, spec: { ports: [{ port: 80 }] } }
    this.bystanders.add(keyOf(service))
    this.#allow([keyOf(service)])
    await insist(() => this.#engine.cluster.apply(service))
  }

  /** Call it when their CRD is removed. */
  expectMonitorsAgain(): void {
    const wanted = [...this.specs].flatMap(([name, spec]) => keysWanted(name, spec))
    this.#allow(wanted.filter((key) => key.startsWith("ServiceMonitor/")))
  }

  /** Call it when their Namespace is deleted. */
  expectAllGone(): void {
    for (const name of this.specs.keys()) this.specs.set(name, undefined)
    for (const { metadata } of this.#informer.objects.values())
      this.dueForTeardown.add(metadata.uid)
  }

  async editOne(): Promise<void> {
    const name = [...this.specs.keys()][Math.floor(this.#random() * this.specs.size)]
    const choice = Math.floor(this.#random() * 6)
    const spec = this.specs.get(name)
    const app = this.#informer.objects.get(`WebApp/${name}`)
    if (!spec) return app ? undefined : this.create(name)

    // A new image may rightly replace a migration that is not known to be done.
    const [migration] = app?.status?.plan.tasks ?? []
    const isMigrated = migration?.state === "Done" && migration.once === `${spec.schemaVersion}`
    if (choice === 0) return this.#delete(name, spec)
    if (choice === 1) return this.#deleteService(name)
    if (choice === 2 && isMigrated)
      return this.#write(name, { ...spec, image: `web:${this.edits}` })
    if (choice === 3) return this.#write(name, { ...spec, schemaVersion: spec.schemaVersion + 1 })
    return this.#write(name, { ...spec, metrics: !spec.metrics })
  }

  #write(name: string, spec: WebAppSpec): Promise<void> {
    const before = keysWanted(name, this.specs.get(name))
    this.#allow(keysWanted(name, spec).filter((key) => !before.includes(key)))
    this.specs.set(name, spec)
    this.edits++
    return insist(() => this.#engine.cluster.apply({ ...WEB_APP, metadata: { name }, spec }))
  }

  #delete(name: string, spec: WebAppSpec): Promise<void> {
    const uid = this.#informer.objects.get(`WebApp/${name}`)?.metadata.uid
    if (!uid) return this.#write(name, spec)
    for (const { metadata } of this.#informer.objects.values()) {
      if (metadata.ownerReferences?.[0].uid === uid) this.dueForTeardown.add(metadata.uid)
    }
    this.specs.set(name, undefined)
    this.edits++
    return insist(() => this.#engine.cluster.delete({ ...WEB_APP, name }))
  }

  async #deleteService(name: string): Promise<void> {
    const service = this.#informer.objects.get(`Service/${name}`)
    if (!service) return
    this.#allow([keyOf(service)])
    this.edits++
    const { uid } = service.metadata
    // A conflict means that an earlier try has worked, and the operator has made a new one.
    const ignoreConflict = (error) =>
      error._tag === "Conflict" ? undefined : Promise.reject(error)
    await insist(() => this.#engine.cluster.delete(service, { uid }).catch(ignoreConflict))
  }

  #allow(keys: string[]): void {
    for (const key of keys)
      this.creationsAllowed.set(key, (this.creationsAllowed.get(key) ?? 0) + 1)
  }
}
