import { InvalidPlan } from "../errors/engine.ts"
import { isRecord } from "../object/json.ts"
import type { KindRef, ObjectRef } from "../object/ref.ts"

/** Something that is read during a pass. The functions of `Value` make one. */
export interface Value<A> {
  readonly _tag: "Value"
  /** It is never set. It only tells the compiler what the value holds. */
  readonly _type?: () => A
}

/** A part of a live object. */
export interface FromNode {
  readonly op: "from"
  readonly ref: ObjectRef
  readonly select: (live: unknown) => unknown
  /** The reason for waiting while `select` gives nothing. By default it names the missing field. */
  readonly missing?: string | undefined
  /** The engine reads it, as for `restartOn`, so the reading task may also apply the object. */
  readonly isInternal?: boolean
}

interface ServedNode {
  readonly op: "served"
  readonly kind: KindRef
}

export interface ResultNode {
  readonly op: "result"
  /** It is compared by identity with the task's own, since two tasks may have the same name. */
  readonly resultKey: object
  readonly name: string
}

/** What has to be asked of the cluster or the record. */
export type Source = FromNode | ServedNode | ResultNode

export type ValueNode =
  | Source
  | { readonly op: "map"; readonly of: ValueNode; readonly map: (value: unknown) => unknown }
  | {
      readonly op: "all"
      readonly parts: ReadonlyArray<ValueNode>
      readonly combine: (values: ReadonlyArray<unknown>) => unknown
    }
  | { readonly op: "invalid"; readonly problem: string }

export const isValue = (value: unknown): value is Value<unknown> =>
  isRecord(value) && value["_tag"] === "Value"

/** Without this, a template or `JSON.stringify` would put "[object Object]" or our nodes into a manifest. */
function refuseText(): never {
  const message =
    "a Value was used as text, but is not known until the plan runs; build the text inside Value.map"
  throw new InvalidPlan({ message })
}

export const valueOf = <A>(node: ValueNode): Value<A> => {
  const value = {
    _tag: "Value",
    ...node,
    toJSON: refuseText,
    [Symbol.toPrimitive]: refuseText,
  } as const
  return value
}

export const nodeOf = (value: Value<unknown>): ValueNode => value as Value<unknown> & ValueNode

const partsOf = (node: ValueNode): ReadonlyArray<ValueNode> =>
  node.op === "map" ? [node.of] : node.op === "all" ? node.parts : []

/** Each node once, after all that it is made of. Values may share parts, and nest to any depth. */
function nodesIn(roots: ReadonlyArray<ValueNode>): ReadonlyArray<ValueNode> {
  const ordered = new Set<ValueNode>()
  const stack = roots.toReversed()
  for (let node = stack.at(-1); node; node = stack.at(-1)) {
    const unseen = partsOf(node).filter((part) => !ordered.has(part))
    for (const part of unseen.toReversed()) stack.push(part)
    if (unseen.length > 0) continue
    ordered.add(node)
    stack.pop()
  }
  return [...ordered]
}

const isSource = (node: ValueNode): node is Source =>
  node.op === "from" || node.op === "served" || node.op === "result"

export const isInternal = (source: Source): boolean => source.op === "from" && !!source.isInternal

export const sourcesIn = (roots: ReadonlyArray<ValueNode>): ReadonlyArray<Source> =>
  nodesIn(roots).filter(isSource)

export const valuesProblem = (roots: ReadonlyArray<ValueNode>): string | undefined =>
  nodesIn(roots).find((node) => node.op === "invalid")?.problem

/** Works a value out from its sources. It throws what a `map` function throws. */
export function compute(root: ValueNode, read: (source: Source) => unknown): unknown {
  const results = new Map<ValueNode, unknown>()
  for (const node of nodesIn([root])) {
    if (isSource(node)) results.set(node, read(node))
    else if (node.op === "map") results.set(node, node.map(results.get(node.of)))
    else if (node.op === "all")
      results.set(node, node.combine(node.parts.map((part) => results.get(part))))
  }
  return results.get(root)
}
