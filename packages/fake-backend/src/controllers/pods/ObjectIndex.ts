import type { KubeObject } from "kubeplan"
import { groupKindOf } from "#core"
import type { StoreEvent } from "../../server/ApiServer.ts"
import { selects } from "../../server/store/selectors.ts"
import { MultiMap } from "../MultiMap.ts"
import { uidOf, type World } from "../World.ts"
import { controllerOf, labelsOf, namespaceOf, type Selector } from "./objects.ts"

function keysOf(object: KubeObject): string[] {
  const groupKind = groupKindOf(object)
  const place = `${groupKind} ${namespaceOf(object)}`
  const labels = groupKind === "Pod" ? Object.entries(labelsOf(object)) : []
  return [
    place,
    `${place} controller ${controllerOf(object)?.uid ?? ""}`,
    ...labels.map(([key, value]) => `${place} label ${key}=${value}`),
  ]
}

/** Finds objects by namespace, controller and label, so that no sync reads the whole cluster. */
export class ObjectIndex {
  readonly #world: World
  readonly #uids = new MultiMap()

  constructor(world: World) {
    this.#world = world
  }

  note({ type, object, previous }: StoreEvent): void {
    const keys = type === "DELETED" ? [] : keysOf(object)
    for (const key of previous ? keysOf(previous) : []) {
      if (!keys.includes(key)) this.#uids.delete(key, uidOf(object))
    }
    for (const key of keys) this.#uids.add(key, uidOf(object))
  }

  /** Kinds without namespaces are in the namespace `""`. */
  list<A extends KubeObject>(groupKind: string, namespace: string): A[] {
    return this.#resolve(this.#uids.get(`${groupKind} ${namespace}`))
  }

  controlledBy<A extends KubeObject>(owner: KubeObject, groupKind: string): A[] {
    const key = `${groupKind} ${namespaceOf(owner)} controller ${uidOf(owner)}`
    return this.#resolve(this.#uids.get(key))
  }

  /** Lists the objects that have no controller. */
  orphans<A extends KubeObject>(groupKind: string, namespace: string): A[] {
    return this.#resolve(this.#uids.get(`${groupKind} ${namespace} controller `))
  }

  selectPods<A extends KubeObject>(namespace: string, selector: Selector): A[] {
    const fewest = Object.entries(selector.matchLabels ?? {})
      .map(([key, value]) => this.#uids.get(`Pod ${namespace} label ${key}=${value}`))
      .reduce((a, b) => (b.size < a.size ? b : a), this.#uids.get(`Pod ${namespace}`))
    return this.#resolve<A>(fewest).filter((pod) => selects(selector, labelsOf(pod)))
  }

  #resolve<A extends KubeObject>(uids: ReadonlySet<string>): A[] {
    const objects: A[] = []
    for (const uid of uids) {
      const object = this.#world.byUid(uid)
      if (object) objects.push(object as A)
    }
    return objects
  }
}
