import type { KindRules } from "../rest/Call.ts"
import { child, ensure, metaOf, putList, specOf, text, texts, type Tree } from "../tree.ts"
import { isUnqualifiedFinalizer } from "../validation/metadata.ts"
import { dnsLabel, qualifiedName } from "../validation/names.ts"
import { fill } from "./common.ts"

const finalizersOf = (namespace: Tree): ReadonlyArray<string> =>
  texts(specOf(namespace), "finalizers")

function labelWithName(namespace: Tree): void {
  const name = text(metaOf(namespace), "name")
  if (name) ensure(metaOf(namespace), "labels")["kubernetes.io/metadata.name"] = name
}

export const namespaceRules: KindRules = {
  name: dnsLabel,
  selectable: { "status.phase": "" },
  ignored: { finalize: ["status"] },
  defaults: (object) => {
    labelWithName(object)
    fill(ensure(object, "status"), { phase: "Active" })
  },
  prepare: (object, old, { subresource }) => {
    if (subresource === "finalize") return
    labelWithName(object)
    if (!old) object["status"] = { phase: "Active" }
    const given = finalizersOf(old ?? object)
    const finalizers = old || given.includes("kubernetes") ? given : [...given, "kubernetes"]
    putList(ensure(object, "spec"), "finalizers", finalizers)
  },
  validate: (problems, object) => {
    for (const name of finalizersOf(object)) {
      problems.check("spec.finalizers", name, qualifiedName)
      if (!isUnqualifiedFinalizer(name)) continue
      const detail = "name is neither a standard finalizer name nor is it fully qualified"
      problems.invalid("spec.finalizers", name, detail)
    }
  },
  validateStatus: (problems, object) => {
    const { phase } = child(object, "status")
    const [wanted, when] = metaOf(object)["deletionTimestamp"]
      ? ["Terminating", "not empty"]
      : ["Active", "empty"]
    if (phase === wanted) return
    problems.invalid(
      "status.Phase",
      phase,
      `may only be '${wanted}' if \`deletionTimestamp\` is ${when}`,
    )
  },
  returnsDeleted: true,
  beginTermination: (object) => {
    ensure(object, "status")["phase"] = "Terminating"
  },
  isHeld: (object) => finalizersOf(object).length > 0,
}
