import type { KubeObject, ObjectRef } from "kubeplan"
import { describeRef, identityOf, refOf } from "#core"
import { ManifestError, type Source } from "../ManifestError.ts"
import { parseDocuments, UNNAMED_INPUT } from "../syntax/documents.ts"
import { extractObjects, type SourcedObject } from "./extract.ts"

export interface Manifests {
  /** In the order written, with lists flattened. */
  readonly objects: ReadonlyArray<KubeObject>
  /** Where an object is written. It is also found under a namespace that it was given later. */
  readonly sourceOf: (ref: ObjectRef) => Source | undefined
}

export const sourcedObjects = (input: string | Uint8Array, file: string): Array<SourcedObject> =>
  parseDocuments(input, file).flatMap((document) => extractObjects(document, file))

/** Refuses an object that is written twice. */
export function collect(entries: ReadonlyArray<SourcedObject>): Manifests {
  const sources = new Map<string, Source>()
  for (const { object, source } of entries) {
    const ref = refOf(object)
    const identity = identityOf(ref)
    const first = sources.get(identity)
    if (first !== undefined) {
      const detail = `${describeRef(ref)} is written twice, first at ${first.file}:${first.line}`
      throw new ManifestError({ ...source, detail })
    }
    sources.set(identity, source)
  }
  return {
    objects: entries.map(({ object }) => object),
    sourceOf: (ref) =>
      sources.get(identityOf(ref)) ?? sources.get(identityOf({ ...ref, namespace: undefined })),
  }
}

/** Parses YAML or JSON as kubectl does. `file` names it in errors. Throws `ManifestError`. */
export function parseManifests(
  input: string | Uint8Array,
  options: { readonly file?: string | undefined } = {},
): Manifests {
  return collect(sourcedObjects(input, options.file ?? UNNAMED_INPUT))
}
