import * as Effect from "effect/Effect"
import type { KubeObject } from "kubeplan"
import { ManifestError, readManifests } from "kubeplan/manifests"
import { describeRef, refOf } from "#core"
import { attempt } from "../attempt.ts"
import type { Session } from "../Session.ts"

/** Reads the `-f` paths, and lets the session's errors name the file and line of an object. */
export const readInput = Effect.fnUntraced(function* (
  session: Session,
): Effect.fn.Return<ReadonlyArray<KubeObject>, unknown> {
  const { filename: paths = [], recursive, "allow-empty": allowEmpty } = session.flags
  const { objects, sourceOf } = yield* attempt(() => readManifests(paths, { recursive }))
  session.sourceOf = sourceOf
  if (objects.length > 0 || allowEmpty) return objects
  const remedy = session.command === "delete" ? "" : "; if that is meant, pass --allow-empty"
  const onlyFiles = paths.every((path) => /^-$|\.(?:ya?ml|json)$/.test(path))
  const searched = recursive || onlyFiles ? "" : " (folders inside a folder are read only with -R)"
  return yield* new ManifestError({
    file: paths.map((path) => (path === "-" ? "<stdin>" : path)).join(", "),
    detail: `the input holds no objects${searched}${remedy}`,
  })
})

/** Refuses an object written both with the default namespace and with none. */
export function refuseTwins(
  { sourceOf }: Session,
  objects: ReadonlyArray<KubeObject>,
  defaultNamespace: string,
): Effect.Effect<void, ManifestError> {
  for (const object of objects) {
    if (object.metadata.namespace !== defaultNamespace) continue
    const ref = refOf(object)
    const [source, twin] = [sourceOf(ref), sourceOf({ ...ref, namespace: undefined })]
    if (source === undefined || twin === undefined) continue
    const detail = `${describeRef(ref)} is written twice, with no namespace at ${twin.file}:${twin.line}`
    return Effect.fail(new ManifestError({ ...source, detail }))
  }
  return Effect.void
}
