import * as Result from "effect/Result"
import { fromBase64, utf8Text } from "../object/encoding.ts"
import { isRecord, stringAt } from "../object/json.ts"
import type { Manifest } from "../object/KubeObject.ts"
import {
  asManifest,
  describeRef,
  isSecret,
  type KindRef,
  type ObjectRef,
  refOf,
} from "../object/ref.ts"
import { unaddressable } from "../object/segments.ts"
import { snapshot } from "../object/snapshot.ts"
import type { Live, Selected } from "./Live.ts"
import { isValue, nodeOf, type Value as ValueOf, valueOf } from "./nodes.ts"

/** Something that is read during a pass, such as a field of a live object. */
export type Value<A> = ValueOf<A>

/** A task that has a result. */
export interface HasResult<A> {
  readonly name: string
  readonly resultKey: { readonly _type?: () => A }
}

const invalid = <A>(problem: string): Value<A> => valueOf({ op: "invalid", problem })

/** The reference in an object or a reference. The failure says what is wrong with it. */
export function sourceRef(source: ObjectRef | Manifest): Result.Result<ObjectRef, string> {
  if (isValue(source))
    return Result.fail(
      "the object is a Value, but the name of what is read must be known when the plan is made; give a reference, or read it in a Task.compute",
    )
  return Result.flatMap(snapshot(asManifest(source)), (object) => {
    const problem = unaddressable([object])
    return problem ? Result.fail(problem) : Result.succeed(refOf(object))
  })
}

function fromObject<A>(
  builder: string,
  source: ObjectRef | Manifest,
  select: (live: never) => unknown,
  missing?: string,
): Value<A> {
  const ref = sourceRef(source)
  if (Result.isFailure(ref)) return invalid(`${builder}: ${ref.failure}`)
  if (typeof select !== "function")
    return invalid(`${builder}: ${describeRef(ref.success)} needs a function that selects from it`)
  return valueOf({ op: "from", ref: ref.success, select: select as () => unknown, missing })
}

/** Part of a live object, ours or not. The task waits while the object is missing or `select` gives `undefined`. */
function from<const Source extends ObjectRef | Manifest, A>(
  source: Source,
  select: (live: Live<Source>) => A,
): Value<Selected<A>>
/** The same, with the object's type written on the parameter of `select`. */
function from<Stored extends object, A>(
  source: ObjectRef | Manifest,
  select: (live: Stored) => A,
): Value<Selected<A>>
function from(source: ObjectRef | Manifest, select: (live: never) => unknown): Value<unknown> {
  return fromObject("Value.from", source, select)
}

/** One key of a Secret, as text. A plain name means a Secret in the run's namespace. */
function secret(source: string | ObjectRef | Manifest, key: string): Value<string> {
  if (typeof key !== "string" || key === "") return invalid("Value.secret needs the name of a key")
  const select = (live: unknown): string | undefined => {
    const encoded = stringAt(live, "data", key)
    const bytes = encoded === undefined ? undefined : fromBase64(encoded)
    return bytes && utf8Text(bytes)
  }
  const object =
    typeof source === "string" ? { apiVersion: "v1", kind: "Secret", name: source } : source
  const value = fromObject<string>("Value.secret", object, select, `has no key "${key}" yet`)
  const node = nodeOf(value)
  return node.op === "from" && !isSecret(node.ref)
    ? invalid(`Value.secret: ${describeRef(node.ref)} is not a Secret`)
    : value
}

/** Whether the kind is served now, at this version. "Could not find out" is retried, and is never `false`. */
function served(kindOrObject: KindRef | Manifest): Value<boolean> {
  const object = Result.getOrElse(snapshot(kindOrObject, { nameless: true }), () => undefined)
  return object
    ? valueOf({ op: "served", kind: { apiVersion: object.apiVersion, kind: object.kind } })
    : invalid("Value.served needs an object, or { apiVersion, kind }")
}

/** What a task made by `Task.compute` has returned. */
function resultOf<A>(task: HasResult<A>): Value<A> {
  return isRecord(task) && isRecord(task.resultKey)
    ? valueOf({ op: "result", resultKey: task.resultKey, name: task.name })
    : invalid("Value.resultOf needs a task made by Task.compute")
}

/** `transform` may run many times, so it must have no side effects. */
function map<A, B>(value: Value<A>, transform: (value: A) => B): Value<B> {
  return isValue(value) && typeof transform === "function"
    ? valueOf({ op: "map", of: nodeOf(value), map: transform as (value: unknown) => B })
    : invalid("Value.map needs a value and a function")
}

/** Several values as one, in an object or a list of the same shape. */
function all<
  const Parts extends Readonly<Record<string, Value<unknown>>> | ReadonlyArray<Value<unknown>>,
>(
  parts: Parts,
): Value<{ -readonly [Key in keyof Parts]: Parts[Key] extends Value<infer A> ? A : never }> {
  if (typeof parts !== "object" || parts === null || isValue(parts))
    return invalid("Value.all needs an object or a list of values")
  const entries: ReadonlyArray<[string, Value<unknown>]> = Object.entries(parts)
  const other = entries.find(([, part]) => !isValue(part))
  if (other) return invalid(`Value.all: "${other[0]}" is not a value`)
  const isList = Array.isArray(parts)
  return valueOf({
    op: "all",
    parts: entries.map(([, part]) => nodeOf(part)),
    combine: (values) =>
      isList ? values : Object.fromEntries(entries.map(([key], index) => [key, values[index]])),
  })
}

/** Describes what tasks read during a pass. */
export const Value = { from, secret, served, resultOf, map, all } as const
