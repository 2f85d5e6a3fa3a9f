import type { KubeObject } from "kubeplan"
import type { StoreEvent } from "../ApiServer.ts"
import { metaOf, text, type Tree, withMeta } from "../tree.ts"

/** A committed write. A deleted object carries the version of its deletion. */
export interface Change {
  readonly type: StoreEvent["type"]
  readonly object: Tree
  readonly previous?: Tree
}

export type Listener = (change: Change, groupKind: string) => void

interface Collection {
  readonly namespaces: Map<string, Map<string, Tree>>
  readonly listeners: Set<Listener>
  history: Array<Change>
  /** Changes up to this version are forgotten. */
  floor: number
}

/** Each kind remembers at least this many changes, and at most twice as many. */
const HISTORY = 1000

export const revisionOf = (object: Tree): number => Number(metaOf(object)["resourceVersion"])

export const asKubeObject = (object: Tree): KubeObject => object as KubeObject

/** etcd: immutable objects under one revision counter, with a short history per kind. */
export class Store {
  revision: number
  readonly #collections = new Map<string, Collection>()
  readonly #listeners = new Set<Listener>()
  #floor: number

  constructor(revision: number) {
    this.revision = revision
    this.#floor = revision
  }

  get(groupKind: string, namespace: string, name: string): Tree | undefined {
    return this.#collections.get(groupKind)?.namespaces.get(namespace)?.get(name)
  }

  /** In no particular order. */
  list(groupKind?: string, namespace?: string): Array<Tree> {
    if (groupKind === undefined) {
      return [...this.#collections.keys()].flatMap((kind) => this.list(kind, namespace))
    }
    const namespaces = this.#collections.get(groupKind)?.namespaces
    if (namespace !== undefined) return [...(namespaces?.get(namespace)?.values() ?? [])]
    return [...(namespaces?.values() ?? [])].flatMap((objects) => [...objects.values()])
  }

  has(groupKind: string): boolean {
    return (this.#collections.get(groupKind)?.namespaces.size ?? 0) > 0
  }

  /** Takes an object as it is, with no event. */
  load(groupKind: string, object: Tree): void {
    const { namespaces } = this.#collection(groupKind)
    const metadata = metaOf(object)
    const namespace = text(metadata, "namespace")
    const objects = namespaces.get(namespace) ?? new Map<string, Tree>()
    namespaces.set(namespace, objects.set(text(metadata, "name"), object))
  }

  put(groupKind: string, next: Tree): Tree {
    const metadata = metaOf(next)
    const previous = this.get(groupKind, text(metadata, "namespace"), text(metadata, "name"))
    const object = withMeta(next, { resourceVersion: String(++this.revision) })
    this.load(groupKind, object)
    this.#publish(
      groupKind,
      previous ? { type: "MODIFIED", object, previous } : { type: "ADDED", object },
    )
    return object
  }

  remove(groupKind: string, namespace: string, name: string): Tree | undefined {
    const previous = this.get(groupKind, namespace, name)
    if (!previous) return undefined
    const { namespaces } = this.#collection(groupKind)
    namespaces.get(namespace)?.delete(name)
    if (namespaces.get(namespace)?.size === 0) namespaces.delete(namespace)
    const object = withMeta(previous, { resourceVersion: String(++this.revision) })
    this.#publish(groupKind, { type: "DELETED", object, previous })
    return object
  }

  /** Oldest first, or `undefined` when the history does not reach back so far. */
  changesSince(groupKind: string, revision: number): ReadonlyArray<Change> | undefined {
    if (revision < this.floorOf(groupKind)) return undefined
    const { history } = this.#collection(groupKind)
    return history.slice(history.findLastIndex(({ object }) => revisionOf(object) <= revision) + 1)
  }

  floorOf(groupKind: string): number {
    return Math.max(this.#floor, this.#collections.get(groupKind)?.floor ?? 0)
  }

  compact(): void {
    this.#floor = this.revision
    for (const collection of this.#collections.values()) collection.history = []
  }

  subscribe(listener: Listener, groupKind?: string): () => void {
    const listeners = groupKind ? this.#collection(groupKind).listeners : this.#listeners
    listeners.add(listener)
    return () => void listeners.delete(listener)
  }

  #collection(groupKind: string): Collection {
    let collection = this.#collections.get(groupKind)
    if (!collection) {
      collection = { namespaces: new Map(), listeners: new Set(), history: [], floor: 0 }
      this.#collections.set(groupKind, collection)
    }
    return collection
  }

  #publish(groupKind: string, change: Change): void {
    const collection = this.#collection(groupKind)
    if (collection.history.push(change) > 2 * HISTORY) {
      const forgotten = collection.history.splice(0, HISTORY).at(-1) ?? change
      collection.floor = revisionOf(forgotten.object)
    }
    for (const listener of this.#listeners) listener(change, groupKind)
    for (const listener of collection.listeners) listener(change, groupKind)
  }
}
