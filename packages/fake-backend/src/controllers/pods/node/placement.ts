// Which Nodes suit a DaemonSet's Pods, and how such a Pod is tied to its Node.
import type { KubeObject } from "kubeplan"
import { arrayAt, recordAt, stringAt } from "#core"
import { selects } from "../../../server/store/selectors.ts"
import { type Fields, labelsOf, type Pod, type PodSpec, type Toleration } from "../objects.ts"

const REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
const SIGNS: Readonly<Record<string, string>> = { Gt: ">", Lt: "<" }

const termsOf = (spec: PodSpec): ReadonlyArray<unknown> =>
  arrayAt(spec, "affinity", "nodeAffinity", REQUIRED, "nodeSelectorTerms")

function matchesTerm(term: unknown, node: KubeObject): boolean {
  const [byLabel, byField] = [arrayAt(term, "matchExpressions"), arrayAt(term, "matchFields")]
  const matchExpressions = byLabel.map((expression) => {
    const operator = stringAt(expression, "operator") ?? ""
    return { ...recordAt(expression), operator: SIGNS[operator] ?? operator }
  })
  return (
    byLabel.length + byField.length > 0 &&
    selects({ matchExpressions }, labelsOf(node)) &&
    selects({ matchExpressions: byField }, { "metadata.name": node.metadata.name })
  )
}

const tolerates = ({ key, operator, value, effect }: Toleration, taint: Toleration): boolean =>
  (!effect || effect === taint.effect) &&
  (!key || key === taint.key) &&
  (operator === "Exists" || value === taint.value)

/** Whether a new Pod is wanted on the Node, and whether one that runs there may stay. */
export function suitability(
  spec: PodSpec,
  node: KubeObject,
): { wanted: boolean; tolerated: boolean } {
  const terms = termsOf(spec)
  const isSelected =
    (spec.nodeName ?? node.metadata.name) === node.metadata.name &&
    selects({ matchLabels: spec.nodeSelector }, labelsOf(node)) &&
    (terms.length === 0 || terms.some((term) => matchesTerm(term, node)))
  const effects = (arrayAt(node, "spec", "taints") as ReadonlyArray<Toleration>)
    .filter((taint) => !spec.tolerations?.some((toleration) => tolerates(toleration, taint)))
    .map(({ effect }) => effect)
  const tolerated = isSelected && !effects.includes("NoExecute")
  return { wanted: tolerated && !effects.includes("NoSchedule"), tolerated }
}

/** Adds the tolerations for node conditions that every Pod of a DaemonSet gets. */
export function daemonTolerations({ tolerations = [], hostNetwork }: PodSpec): Toleration[] {
  const of = (effect: string, names: ReadonlyArray<string>): Toleration[] =>
    names.map((name) => ({ key: `node.kubernetes.io/${name}`, operator: "Exists", effect }))
  const added = [
    ...of("NoExecute", ["not-ready", "unreachable"]),
    ...of("NoSchedule", ["disk-pressure", "memory-pressure", "pid-pressure", "unschedulable"]),
    ...of("NoSchedule", hostNetwork ? ["network-unavailable"] : []),
  ]
  const isSame = (left: Toleration, right: Toleration): boolean =>
    left.key === right.key && left.effect === right.effect && left.operator === right.operator
  return [
    ...tolerations.map((own) => added.find((one) => isSame(one, own)) ?? own),
    ...added.filter((one) => !tolerations.some((own) => isSame(one, own))),
  ]
}

/** The affinity, with a requirement for this Node in place of any other. */
export function pinnedTo(node: string, affinity: Fields): Fields {
  const matchFields = [{ key: "metadata.name", operator: "In", values: [node] }]
  const required = { [REQUIRED]: { nodeSelectorTerms: [{ matchFields }] } }
  return { ...affinity, nodeAffinity: { ...recordAt(affinity, "nodeAffinity"), ...required } }
}

/** The Node that a Pod is on, or is pinned to. */
export function nodeOf({ spec }: Pod): string | undefined {
  const pin = termsOf(spec)
    .flatMap((term) => arrayAt(term, "matchFields"))
    .find((field) => stringAt(field, "operator") === "In")
  return spec.nodeName ?? (arrayAt(pin, "values")[0] as string | undefined)
}
