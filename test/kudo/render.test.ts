import { loadPackage, ParameterError, renderPackage } from "kubeplan/kudo"
import { describe, expect, it } from "vitest"
import { configMapTemplate, packageOf, STORE } from "./support/packages.ts"

const store = await loadPackage(STORE)
const names = (options) =>
  renderPackage(store, { instance: "db", ...options }).objects.map(
    (o) => `${o.kind}/${o.metadata.name}`,
  )

/** What a template sees of the one parameter that `declaration` describes in YAML. */
async function seen(declaration, given, expression = "toJson .Params.A") {
  const operator = await packageOf(
    { templates: { "a.yaml": configMapTemplate("a", `{{ ${expression} }}`) } },
    { "params.yaml": `parameters:\n- { name: A, ${declaration} }` },
  )
  return renderPackage(operator, { instance: "a", parameters: { A: given } }).objects[0].data.value
}

describe("parameters", () => {
  it.each([
    ["default: 3, type: integer", '"3"'],
    ["default: yes, type: boolean", '"true"'],
    ["default: 0755", '"493"'],
    ["default: 1.10", '"1.1"'],
    ['default: "1.0"', '"1.0"'],
    ["default: 1048576", '"1048576"'],
    ['default: ""', '""'],
    ["required: false", '""'],
    ["default: [a, b]", '"[a b]"'],
    ["default: {b: 2, a: 1}", '"map[a:1 b:2]"'],
    ["type: array, default: [1, no, '2']", '[1,false,"2"]'],
    ["type: array", "[]"],
    ["type: map", "null"],
  ])("with %s reach a template as %s", async (declaration, json) => {
    expect(await seen(declaration)).toBe(json)
  })

  it.each([
    ["default: 1", false, '"false"'],
    ["default: 1", 0, '"0"'],
    ["default: 1, type: integer, enum: [1]", "", '""'],
    ["enum: [1, 2]", 2, '"2"'],
    ["type: array", "- a\n- 0755", '["a",493]'],
    ["type: map", { on: "yes", n: [0] }, '{"n":[0],"on":"yes"}'],
    ["type: string", { a: 1 }, '"a: 1\\n"'],
  ])("with %s take %j", async (declaration, given, json) => {
    expect(await seen(declaration, given)).toBe(json)
  })

  it.each([
    ["type: string", undefined, "demo needs a value for it"],
    ["default: null", "", "demo needs a value for it"],
    ["type: integer", "hunter2", "the value must be a whole number"],
    ["type: integer", "9223372036854775808", "the value must be a whole number"],
    ["type: number", "hunter2", "the value must be a number"],
    ["type: boolean", "hunter2", "the value must be true or false"],
    ["type: array", "hunter2", "the value must be a YAML list"],
    ["type: map", "*hunter2", "the value must be a YAML map"],
    ["enum: [a, b]", "hunter2", "the value must be one of a, b"],
    ["type: integer, default: x", undefined, "the package's default must be a whole number"],
    ["default: 1", null, "the value is null"],
  ])("with %s refuse %j, without quoting it", async (declaration, given, message) => {
    const error = await seen(declaration, given).catch((failure) => failure)
    expect(error).toBeInstanceOf(ParameterError)
    expect(error.message).toContain(`parameter A: ${message}`)
    expect(error.message).not.toContain("hunter2")
  })

  it("are refused when misspelt, with the nearest name", () => {
    expect(() => names({ parameters: { replica: 2 } })).toThrow(
      "parameter replica: store has no such parameter; the nearest is REPLICAS",
    )
  })
})

describe("a Toggle", () => {
  it.each([..."1 t T true TRUE True".split(" "), true])("is on for %j", (METRICS) => {
    expect(names({ parameters: { METRICS } })).toContain("Monitor/db")
  })

  it.each([..."0 f F false FALSE False".split(" "), false])("is off for %j", (METRICS) => {
    expect(names({ parameters: { METRICS } })).not.toContain("Monitor/db")
  })

  it.each(["", "yes", "on", "tRUE", " true", "2"])("names its parameter for %j", (METRICS) => {
    expect(() => names({ parameters: { METRICS } })).toThrow(
      'parameter METRICS: it switches the task "monitor"',
    )
  })
})

describe("rendering", () => {
  it("gives what a plan and its children apply, in order", () => {
    expect(names({})).toEqual([
      "ConfigMap/db-cache",
      "ConfigMap/db-config",
      "Secret/db-login",
      "StatefulSet/db",
    ])
    expect(names({ plan: "backup" })).toEqual(["Job/db-backup"])
    expect(() => names({ plan: "restore" })).toThrow(
      'no plan "restore"; the plans are: deploy, backup',
    )
  })

  it("knows every variable", async () => {
    const all =
      ".Name .Namespace .OperatorName .OperatorVersion .AppVersion .PlanName .PhaseName .StepName .Pipes"
    expect(await seen("default: 1", undefined, `list ${all}`)).toBe(
      "[a default demo 1.0.0  deploy main a map[]]",
    )
  })

  it("maps a version only when told to, and reports each use", () => {
    const render = (mapVersions) =>
      renderPackage(store, { instance: "db", parameters: { BUDGET: true }, mapVersions })
    expect(render().objects[0].apiVersion).toBe("policy/v1beta1")
    const { objects, mapped } = render({ "policy/v1beta1": "policy/v1" })
    expect(objects[0].apiVersion).toBe("policy/v1")
    expect(mapped).toEqual([
      { kind: "PodDisruptionBudget", name: "db", from: "policy/v1beta1", to: "policy/v1" },
    ])
  })

  it("gives all of a plan's templates one budget", async () => {
    const operator = await packageOf({
      templates: { "a.yaml": "{{ range 90000 }}{{ end }}" },
      plans: { deploy: Array(30).fill("a") },
    })
    expect(() => renderPackage(operator, { instance: "a" })).toThrow("limit of 2000000 steps")
  })

  it("drops blank documents, and splits wherever a line starts with dashes", async () => {
    const text = `# nothing\n---\n\n---{{- "" -}}\n${configMapTemplate("a")}---\n`
    const { objects } = renderPackage(await packageOf({ templates: { "a.yaml": text } }), {
      instance: "a",
    })
    expect(objects.map(({ metadata }) => metadata.name)).toEqual(["a"])
  })

  it.each([
    ["a: 1\nb: {{ .Params.NOPE }}", 'templates/a.yaml:2:7: there is no key "NOPE"'],
    ["a: 1\nb: [", "templates/a.yaml: at line"],
    [
      `${configMapTemplate("a")}---\n${configMapTemplate("a")}`,
      "(a.yaml): ConfigMap a: it is listed twice",
    ],
    ["text", "the document is not a map"],
    ["apiVersion: v1\nkind: Pod", "at line 1 of its output: metadata.name is missing"],
    [configMapTemplate("no"), "metadata.name reads as a boolean; put it in quotes"],
  ])("refuses %j", async (text, message) => {
    const operator = await packageOf({ templates: { "a.yaml": text } })
    expect(() => renderPackage(operator, { instance: "a" })).toThrow(message)
  })
})
