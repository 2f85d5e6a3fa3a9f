import type { KubeObject } from "kubeplan"
import {
  canonicalJson,
  groupOf,
  hasReadyAnnotation,
  jsonEquals,
  type ListedKind,
  listedReadiness,
  listingOf,
  READY_WHEN,
  valueAt,
} from "#core"
import type { FakeController } from "../FakeController.ts"
import { uidOf, type World } from "../World.ts"
import { listedStatus } from "./listedStatus.ts"
import type { Moment, WorkloadKind } from "./WorkloadKind.ts"

type Claim = Pick<FakeController, "kind" | "apiVersion">

const covers = ({ kind, apiVersion }: Claim, object: KubeObject): boolean =>
  object.kind === kind &&
  (apiVersion === undefined || groupOf(apiVersion) === groupOf(object.apiVersion))

const CONTROLLER = "kube-controller-manager"

const managersOf = (object: KubeObject, ...path: ReadonlyArray<string>): ReadonlyArray<unknown> =>
  (object.metadata.managedFields ?? [])
    .filter((entry) => valueAt(entry, "fieldsV1", ...path))
    .map(({ manager }) => manager)

/** Stands in for the operators of the custom kinds whose first status the engine waits for. */
export class ListedKinds {
  readonly #world: World
  readonly #claims: Claim[] = []
  /** The status that this class last wrote, if any, by the UID of each object that it has seen. */
  readonly #written = new Map<string, unknown>()

  constructor(world: World) {
    this.#world = world
  }

  kindOf(object: KubeObject): WorkloadKind | undefined {
    const listed = listingOf(object)
    if (!listed?.ready.length || this.#claims.some((claim) => covers(claim, object)))
      return undefined
    // The object is noted even when `manual` writes no status, so that `leaveTo` can find it later.
    if (!this.#written.has(uidOf(object))) this.#written.set(uidOf(object), undefined)
    return {
      // The write is not left to the caller, because it depends on what the CRD can store.
      status: (current, moment) => {
        this.#write(current, listed, moment)
        return undefined
      },
      isSettled: (current) =>
        managersOf(current, "f:status").some((manager) => manager !== CONTROLLER) ||
        listedReadiness(current)?.state !== "InProgress",
      revision: (current) => this.#revisionOf(current),
    }
  }

  /** Hands a kind over to a test's controller, and returns the UIDs of the objects concerned. */
  leaveTo(controller: Claim): ReadonlyArray<string> {
    const taken = [...this.#written.keys()]
      .flatMap((uid) => this.#world.byUid(uid) ?? [])
      .filter((object) => covers(controller, object))
    this.#claims.push(controller)
    for (const object of taken) {
      if (jsonEquals(object["status"], this.#written.get(uidOf(object))))
        this.#world.patch(object, { status: null }, this.#subresourceOf(object))
      this.#annotate(object, false)
      this.forget(uidOf(object))
    }
    return taken.map(uidOf)
  }

  forget(uid: string): void {
    this.#written.delete(uid)
  }

  /**
   * The revision is the object's content. The generation cannot serve, because without a status
   * subresource each status write raises it.
   */
  #revisionOf(object: KubeObject): string {
    const { apiVersion: _, metadata, status, ...content } = object
    const wasDropped = status === undefined && this.#written.get(uidOf(object)) !== undefined
    return wasDropped ? `dropped at ${metadata.resourceVersion}` : canonicalJson(content)
  }

  #subresourceOf(object: KubeObject): "status" | undefined {
    return this.#world.send(object, { method: "GET" }, "status")?.status === 200
      ? "status"
      : undefined
  }

  #write(object: KubeObject, listed: ListedKind, moment: Moment): void {
    const subresource = this.#subresourceOf(object)
    const value = listedStatus(object, listed, moment, subresource && object.metadata.generation)
    this.#world.patch(object, [{ op: "add", path: "/status", value }], subresource)
    const stored = this.#world.byUid(uidOf(object))
    if (!stored) return
    this.#written.set(uidOf(stored), stored["status"])
    this.#annotate(
      stored,
      moment.stage === "ready" && listedReadiness(stored)?.state === "InProgress",
    )
  }

  /**
   * A test's simplified CRD may prune or refuse the status. An annotation then tells the engine
   * that the object is ready.
   */
  #annotate(object: KubeObject, asReady: boolean): void {
    const isNeeded = asReady
      ? !hasReadyAnnotation(object)
      : managersOf(object, "f:metadata", "f:annotations", `f:${READY_WHEN}`).includes(CONTROLLER)
    if (isNeeded)
      this.#world.patch(object, {
        metadata: { annotations: { [READY_WHEN]: asReady ? "exists" : null } },
      })
  }
}
