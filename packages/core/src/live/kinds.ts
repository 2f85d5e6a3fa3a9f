import * as Effect from "effect/Effect"
import type { ClusterService, Resolution, ServedKind } from "../cluster/Cluster.ts"
import { type DiscoveryUnavailable, UnknownKind } from "../model/errors/cluster.ts"
import {
  kindKey,
  type KindRef,
  type ObjectRef,
  type Target,
  targetOf,
} from "../model/object/ref.ts"
import { FAN_OUT } from "./read.ts"

/** Asks once for each kind among `refs`, and returns a look-up of the answers. */
export const resolveKinds = Effect.fnUntraced(function* (
  cluster: Pick<ClusterService, "resolve">,
  refs: ReadonlyArray<KindRef>,
  options: { readonly fresh: (kind: KindRef) => boolean } = { fresh: () => false },
): Effect.fn.Return<(kind: KindRef) => Resolution, DiscoveryUnavailable> {
  const kinds = new Map(refs.map((ref) => [kindKey(ref), ref]))
  const answers = new Map<string, Resolution>()
  yield* Effect.forEach(
    kinds,
    ([key, { apiVersion, kind }]) =>
      Effect.map(
        cluster.resolve({ apiVersion, kind }, { fresh: options.fresh({ apiVersion, kind }) }),
        (answer) => answers.set(key, answer),
      ),
    { concurrency: kinds.size > 1 ? FAN_OUT : 1, discard: true },
  )
  return (kind) => {
    const answer = answers.get(kindKey(kind))
    // Falling back to "not installed" here would turn a slip into a skipped delete.
    if (!answer) throw new Error(`${kindKey(kind)} was not among the kinds resolved`)
    return answer
  }
})

/** Where the server has the object: with the default namespace, or with none. */
export function locate(
  { kind, name, namespace }: ObjectRef,
  served: Pick<ServedKind, "apiVersion" | "namespaced">,
  defaultNamespace: string,
): Target {
  const { apiVersion } = served
  return targetOf(
    served.namespaced
      ? { apiVersion, kind, namespace: namespace || defaultNamespace, name }
      : { apiVersion, kind, name },
  )
}

/** The version to reach existing objects through; `undefined` if the kind is not installed. */
export const anyServed = (resolution: Resolution): ServedKind | undefined =>
  resolution._tag === "Served"
    ? resolution.served
    : resolution._tag === "OtherVersions"
      ? resolution.served[0]
      : undefined

export const unknownKind = (subject: ObjectRef, resolution: Resolution): UnknownKind =>
  new UnknownKind({
    subject,
    servedVersions:
      resolution._tag === "OtherVersions" ? resolution.served.map((it) => it.apiVersion) : [],
  })
