import type { KubeObject } from "../object/KubeObject.ts"
import { READY_WHEN } from "../object/marks.ts"
import { conditionRule, fieldRule } from "./oneLine.ts"
import type { Readiness, ReadinessRule } from "./Readiness.ts"
import { failed, ready } from "./verdicts.ts"

const FORMS = "write condition=Synced, condition=Degraded=False, /status/phase=Running or exists"

function parse(text: unknown): ReadinessRule | string {
  if (typeof text !== "string") return FORMS
  const [head = "", ...rest] = text.split("=").map((part) => part.trim())
  if (head === "exists" && rest.length === 0) return () => ready
  if (head === "condition" && rest.length <= 2) return conditionRule(rest[0], rest[1] ?? "True")
  if (!head.startsWith("/")) return FORMS
  const values =
    rest.length === 0
      ? []
      : rest
          .join("=")
          .split("|")
          .map((value) => value.trim())
  // A doubled `=` or a stray `|` would otherwise be awaited until the timeout.
  if (values.some((value) => value === "" || value.startsWith("=")) || head.endsWith("!"))
    return FORMS
  return fieldRule(head, values)
}

function ruleOf(object: KubeObject): ReadinessRule | string | undefined {
  if (!hasReadyAnnotation(object)) return undefined
  const rule = parse(object.metadata.annotations?.[READY_WHEN])
  return typeof rule === "string" ? `the annotation ${READY_WHEN} is malformed: ${rule}` : rule
}

export const hasReadyAnnotation = (object: KubeObject): boolean =>
  object.metadata.annotations?.[READY_WHEN] !== undefined

export function readyAnnotationProblem(object: KubeObject): string | undefined {
  const rule = ruleOf(object)
  return typeof rule === "string" ? rule : undefined
}

/** The verdict of the object's own annotation, if it has one. */
export function annotatedReadiness(object: KubeObject): Readiness | undefined {
  const rule = ruleOf(object)
  return typeof rule === "string" ? failed(rule) : rule?.(object, [])
}
