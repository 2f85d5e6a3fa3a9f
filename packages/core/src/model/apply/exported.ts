import { Conflict, InvalidObject } from "../errors/cluster.ts"
import { recordAt } from "../object/json.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import type { Desired } from "./Desired.ts"

/** With its old owners, the new object would be collected at once. A Job's selector has its old UID. */
function remedyFor(written: KubeObject): string {
  const { uid, ownerReferences } = written.metadata
  const selected = Object.values(recordAt(written, "spec", "selector", "matchLabels"))
  return [
    "if the manifest is an export, remove metadata.uid and metadata.resourceVersion",
    ...(ownerReferences?.length
      ? ["metadata.ownerReferences unless those very owners still exist"]
      : []),
    ...(uid && selected.includes(uid)
      ? ["spec.selector and the labels that hold the old UID"]
      : []),
  ].join(", and ")
}

/**
 * A `uid` or `resourceVersion` that the user wrote is a precondition. This is the error when `live`
 * does not meet it. Only a task that builds its objects in each pass can come back with a newer version.
 */
export function unmetPrecondition(
  { ref, written }: Pick<Desired, "ref" | "written">,
  live: KubeObject | undefined,
  { isDynamic }: { readonly isDynamic: boolean },
): InvalidObject | Conflict | undefined {
  const { uid, resourceVersion } = written.metadata
  const refusal = (field: string, message: string): InvalidObject =>
    new InvalidObject({
      subject: ref,
      detail: `${field} ${message}; ${remedyFor(written)}`,
      causes: [{ reason: "FieldValueInvalid", field, message }],
    })
  if (uid && uid !== live?.metadata.uid) {
    const message = live ? "is that of another object" : "cannot be given to a new object"
    return refusal("metadata.uid", message)
  }
  if (!live || !resourceVersion || resourceVersion === live.metadata.resourceVersion)
    return undefined
  const stale = refusal("metadata.resourceVersion", "is not the object's current one")
  return isDynamic ? new Conflict({ subject: ref, detail: stale.detail }) : stale
}
