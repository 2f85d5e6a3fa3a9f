import {
  CLEANUP_FINALIZER,
  conditionsOf,
  storageVersionOf,
  withCondition,
} from "../custom/definition.ts"
import { validateDefinition, warnOfFormats } from "../custom/validateDefinition.ts"
import type { KindRules } from "../rest/Call.ts"
import { child, ensure, optional, specOf, text, texts, type Tree } from "../tree.ts"
import { addFinalizer, fill, specChanged } from "./common.ts"

function recordStorageVersion(crd: Tree): void {
  const version = text(storageVersionOf(crd), "name")
  const stored = texts(child(crd, "status"), "storedVersions")
  if (!version || stored.includes(version)) return
  crd["status"] = { ...child(crd, "status"), storedVersions: [...stored, version] }
}

export const customResourceDefinitionRules: KindRules = {
  defaults: (crd) => {
    const spec = ensure(crd, "spec")
    const names = ensure(spec, "names")
    const kind = text(names, "kind")
    if (kind) fill(names, { singular: kind.toLowerCase(), listKind: `${kind}List` })
    fill(spec, { conversion: { strategy: "None" } })
    const webhook = child(child(specOf(crd), "conversion"), "webhook")
    fill(optional(child(webhook, "clientConfig"), "service"), { port: 443 })
    if (texts(child(crd, "status"), "storedVersions").length === 0) recordStorageVersion(crd)
  },
  prepare: recordStorageVersion,
  validate: validateDefinition,
  approve: warnOfFormats,
  isNewGeneration: specChanged,
  needsVersionOnUpdate: true,
  takesPlainFinalizers: true,
  ignored: { status: ["metadata", "spec"] },
  beginTermination: (crd, { server }) => {
    addFinalizer(crd, CLEANUP_FINALIZER)
    const message =
      "CustomResourceDefinition marked for deletion; CustomResource deletion will begin soon"
    const pending = ["Terminating", true, "InstanceDeletionPending", message] as const
    ensure(crd, "status")["conditions"] = withCondition(
      conditionsOf(crd),
      pending,
      server.timestamp(),
    )
  },
}
