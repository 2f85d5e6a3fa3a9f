// Pod Security admission: a Namespace's labels say which standard its Pods must meet.
import { isRecord, jsonEquals, valueAt } from "#core"
import { minorVersionOf } from "../../catalogue/Catalogue.ts"
import { forbidden, invalid } from "../../rest/ApiError.ts"
import type { Call } from "../../rest/Call.ts"
import { metaOf, specOf, text, type Tree } from "../../tree.ts"
import { Problems } from "../../validation/Problems.ts"
import { type Attributes, nameOf } from "../Attributes.ts"
import { labelsOf } from "../matching.ts"
import { BASELINE } from "./baseline.ts"
import { allContainersOf, podOf, type Violation } from "./Pod.ts"
import { restrictedChecks } from "./restricted.ts"

const LABEL = "pod-security.kubernetes.io"
const LEVELS = ["privileged", "baseline", "restricted"]
const VERSION = /^(latest|v1\.(0|[1-9]\d*))$/
const TEMPLATE = ["spec", "template"]
const TEMPLATES: Readonly<Record<string, ReadonlyArray<string>>> = {
  PodTemplate: ["template"],
  ReplicationController: TEMPLATE,
  "ReplicaSet.apps": TEMPLATE,
  "Deployment.apps": TEMPLATE,
  "StatefulSet.apps": TEMPLATE,
  "DaemonSet.apps": TEMPLATE,
  "Job.batch": TEMPLATE,
  "CronJob.batch": ["spec", "jobTemplate", ...TEMPLATE],
}

interface Standard {
  readonly level: string
  readonly version: string
}

const show = ({ level, version }: Standard): string => `"${level}:${version}"`

/** An invalid level means `restricted` for `enforce`, and `privileged` for `warn`. */
function standardOf(namespace: Tree, mode: "enforce" | "warn"): Standard {
  const labels = labelsOf(namespace)
  const inherits = mode === "warn" && labels[`${LABEL}/warn`] === undefined
  const inherited = inherits
    ? standardOf(namespace, "enforce")
    : { level: "privileged", version: "latest" }
  const {
    [`${LABEL}/${mode}`]: level = inherited.level,
    [`${LABEL}/${mode}-version`]: version = inherited.version,
  } = labels as Record<string, string>
  return {
    level: LEVELS.includes(level) ? level : mode === "enforce" ? "restricted" : "privileged",
    version: VERSION.test(version) ? version : "latest",
  }
}

function violationsOf(
  { server }: Call,
  { level, version }: Standard,
  holder: Tree,
): ReadonlyArray<Violation> {
  if (level === "privileged") return []
  const minor = Math.min(
    minorVersionOf(server.catalogue),
    version === "latest" ? Infinity : Number(version.slice(3)),
  )
  const checks = level === "baseline" ? Object.values(BASELINE) : restrictedChecks(minor)
  const pod = podOf(holder, minor)
  return checks.map((check) => check(pod)).filter((found) => found !== false)
}

const inDetail = (violations: ReadonlyArray<Violation>): string =>
  violations.map(([reason, detail]) => `${reason} (${detail})`).join(", ")

function labelProblems(namespace: Tree): Problems["all"] {
  const problems = new Problems()
  const labels = labelsOf(namespace)
  for (const mode of ["enforce", "audit", "warn"]) {
    const [level, version] = [`${LABEL}/${mode}`, `${LABEL}/${mode}-version`]
    if (level in labels && !LEVELS.includes(text(labels, level))) {
      problems.invalid(
        `metadata.labels[${level}]`,
        labels[level],
        `must be one of ${LEVELS.join(", ")}`,
      )
    }
    if (version in labels && !VERSION.test(text(labels, version))) {
      problems.invalid(`metadata.labels[${version}]`, labels[version], 'must be "latest" or "v1.x"')
    }
  }
  return problems.all
}

function warnOfExistingPods(call: Call, standard: Standard): void {
  const byReasons = new Map<string, Array<string>>()
  for (const pod of call.server.store.list("Pod", call.name)) {
    const reasons = violationsOf(call, standard, pod)
      .map(([reason]) => reason)
      .join(", ")
    if (!reasons) continue
    const names = byReasons.get(reasons) ?? []
    names.push(text(metaOf(pod), "name"))
    byReasons.set(reasons, names)
  }
  if (byReasons.size === 0) return
  const lines = Array.from(byReasons, ([reasons, names]) => {
    const others = names.length - 1
    return `${names.sort()[0]}${others > 0 ? ` (and ${others} other pod${others > 1 ? "s" : ""})` : ""}: ${reasons}`
  })
  const headline = `existing pods in namespace "${call.name}" violate the new PodSecurity enforce level ${show(standard)}`
  call.warnings.push(headline, ...lines.sort())
}

function checkNamespace(attributes: Attributes, namespace: Tree): void {
  const { call, old } = attributes
  const problems = labelProblems(namespace)
  if (problems.length > 0 && !(old && jsonEquals(problems, labelProblems(old)))) {
    throw invalid(call.resource, nameOf(attributes), problems)
  }
  if (!old) return
  const [now, before] = [standardOf(namespace, "enforce"), standardOf(old, "enforce")]
  const isStricter = LEVELS.indexOf(now.level) > LEVELS.indexOf(before.level)
  if (isStricter || now.version !== before.version) warnOfExistingPods(call, now)
}

const imagesOf = (pod: Tree): unknown => allContainersOf(specOf(pod)).map(({ image }) => image)

export function checkPodSecurity(attributes: Attributes): void {
  const { call, object, old } = attributes
  const { resource, subresource } = call
  if (!object) return
  if (resource.groupKind === "Namespace" && !subresource) return checkNamespace(attributes, object)
  const isPod = resource.groupKind === "Pod" && object["kind"] === "Pod"
  const path = subresource ? undefined : TEMPLATES[resource.groupKind]
  // An existing Pod is checked again only when it gets another container or image.
  const holder = isPod
    ? !(old && jsonEquals(imagesOf(object), imagesOf(old))) && object
    : path && valueAt(object, ...path)
  const namespace = isRecord(holder) && call.server.store.get("Namespace", "", call.namespace)
  if (!namespace) return
  const [enforced, advised] = [standardOf(namespace, "enforce"), standardOf(namespace, "warn")]
  const refused = isPod ? violationsOf(call, enforced, holder) : []
  if (refused.length > 0) {
    throw forbidden(
      resource,
      nameOf(attributes),
      `violates PodSecurity ${show(enforced)}: ${inDetail(refused)}`,
    )
  }
  const warned = violationsOf(call, advised, holder)
  if (warned.length > 0)
    call.warnings.push(`would violate PodSecurity ${show(advised)}: ${inDetail(warned)}`)
}
