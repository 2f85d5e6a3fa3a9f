import type { KubeObject } from "kubeplan"
import { stringAt } from "#core"

type Test = (object: KubeObject) => boolean

const KEY = String.raw`([A-Za-z0-9][\w./-]*)`
const PRESENCE = new RegExp(String.raw`^(!?)\s*${KEY}$`)
const EQUALITY = new RegExp(String.raw`^${KEY}\s*(!=|==?)\s*([\w.-]*)$`)
const MEMBERSHIP = new RegExp(String.raw`^${KEY}\s+(notin|in)\s*\(([\w.,\s-]*)\)$`)
const ORDER = new RegExp(String.raw`^${KEY}\s*([<>])\s*(\d+)$`)

const labelOf = (object: KubeObject, key: string): string | undefined =>
  stringAt(object.metadata.labels, key)

function requirement(text: string): Test | undefined {
  const [, negation, present] = PRESENCE.exec(text) ?? []
  if (present) return (object) => (labelOf(object, present) === undefined) === (negation === "!")
  const [, key, operator, listed = ""] = EQUALITY.exec(text) ?? MEMBERSHIP.exec(text) ?? []
  if (key) {
    const values = new Set<string | undefined>(listed.split(",").map((value) => value.trim()))
    const isWanted = operator !== "!=" && operator !== "notin"
    return (object) => values.has(labelOf(object, key)) === isWanted
  }
  const [, ordered, sign, bound] = ORDER.exec(text) ?? []
  if (!ordered) return undefined
  return (object) => {
    const value = labelOf(object, ordered) ?? ""
    return /^\d+$/.test(value) && (Number(value) - Number(bound)) * (sign === "<" ? -1 : 1) > 0
  }
}

/** The test that a selector in kubectl's syntax stands for; `undefined` if it is malformed. */
export function parseLabelSelector(selector = ""): Test | undefined {
  const parts = selector.trim() === "" ? [] : selector.split(/,(?![^(]*\))/)
  const tests = parts.flatMap((part) => requirement(part.trim()) ?? [])
  return tests.length === parts.length ? (object) => tests.every((test) => test(object)) : undefined
}
