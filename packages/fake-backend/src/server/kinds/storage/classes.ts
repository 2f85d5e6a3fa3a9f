import { canonicalJson } from "#core"
import type { KindRules } from "../../rest/Call.ts"
import { emptiesOf } from "../../shape/empties.ts"
import type { Tree } from "../../tree.ts"
import { type Field, repeats, uniqueBy } from "../../validation/Field.ts"
import { exceedsBytes } from "../../validation/metadata.ts"
import { qualifiedName } from "../../validation/names.ts"
import { addFinalizer, checking, fill } from "../common.ts"

const PARAMETER_BYTES = 262_144

function validateParameters(parameters: Field): void {
  const entries = parameters.entries()
  if (entries.length > 512) return parameters.problems.tooLong(parameters.path, 512)
  if (entries.some(({ name }) => !name)) parameters.holding("").invalid("field can not be empty.")
  if (
    exceedsBytes(
      entries.flatMap(({ name, text }) => [name, text]),
      PARAMETER_BYTES,
    )
  )
    parameters.problems.tooLong(parameters.path, PARAMETER_BYTES)
}

const validateProvisioner = (name: Field): void =>
  name.requiredAs((value) => qualifiedName(value.toLowerCase()))

function forbidUpdates(object: Field, old: Tree, ...keys: ReadonlyArray<string>): void {
  for (const key of keys) {
    if (!object.at(key).equals(old[key]) || emptiesOf(object.tree)?.includes(key))
      object.at(key).forbidden(`updates to ${key} are forbidden.`)
  }
}

function validateTopologies(terms: ReadonlyArray<Field>): void {
  const expressionsOf = (term: Field): ReadonlyArray<Field> => term.items("matchLabelExpressions")
  for (const term of terms) {
    uniqueBy(expressionsOf(term), "key")
    for (const expression of expressionsOf(term)) {
      expression.require("values")
      expression.at("key").check(qualifiedName)
      for (const value of repeats(expression.items("values"))) value.duplicate()
    }
  }
  const meaningOf = (term: Field): string =>
    canonicalJson(
      Object.fromEntries(
        expressionsOf(term).map((one) => [
          one.at("key").text,
          [...new Set(one.items("values").map(({ text }) => text))].sort(),
        ]),
      ),
    )
  // The real server reports an empty term as a duplicate, even when it is the only one.
  const faulty = new Set([
    ...repeats(terms, meaningOf),
    ...terms.filter((term) => expressionsOf(term).length === 0),
  ])
  for (const term of faulty) term.at("matchLabelExpressions").holding("").duplicate()
}

export const storageClassRules: KindRules = {
  defaults: (object) => fill(object, { reclaimPolicy: "Delete", volumeBindingMode: "Immediate" }),
  validate: checking((object, old) => {
    validateProvisioner(object.at("provisioner"))
    validateParameters(object.at("parameters"))
    object.filled("reclaimPolicy")?.oneOf(["Delete", "Retain"])
    object.at("volumeBindingMode").oneOf(["Immediate", "WaitForFirstConsumer"])
    validateTopologies(object.items("allowedTopologies"))
    if (!old) return
    forbidUpdates(object, old, "parameters", "provisioner", "reclaimPolicy")
    object.at("volumeBindingMode").immutable(old["volumeBindingMode"])
  }),
  returnsDeleted: true,
}

export const attributesClassRules: KindRules = {
  admit: (object, old) => {
    if (!old) addFinalizer(object, "kubernetes.io/vac-protection")
  },
  validate: checking((object, old) => {
    validateProvisioner(object.at("driverName"))
    validateParameters(object.at("parameters"))
    if (!object.has("parameters"))
      object.at("parameters").required("must contain at least one key/value pair")
    if (old) forbidUpdates(object, old, "driverName", "parameters")
  }),
  returnsDeleted: true,
}
