import { cloneJson } from "#core"
import { badRequest, conflict, notFound, unclassified } from "../rest/ApiError.ts"
import type { Call } from "../rest/Call.ts"
import { isDryRun } from "../rest/options.ts"
import { commit, readLive } from "../rest/write.ts"
import { child, ensure, isEmpty, metaOf, specOf, text, type Tree } from "../tree.ts"
import { Problems } from "../validation/Problems.ts"
import { setCondition } from "./conditions.ts"
import { admitPosted, created, postedBody } from "./posted.ts"

function checkTarget(target: Tree): void {
  const problems = new Problems()
  problems.oneOf("target.kind", target["kind"], ["Node", "<empty>"])
  if (!target["name"]) problems.required("target.name")
  const lines = problems.all.map(({ field, message }) => `${field}: ${message}`)
  // The real server does not turn these into a 422.
  if (lines.length > 0)
    throw unclassified(lines.length > 1 ? `[${lines.join(", ")}]` : `${lines[0]}`)
}

function obstacleIn(pod: Tree, name: string): string | undefined {
  const node = text(specOf(pod), "nodeName")
  if (metaOf(pod)["deletionTimestamp"]) {
    return `pod ${name} is being deleted, cannot be assigned to a host`
  }
  if (node) return `pod ${name} is already assigned to node "${node}"`
  if (specOf(pod)["schedulingGates"]) return `pod ${name} has non-empty .spec.schedulingGates`
  return undefined
}

function assign(call: Call, binding: Tree): Tree {
  const { name, resource, server } = call
  checkTarget(child(binding, "target"))
  const live = readLive(call)
  if (!live) throw notFound(resource, name)
  for (const [key, label] of Object.entries({ uid: "UID", resourceVersion: "ResourceVersion" })) {
    const [wanted, actual] = [text(metaOf(binding), key), text(metaOf(live), key)]
    if (!wanted || wanted === actual) continue
    const why = `Precondition failed: ${label} in precondition: ${wanted}, ${label} in object meta: ${actual}`
    throw conflict(resource, name, `StorageError: invalid object, Code: 4, ${why}`)
  }
  const obstacle = obstacleIn(live, name)
  if (obstacle) throw conflict({ group: "", plural: "pods/binding" }, name, obstacle)

  const pod = cloneJson(live)
  specOf(pod)["nodeName"] = child(binding, "target")["name"]
  const annotations = child(metaOf(binding), "annotations")
  if (!isEmpty(annotations)) Object.assign(ensure(metaOf(pod), "annotations"), annotations)
  const scheduled = { type: "PodScheduled", status: "True", lastProbeTime: null }
  setCondition(pod, scheduled, server.timestamp())
  commit(call, pod, isDryRun(call))
  return created()
}

/** Assigns a Pod to a node, as a scheduler asks. */
export function bind(call: Call): Tree {
  const binding = postedBody(call)
  if (metaOf(binding)["name"] !== call.name) {
    throw badRequest("name in URL does not match name in Binding object")
  }
  admitPosted(call, binding)
  return assign(call, binding)
}

/** Assigns a Pod through the older `bindings` resource, where only the body names the Pod. */
export function bindByBody(call: Call): Tree {
  const binding = postedBody(call)
  admitPosted(call, binding)
  const pods = call.server.findResource("v1", "pods")
  const name = text(metaOf(binding), "name")
  if (!pods || !name) throw badRequest("Name parameter required.")
  return assign({ ...call, resource: pods, name }, binding)
}
