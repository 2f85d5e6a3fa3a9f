import { cloneJson, jsonEquals } from "#core"
import { keepsMetadata } from "../kinds/common.ts"
import { qualityOfService } from "../kinds/pod/resources.ts"
import type { KindRules, Resource } from "../rest/Call.ts"
import { child, items, metaOf, put, specOf, text, type Tree } from "../tree.ts"
import type { Problems } from "../validation/Problems.ts"

const CONTAINER_LISTS = ["containers", "initContainers"]
const RESIZABLE = ["cpu", "memory"]
const FIXED_METADATA = ["labels", "annotations", "finalizers", "ownerReferences"]

const isStatic = (pod: Tree): boolean =>
  "kubernetes.io/config.mirror" in child(metaOf(pod), "annotations")

/**
 * Derives the rules of a Pod's subresource. `take` copies the fields that may change into the old
 * spec, and `check` validates that change.
 */
function podRulesWith(
  rules: KindRules,
  take: (spec: Tree, wanted: Tree) => void,
  check: (problems: Problems, pod: Tree, old: Tree) => void,
): KindRules {
  return {
    ...rules,
    prepare(pod, old = pod) {
      const spec = cloneJson(specOf(old))
      take(spec, specOf(pod))
      pod["spec"] = spec
      keepsMetadata(...FIXED_METADATA, "deletionTimestamp")(pod, old)
    },
    validate(problems, pod, old = pod, call) {
      // The Pod is passed as its own old version, so that the usual limits on what an update may
      // change do not apply.
      rules.validate?.(problems, pod, pod, call)
      check(problems, pod, old)
    },
  }
}

function checkEphemeralContainers(problems: Problems, pod: Tree, old: Tree): void {
  if (isStatic(old))
    return problems.forbidden("[]", "static pods do not support ephemeral containers")
  const wanted = items(specOf(pod), "ephemeralContainers")
  for (const container of items(specOf(old), "ephemeralContainers")) {
    const next = wanted.find(({ name }) => name === container["name"])
    if (jsonEquals(next, container)) continue
    problems.forbidden(
      "spec.ephemeralContainers",
      `existing ephemeral containers "${text(container, "name")}" may not be ${next ? "changed" : "removed"}`,
    )
  }
}

export const ephemeralContainersRules = ({ rules }: Resource): KindRules =>
  podRulesWith(
    rules,
    (spec, wanted) => put(spec, "ephemeralContainers", wanted["ephemeralContainers"]),
    checkEphemeralContainers,
  )

function takeResources(spec: Tree, wanted: Tree): void {
  for (const list of CONTAINER_LISTS) {
    const [containers, given] = [items(spec, list), items(wanted, list)]
    // If the number of containers differs, the new list is kept so that validation refuses it.
    if (containers.length !== given.length) put(spec, list, wanted[list])
    else {
      containers.forEach((container, index) => {
        for (const key of ["name", "resources", "resizePolicy"]) {
          put(container, key, given[index]?.[key])
        }
      })
    }
  }
}

function checkResources(problems: Problems, path: string, resources: Tree, old: Tree): void {
  const others = (amounts: Tree): unknown =>
    Object.fromEntries(Object.entries(amounts).filter(([name]) => !RESIZABLE.includes(name)))
  let changesOthers = !jsonEquals(resources["claims"], old["claims"])
  for (const list of ["requests", "limits"]) {
    const [amounts, before] = [child(resources, list), child(old, list)]
    if (Object.keys(before).some((name) => !(name in amounts))) {
      problems.forbidden(`${path}.${list}`, `resource ${list} cannot be removed`)
    }
    changesOthers ||= !jsonEquals(others(amounts), others(before))
  }
  if (changesOthers) problems.forbidden("spec", "only cpu and memory resources are mutable")
}

function checkContainers(problems: Problems, list: string, spec: Tree, old: Tree): void {
  const [containers, before] = [items(spec, list), items(old, list)]
  if (containers.length !== before.length) {
    return problems.forbidden(`spec.${list}`, `${list} may not be added or removed on resize`)
  }
  containers.forEach((container, index) => {
    const path = `spec.${list}[${index}]`
    const [resources, was] = [child(container, "resources"), child(before[index], "resources")]
    if (container["name"] !== before[index]?.["name"]) {
      problems.forbidden(`${path}.name`, `${list} may not be renamed or reordered on resize`)
    } else if (list === "containers" || container["restartPolicy"] === "Always") {
      checkResources(problems, `${path}.resources`, resources, was)
    } else if (!jsonEquals(resources, was)) {
      problems.forbidden("spec", "resources for non-sidecar init containers are immutable")
    }
  })
}

function checkResize(problems: Problems, pod: Tree, old: Tree): void {
  const spec = specOf(pod)
  if (isStatic(old)) return problems.forbidden("[]", "static pods cannot be resized")
  if (child(spec, "os")["name"] === "windows") {
    return problems.forbidden("[]", "windows pods cannot be resized")
  }
  if (spec["resources"]) {
    return problems.forbidden("spec", "pods with pod-level resources cannot be resized")
  }
  const qosClass = qualityOfService(specOf(old))
  if (qualityOfService(spec) !== qosClass) {
    problems.invalid("spec", qosClass, "Pod QOS Class may not change as a result of resizing")
  }
  for (const list of CONTAINER_LISTS) checkContainers(problems, list, spec, specOf(old))
}

export const resizeRules = ({ rules }: Resource): KindRules =>
  podRulesWith(rules, takeResources, checkResize)
