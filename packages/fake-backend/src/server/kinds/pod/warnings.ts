// What the server accepts in a pod spec, and warns of.
import type { Call } from "../../rest/Call.ts"
import { nanosOf, ONE } from "../../shape/quantity.ts"
import { metaOf, text, type Tree } from "../../tree.ts"
import { type Field, repeats } from "../../validation/Field.ts"

const repeatsOf = (holder: Field, list: string, key: string): ReadonlyArray<Field> =>
  repeats(holder.items(list), (item) => item.get(key))

function warnOfContainer(container: Field, warnings: Array<string>): void {
  for (const amounts of container.at("resources").givenOf(["limits", "requests"])) {
    for (const name of ["memory", "ephemeral-storage"]) {
      const amount = text(amounts.tree, name)
      if (amount.endsWith("m") && nanosOf(amount) % ONE !== 0n)
        warnings.push(
          `${amounts.path}[${name}]: fractional byte value "${amount}" is invalid, must be an integer`,
        )
    }
  }
  for (const variable of repeatsOf(container, "env", "name")) {
    const [name, value] = [variable.at("name").text, variable.at("value").text]
    // A value that extends the earlier definition is deliberate, so it gets no warning.
    if (value.includes(`$(${name})`) && value !== `$(${name})`) continue
    warnings.push(
      `${variable.path}: hides previous definition of ${JSON.stringify(name)}, which may be dropped when using apply`,
    )
  }
}

function warnOfSpec(spec: Field, warnings: Array<string>): void {
  for (const [list, key] of [
    ["hostAliases", "ip"],
    ["imagePullSecrets", "name"],
  ] as const) {
    for (const field of repeatsOf(spec, list, key).map((item) => item.at(key)))
      warnings.push(`${field.path}: duplicate ${key} ${JSON.stringify(field.text)}`)
  }
  for (const secret of spec.items("imagePullSecrets"))
    if (!secret.get("name")) warnings.push(`${secret.path}.name: invalid empty name ""`)
  for (const list of ["initContainers", "containers"])
    for (const container of spec.items(list)) warnOfContainer(container, warnings)
}

/** Warnings are given only for a valid object, and on an update only if the generation changes. */
export function warnOfPodSpec(spec: Field, object: Tree, old: Tree | undefined, call: Call): void {
  const isNew = !old || metaOf(old)["generation"] !== metaOf(object)["generation"]
  if (isNew && spec.problems.all.length === 0) warnOfSpec(spec, call.warnings)
}
