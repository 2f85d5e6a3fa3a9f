import type { KubeObject } from "kubeplan"
import { ManifestError } from "kubeplan/manifests"
import { arrayAt, isRecord, type JsonRecord, stringAt, valueAt } from "#core"
import { parseDocuments } from "#manifests"
import { PackageError } from "../errors.ts"
import { type OperatorPackage, templateFile } from "../package/model.ts"
import { type Supplied, templateParameters } from "../parameters/values.ts"
import { Budget } from "../template/runtime/Budget.ts"
import type { Tree } from "../template/syntax/tree.ts"
import { parseTemplate, runTemplate } from "../template/text.ts"

export interface InstanceName {
  readonly instance: string
  readonly namespace: string
}

/** What a task's templates know besides. A parameter file has none of it. */
export interface StepVariables {
  readonly PlanName: string
  readonly PhaseName: string
  readonly StepName: string
  readonly Pipes: Readonly<Record<string, string>>
}

/** Renders the templates of one package for one instance. All of them share one budget. */
export class Renderer {
  readonly #operator: OperatorPackage
  readonly #variables: JsonRecord
  readonly #trees = new Map<string, Tree>()
  readonly #budget = new Budget()

  constructor(
    operator: OperatorPackage,
    { instance, namespace }: InstanceName,
    supplied: Supplied,
  ) {
    this.#operator = operator
    this.#variables = {
      Name: instance,
      Namespace: namespace,
      OperatorName: operator.name,
      OperatorVersion: operator.operatorVersion,
      AppVersion: operator.appVersion ?? "",
      Params: templateParameters(operator, supplied),
    }
  }

  get isExhausted(): boolean {
    return this.#budget.isExhausted
  }

  parameter(name: string): unknown {
    return valueAt(this.#variables, "Params", name)
  }

  text(template: string, step?: StepVariables): string {
    const file = templateFile(this.#operator, template)
    const text = this.#operator.templates.get(template)
    if (text === undefined) throw new PackageError({ file, detail: "there is no such template" })
    const tree = this.#trees.get(template) ?? parseTemplate({ file, text })
    this.#trees.set(template, tree)
    const options = { eagerLogic: true, budget: this.#budget }
    return runTemplate(tree, { ...this.#variables, ...step }, options)
  }

  /** The YAML maps in the output. */
  documents(template: string, step?: StepVariables): ReadonlyArray<JsonRecord> {
    return this.#documents(template, step).map(({ value }) => value)
  }

  objects(template: string, step?: StepVariables): ReadonlyArray<KubeObject> {
    return this.#documents(template, step).flatMap(({ value, line }) => {
      const items = value["kind"] === "List" ? arrayAt(value, "items") : [value]
      return items.map((item) => {
        const problem = objectProblem(item)
        if (problem !== undefined) throw this.#refusal(template, line, problem)
        return item as KubeObject
      })
    })
  }

  #documents(template: string, step: StepVariables | undefined) {
    // KUDO cuts at any line that starts so, and a trim marker often leaves `---kind: Service`.
    const output = this.text(template, step).replace(/^---(?=[^\s-])/gm, "---\n")
    try {
      return parseDocuments(output).map(({ value, line }) => {
        if (isRecord(value)) return { value, line }
        throw this.#refusal(template, line, "the document is not a map")
      })
    } catch (error) {
      throw error instanceof ManifestError
        ? this.#refusal(template, error.line, error.detail)
        : error
    }
  }

  #refusal(template: string, line: number | undefined, problem: string): PackageError {
    const detail = `${line === undefined ? "in" : `at line ${line} of`} its output: ${problem}`
    return new PackageError({ file: templateFile(this.#operator, template), detail })
  }
}

function objectProblem(value: unknown): string | undefined {
  const missing = [["apiVersion"], ["kind"], ["metadata", "name"]].find(
    (path) => !stringAt(value, ...path),
  )
  if (missing !== undefined) {
    const type = typeof valueAt(value, ...missing)
    const misread = type === "boolean" || type === "number"
    return `${missing.join(".")} ${misread ? `reads as a ${type}; put it in quotes` : "is missing"}`
  }
  const odd = ["labels", "annotations"].find(
    (key) => !isRecord(valueAt(value, "metadata", key) ?? {}),
  )
  return odd && `metadata.${odd} must be a map`
}
