import * as Effect from "effect/Effect"
import type { KubeplanError } from "../../model/errors/classify.ts"
import { OwnedByOther } from "../../model/errors/engine.ts"
import { SET_ID } from "../../model/object/marks.ts"
import { describeSet } from "../../model/set/identity.ts"
import type { TaskScope } from "../TaskKind.ts"

/** Gives `OwnedByOther` the name of the other set, where the run may list that set's record. */
export const namingOwners = <A>(
  effect: Effect.Effect<A, KubeplanError>,
  { reader, settings }: Pick<TaskScope, "reader" | "settings">,
): Effect.Effect<A, KubeplanError> =>
  Effect.catchTag(
    effect,
    "OwnedByOther",
    Effect.fnUntraced(function* (error) {
      const { subject, setId } = error
      if (error.owner !== undefined || setId === "") return yield* error
      const query = {
        apiVersion: "v1",
        kind: "Secret",
        labelSelector: `${SET_ID}=${setId}`,
        metadataOnly: true,
      }
      for (const namespace of new Set([subject.namespace, settings.namespace, undefined])) {
        const list = yield* Effect.orElseSucceed(
          reader.list({ ...query, namespace }),
          () => undefined,
        )
        const record = list?.items[0]
        if (record) return yield* new OwnedByOther({ subject, setId, owner: describeSet(record) })
      }
      return yield* error
    }),
  )
