import * as Effect from "effect/Effect"
import type { ClusterService } from "../cluster/Cluster.ts"
import type { ClusterError, InvalidObject } from "../errors/cluster.ts"
import { without } from "../object/edit.ts"
import { recordAt, stringAt } from "../object/json.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { groupOf } from "../object/ref.ts"
import { withoutRefusedNulls } from "./nulls.ts"

type ApplyOptions = NonNullable<Parameters<ClusterService["apply"]>[1]>
type Applied = Effect.Success<ReturnType<ClusterService["apply"]>>

/** Applies an object, and again without the nulls that its schema turns out not to allow. */
export function send(
  cluster: ClusterService,
  body: KubeObject,
  options: ApplyOptions,
): Effect.Effect<Applied, ClusterError> {
  return Effect.catchTag(cluster.apply(body, options), "InvalidObject", (error) => {
    const mended = withoutRefusedNulls(body, error.causes)
    return mended === body ? Effect.fail(error) : send(cluster, mended, options)
  })
}

/**
 * The merge patch that a switch away from rolling updates needs. The server defaulted
 * `rollingUpdate`, so nobody owns it, no apply can remove it, and with it the new type is invalid.
 */
export function strategyPatch(body: KubeObject, error: InvalidObject): object | undefined {
  if (groupOf(body.apiVersion) !== "apps" || error.causes.length !== 1) return undefined
  const field = /^spec\.(strategy|updateStrategy)\.rollingUpdate$/.exec(
    error.causes[0]?.field ?? "",
  )?.[1]
  if (field === undefined || recordAt(body, "spec", field)["rollingUpdate"]) return undefined
  const type = stringAt(body, "spec", field, "type")
  return type === undefined ? undefined : { spec: { [field]: { type, rollingUpdate: null } } }
}

/** Fails unless the server would accept the object as a new one. It validates before it finds the name taken. */
export const checkCreatable = (
  cluster: ClusterService,
  body: KubeObject,
  fieldManager: string,
): Effect.Effect<unknown, ClusterError> =>
  cluster
    .create(without(body, ["metadata", "resourceVersion"]), { fieldManager, dryRun: true })
    .pipe(Effect.catchTag("AlreadyExists", () => Effect.void))
