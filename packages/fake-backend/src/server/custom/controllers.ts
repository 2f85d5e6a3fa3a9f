// The controllers that run inside kube-apiserver. Here they act before the next request.
import { type ApiRequest, jsonEquals } from "#core"
import { API_SERVICE } from "../discovery/Registry.ts"
import type { Call, Server } from "../rest/Call.ts"
import { deleteObject } from "../rest/remove.ts"
import {
  child,
  metaOf,
  nameOf,
  optional,
  put,
  specOf,
  text,
  texts,
  type Tree,
  withMeta,
} from "../tree.ts"
import { customResource } from "./customResource.ts"
import {
  acceptedNamesOf,
  CLEANUP_FINALIZER,
  type Condition,
  conditionIs,
  conditionsOf,
  CRD,
  groupKindDefinedBy,
  storageVersionOf,
  withCondition,
} from "./definition.ts"

const CRD_PATH = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
const API_SERVICE_PATH = "/apis/apiregistration.k8s.io/v1/apiservices"
const NAME_CLASHES = [
  ["plural", "PluralConflict"],
  ["singular", "SingularConflict"],
  ["shortNames", "ShortNamesConflict"],
  ["kind", "KindConflict"],
  ["listKind", "ListKindConflict"],
] as const

/** Starts watching the store, and returns the function that runs the controllers' pending work. */
export function startControllers(server: Server, send: (request: ApiRequest) => void): () => void {
  const { store } = server
  const due = new Map<string, () => void>()
  /** The names of the CRDs that wait for their objects to go, by the kind that they define. */
  const terminating = new Map<string, string>()
  const byGroup = new Map<string, Set<string>>()

  function writeStatus(path: string, object: Tree, changes: Tree, ...set: Array<Condition>): void {
    const now = server.timestamp()
    const conditions = set.reduce((all, one) => withCondition(all, one, now), conditionsOf(object))
    const body = { ...object, status: { ...child(object, "status"), ...changes, conditions } }
    if (jsonEquals(body, store.get(path === CRD_PATH ? CRD : API_SERVICE, "", nameOf(object))))
      return
    const query = { fieldManager: "kube-apiserver" }
    send({ method: "PUT", path: `${path}/${nameOf(object)}/status`, query, body })
  }

  function acceptNames(crd: Tree): void {
    const others = [...(byGroup.get(text(specOf(crd), "group")) ?? [])]
      .filter((name) => name !== nameOf(crd))
      .map((name) => acceptedNamesOf(store.get(CRD, "", name) ?? {}))
    const inUse = (keys: ReadonlyArray<string>): Set<unknown> =>
      new Set(others.flatMap((names) => keys.flatMap((key) => names[key] ?? [])))
    const [resources, kinds] = [
      inUse(["plural", "singular", "shortNames"]),
      inUse(["kind", "listKind"]),
    ]
    const wanted = child(specOf(crd), "names")
    const accepted = { ...acceptedNamesOf(crd) }
    let names: Condition = ["NamesAccepted", true, "NoConflicts", "no conflicts found"]
    for (const [key, reason] of NAME_CLASHES) {
      const taken = key === "kind" || key === "listKind" ? kinds : resources
      const clash = [wanted[key]].flat().find((name) => taken.has(name))
      if (clash === undefined) put(accepted, key, wanted[key])
      else names = ["NamesAccepted", false, reason, `${JSON.stringify(clash)} is already in use`]
    }
    put(accepted, "categories", wanted["categories"])
    const established: Condition =
      names[1] || conditionIs(crd, "Established")
        ? ["Established", true, "InitialNamesAccepted", "the initial names have been accepted"]
        : ["Established", false, "NotAccepted", "not all names are accepted"]
    writeStatus(CRD_PATH, crd, { acceptedNames: accepted }, names, established)
  }

  function deleteInstances(crd: Tree): void {
    const resource = customResource(server, crd, storageVersionOf(crd) ?? {})
    const request: ApiRequest = { method: "DELETE", path: "" }
    const options = { policy: undefined, grace: undefined, preconditions: {}, dryRun: false }
    for (const object of store.list(resource.groupKind)) {
      const target = { namespace: text(metaOf(object), "namespace"), name: nameOf(object) }
      const call: Call = {
        server,
        request,
        query: {},
        resource,
        subresource: "",
        warnings: [],
        ...target,
      }
      deleteObject(call, options)
    }
  }

  function finalize(crd: Tree): void {
    const groupKind = groupKindDefinedBy(crd)
    if (conditionIs(crd, "Established") && store.has(groupKind)) {
      if (!terminating.has(groupKind)) deleteInstances(crd)
      terminating.set(groupKind, nameOf(crd))
      const progress = "CustomResource deletion is in progress"
      writeStatus(CRD_PATH, crd, {}, ["Terminating", true, "InstanceDeletionInProgress", progress])
      if (!store.has(groupKind)) review(nameOf(crd))
      return
    }
    const finalizers = texts(metaOf(crd), "finalizers").filter((name) => name !== CLEANUP_FINALIZER)
    const done: Condition = [
      "Terminating",
      false,
      "InstanceDeletionCompleted",
      "removed all instances",
    ]
    writeStatus(CRD_PATH, withMeta(crd, { finalizers }), {}, done)
  }

  function review(name: string): void {
    due.set(`crd ${name}`, () => {
      const crd = store.get(CRD, "", name)
      if (!crd) return
      if (!metaOf(crd)["deletionTimestamp"]) acceptNames(crd)
      else if (texts(metaOf(crd), "finalizers").includes(CLEANUP_FINALIZER)) finalize(crd)
    })
  }

  function noteDefinition(crd: Tree, gone: boolean): void {
    const group = text(specOf(crd), "group")
    const members = byGroup.get(group) ?? new Set<string>()
    byGroup.set(group, members.add(nameOf(crd)))
    if (!gone) return review(nameOf(crd))
    members.delete(nameOf(crd))
    terminating.delete(groupKindDefinedBy(crd))
    // The deleted CRD's names are free now, so CRDs that conflicted with it are reviewed again.
    for (const name of members) {
      if (!conditionIs(store.get(CRD, "", name) ?? {}, "NamesAccepted")) review(name)
    }
  }

  function reportAvailability(name: string): void {
    const apiService = store.get(API_SERVICE, "", name)
    if (!apiService) return
    const target = optional(specOf(apiService), "service")
    const [namespace, service] = [text(target, "namespace"), text(target, "name")]
    const condition: Condition = !target
      ? ["Available", true, "Local", "Local APIServices are always available"]
      : store.get("Service", namespace, service)
        ? [
            "Available",
            false,
            "EndpointsNotFound",
            `cannot find endpointslices for service/${service} in "${namespace}"`,
          ]
        : [
            "Available",
            false,
            "ServiceNotFound",
            `service/${service} in "${namespace}" is not present`,
          ]
    writeStatus(API_SERVICE_PATH, apiService, {}, condition)
  }

  for (const crd of store.list(CRD)) noteDefinition(crd, false)
  store.subscribe(({ type, object, previous }, groupKind) => {
    if (groupKind === CRD) noteDefinition(object, type === "DELETED")
    else if (groupKind === API_SERVICE) {
      // Nothing is dialled, so a status that someone else writes stands until the spec changes.
      if (previous && jsonEquals(previous["spec"], object["spec"])) return
      due.set(`apiservice ${nameOf(object)}`, () => reportAvailability(nameOf(object)))
    } else if (type === "DELETED") {
      const waiting = terminating.get(groupKind)
      if (waiting !== undefined && !store.has(groupKind)) review(waiting)
    }
  })

  return () => {
    for (const [key, act] of due) {
      due.delete(key)
      act()
    }
  }
}
