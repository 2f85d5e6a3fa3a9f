import * as Effect from "effect/Effect"
import type { KubeObject } from "kubeplan"
import { ManifestError, readManifests } from "kubeplan/manifests"
import { describeRef, policyProblem, refOf } from "#core"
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

/** The engine would refuse these objects too, but could not say where they are written. */
export function checkInput(
  { sourceOf }: Session,
  objects: ReadonlyArray<KubeObject>,
  defaultNamespace: string,
): Effect.Effect<void, ManifestError> {
  for (const object of objects) {
    const ref = refOf(object)
    const twin = ref.namespace === defaultNamespace && sourceOf({ ...ref, namespace: undefined })
    const problem = twin
      ? `it is written twice, with no namespace at ${twin.file}:${twin.line}`
      : policyProblem(object, undefined)
    const source = problem && sourceOf(ref)
    if (!source) continue
    return Effect.fail(new ManifestError({ ...source, detail: `${describeRef(ref)}: ${problem}` }))
  }
  return Effect.void
}
