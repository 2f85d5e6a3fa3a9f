import { notModelled } from "../rest/ApiError.ts"
import type { Resource } from "../rest/Call.ts"
import { child, items, specOf, text, type Tree } from "../tree.ts"

const cpuMetric = (part: string, averageUtilization: unknown, more: Tree): unknown =>
  averageUtilization === undefined
    ? undefined
    : [{ type: "Resource", resource: { name: "cpu", [part]: { ...more, averageUtilization } } }]

function autoscalerFromV1(object: Tree): Tree {
  const { targetCPUUtilizationPercentage: target = 80, ...spec } = specOf(object)
  const { currentCPUUtilizationPercentage: current, ...status } = child(object, "status")
  return {
    ...object,
    spec: { ...spec, metrics: cpuMetric("target", target, { type: "Utilization" }) },
    status: { ...status, currentMetrics: cpuMetric("current", current, {}) },
  }
}

/** Version 1 has a field for one metric only. Whatever else there is stays, and is refused. */
function autoscalerToV1(object: Tree): Tree {
  const { metrics: _metrics, ...spec } = specOf(object)
  const [first, second] = items(specOf(object), "metrics").map((one) => child(one, "resource"))
  const target = child(first, "target")["averageUtilization"]
  if (second || first?.["name"] !== "cpu" || target === undefined) return object
  const { currentMetrics, ...status } = child(object, "status")
  return {
    ...object,
    spec: { ...spec, targetCPUUtilizationPercentage: target },
    status: currentMetrics ? object["status"] : status,
  }
}

function reshape(stored: Tree, to: Resource): Tree {
  if (to.kind !== "HorizontalPodAutoscaler") return stored
  if (to.version === "v1") return autoscalerToV1(stored)
  return stored["apiVersion"] === "autoscaling/v1" ? autoscalerFromV1(stored) : stored
}

/** A built-in object under another version, unless a field would be lost. */
export function convertBuiltIn(stored: Tree, to: Resource): Tree {
  const lost: Array<string> = []
  const converted = to.decode({ ...reshape(stored, to), apiVersion: to.apiVersion }, lost)
  if (lost.length === 0) return converted
  const from = text(stored, "apiVersion")
  throw notModelled(`the conversion of ${lost.join(", ")} from ${from} to ${to.apiVersion}`)
}
