// LimitRanges give containers their default resources, and bound those of Pods and claims.
import { formatQuantity, ONE, type Quantity } from "../shape/quantity.ts"
import { child, ensure, items, metaOf, specOf, text, type Tree } from "../tree.ts"
import { type Amounts, amountsOf, podTotal, resourcesOf } from "./amounts.ts"
import { type Attributes, denial, joinErrors } from "./Attributes.ts"
import { sortedByName } from "./matching.ts"

const CONTAINERS = [
  ["containers", "container"],
  ["initContainers", "init container"],
] as const

function rangesFor({ call, old }: Attributes): ReadonlyArray<Tree> {
  const { server, resource, subresource, namespace } = call
  const applies =
    resource.groupKind === "Pod"
      ? subresource === "resize" || (!subresource && !old)
      : resource.groupKind === "PersistentVolumeClaim" && !subresource
  if (!applies || (old && metaOf(old)["deletionTimestamp"])) return []
  return sortedByName(server.store.list("LimitRange", namespace))
}

function fillIn(pod: Tree, limits: ReadonlyArray<Tree>): void {
  const merged = (key: string): Tree =>
    Object.assign({}, ...limits.map((limit) => child(limit, key))) as Tree
  const defaults = [
    ["request", merged("defaultRequest")],
    ["limit", merged("default")],
  ] as const
  const notes = CONTAINERS.flatMap(([key, noun]) =>
    items(specOf(pod), key).flatMap((container) =>
      defaults.flatMap(([list, amounts]) => {
        const resources = ensure(container, "resources")
        const given = child(resources, `${list}s`)
        const added = Object.keys(amounts).filter((name) => given[name] === undefined)
        if (added.length === 0) return []
        resources[`${list}s`] = { ...amounts, ...given }
        return `${added.sort().join(", ")} ${list} for ${noun} ${text(container, "name")}`
      }),
    ),
  )
  if (notes.length === 0) return
  const annotations = ensure(ensure(pod, "metadata"), "annotations")
  annotations["kubernetes.io/limit-ranger"] = `LimitRanger plugin set: ${notes.join("; ")}`
}

export function applyLimitDefaults(attributes: Attributes): void {
  const { call, object } = attributes
  if (!object || call.resource.groupKind !== "Pod") return
  for (const range of rangesFor(attributes)) {
    fillIn(
      object,
      items(specOf(range), "limits").filter(({ type }) => type === "Container"),
    )
  }
}

interface Asked {
  readonly request: Amounts
  readonly limit: Amounts
}

/**
 * Reports the amounts that break a `min` or `max`. The amount in the first of `lists` is required.
 */
function beyond(
  item: Tree,
  key: "min" | "max",
  asked: Asked,
  lists: ReadonlyArray<keyof Asked>,
): Array<string> {
  return [...amountsOf(child(item, key))].flatMap(([name, bound]) => {
    const rule = `${key}imum ${name} usage per ${text(item, "type")} is ${formatQuantity(bound)}`
    for (const list of lists) {
      const amount = asked[list].get(name)
      if (!amount && list === lists[0]) return `${rule}.  No ${list} is specified`
      if (amount && (key === "min" ? amount.nanos < bound.nanos : amount.nanos > bound.nanos)) {
        return `${rule}, but ${list} is ${formatQuantity(amount)}`
      }
    }
    return []
  })
}

function ratioFault({ request, limit }: Asked, name: string, most: Quantity): string | undefined {
  const [low, high] = [request.get(name)?.nanos, limit.get(name)?.nanos]
  if (!low) return "no request is specified or request is 0"
  if (!high) return "no limit is specified or limit is 0"
  if (high * ONE <= most.nanos * low) return undefined
  return `provided ratio is ${(Number(high) / Number(low)).toFixed(6)}`
}

const faultsOf = (item: Tree, asked: Asked): ReadonlyArray<string> => [
  ...beyond(item, "min", asked, ["request", "limit"]),
  ...beyond(item, "max", asked, ["limit", "request"]),
  ...[...amountsOf(child(item, "maxLimitRequestRatio"))].flatMap(([name, most]) => {
    const fault = ratioFault(asked, name, most)
    const rule = `${name} max limit to request ratio per ${text(item, "type")} is ${formatQuantity(most)}`
    return fault ? `${rule}, but ${fault}` : []
  }),
]

const askedBy = (holder: Tree, read = resourcesOf): Asked => ({
  request: read(holder, "requests"),
  limit: read(holder, "limits"),
})

function check(item: Tree, kind: string, spec: Tree): ReadonlyArray<string> {
  if (item["type"] === "Container" && kind === "Pod") {
    return CONTAINERS.flatMap(([key]) => items<Tree>(spec, key)).flatMap((one) =>
      faultsOf(item, askedBy(one)),
    )
  }
  if (item["type"] !== kind) return []
  if (kind === "Pod") return faultsOf(item, askedBy(spec, podTotal))
  return (["min", "max"] as const).flatMap((key) => beyond(item, key, askedBy(spec), ["request"]))
}

export function checkLimitRanges(attributes: Attributes): void {
  const { call, object } = attributes
  if (!object) return
  for (const range of rangesFor(attributes)) {
    const faults = items(specOf(range), "limits").flatMap((item) =>
      check(item, call.resource.kind, specOf(object)),
    )
    if (faults.length > 0) throw denial(attributes, joinErrors(faults))
  }
}
