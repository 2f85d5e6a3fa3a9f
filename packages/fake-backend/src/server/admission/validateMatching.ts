// The parts that webhooks and policies share: rules, selectors and match conditions.
import { child, items, text, texts, type Tree } from "../tree.ts"
import { validateSelector } from "../validation/metadata.ts"
import { pathSegment, qualifiedName } from "../validation/names.ts"
import type { Problems } from "../validation/Problems.ts"
import { type Compiled, compiledConditionsOf } from "./policy/expressions.ts"

const OPERATIONS = ["*", "CONNECT", "CREATE", "DELETE", "UPDATE"]
const MOST_CONDITIONS = 64
const NOUNS = { operations: "operations", apiGroups: "API groups", apiVersions: "API versions" }

function validateResources(
  problems: Problems,
  path: string,
  resources: ReadonlyArray<string>,
): void {
  resources.forEach((entry, index) => {
    if (!entry) return problems.required(`${path}[${index}]`)
    const [resource, subresource] = entry.split(/\/(.*)/s)
    for (const wider of subresource === undefined ? [] : [`${resource}/*`, `*/${subresource}`]) {
      if (!resources.slice(0, index).includes(wider)) continue
      problems.invalid(
        `${path}[${index}]`,
        entry,
        `if '${wider}' is present, must not specify ${entry}`,
      )
    }
  })
  if (resources.length > 1 && resources.includes("*/*")) {
    problems.invalid(path, resources, "if '*/*' is present, must not specify other resources")
  }
  // The real server checks only the last entry that has no subresource.
  const last = resources.findLast((entry) => entry && !entry.includes("/"))
  if (resources.includes("*") && last !== "*") {
    problems.invalid(
      path,
      resources,
      "if '*' is present, must not specify other resources without subresources",
    )
  }
}

export function validateRule(problems: Problems, path: string, rule: Tree): void {
  for (const [key, noun] of Object.entries(NOUNS)) {
    const [at, values] = [`${path}.${key}`, texts(rule, key)]
    if (values.length === 0) problems.required(at)
    if (values.length > 1 && values.includes("*")) {
      problems.invalid(at, values, `if '*' is present, must not specify other ${noun}`)
    }
    values.forEach((value, index) => {
      if (key === "operations") problems.oneOf(`${at}[${index}]`, value, OPERATIONS)
      else if (!value && key === "apiVersions") problems.required(`${at}[${index}]`)
    })
  }
  if (!rule["resources"]) problems.required(`${path}.resources`)
  validateResources(problems, `${path}.resources`, texts(rule, "resources"))
  problems.oneOf(`${path}.scope`, rule["scope"], ["*", "Cluster", "Namespaced"])
  texts(rule, "resourceNames").forEach((name, index, all) => {
    problems.check(`${path}.resourceNames[${index}]`, name, pathSegment)
    if (all.indexOf(name) < index) problems.duplicate(`${path}.resourceNames[${index}]`, name)
  })
}

export function validateSelectors(problems: Problems, path: string, holder: Tree): void {
  problems.oneOf(`${path}.matchPolicy`, holder["matchPolicy"], ["Equivalent", "Exact"])
  for (const key of ["namespaceSelector", "objectSelector"]) {
    validateSelector(problems, `${path}.${key}`, child(holder, key))
  }
}

export function validateExpression(
  problems: Problems,
  path: string,
  source: string,
  compiled?: Compiled,
): void {
  if (!source.trim()) problems.required(path, "expression is not specified")
  else if (typeof compiled === "string") problems.invalid(path, source, compiled)
}

/** Reports each item whose `key` an earlier item has too. */
export function refuseRepeats(
  problems: Problems,
  path: string,
  all: ReadonlyArray<Tree>,
  key: string,
): void {
  const seen = new Set<unknown>()
  all.forEach((one, index) => {
    if (one[key] && seen.has(one[key])) problems.duplicate(`${path}[${index}].${key}`, one[key])
    seen.add(one[key])
  })
}

export function validateMatchConditions(
  problems: Problems,
  holderPath: string,
  holder: Tree,
): void {
  const [path, conditions] = [`${holderPath}.matchConditions`, items(holder, "matchConditions")]
  if (conditions.length > MOST_CONDITIONS)
    problems.tooMany(path, conditions.length, MOST_CONDITIONS)
  conditions.forEach((condition, index) => {
    const at = `${path}[${index}]`
    validateExpression(
      problems,
      `${at}.expression`,
      text(condition, "expression"),
      compiledConditionsOf(holder)[index],
    )
    problems.requiredAs(`${at}.name`, text(condition, "name"), qualifiedName)
  })
  refuseRepeats(problems, path, conditions, "name")
}
