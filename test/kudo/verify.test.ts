import { verifyPackage } from "kubeplan/kudo"
import { expect, it } from "vitest"
import { configMapTemplate, filesOf, folderOf, STORE } from "./support/packages.ts"

const verify = (outline, options) => verifyPackage(folderOf(filesOf(outline)), options)
const using = (text, ...parameters) => ({
  templates: { "a.yaml": configMapTemplate("a", text) },
  parameters,
})
const A = { name: "A", default: "1" }
const pipe = (...entries) => ({
  tasks: { p: { kind: "Pipe", pod: "pod.yaml", pipe: entries } },
  templates: {
    "pod.yaml": `kind: Pod
spec:
  volumes: [{ name: out, emptyDir: {} }]
  initContainers: [{ name: make, volumeMounts: [{ name: out, mountPath: /out }] }]`,
  },
})
const entry = { file: "/out/.a", kind: "Secret", key: "a" }

it("finds nothing in a sound package", async () => {
  expect(await verifyPackage(STORE)).toEqual({ errors: [], warnings: [] })
})

it.each([
  using("{{ range .Params.A }}{{ .field }}{{ $.Name }}{{ end }}", { name: "A", type: "array" }),
  using("{{ with .Params }}{{ .A }}{{ end }}", A),
  using("{{ $p := .Params }}{{ $p.A }}", A),
  using("{{ toJson .Params }}", A),
  using('{{ index .Params "A" }}{{ index .Params "B" }}', A),
  using('{{ "x" | printf "%s%s" (upper .Params.A) }}', A),
  using('{{ define "d" }}{{ .A }}{{ end }}{{ template "d" .Params }}', A),
  using("{{ div 6 .Params.A }}", { name: "A", type: "integer" }),
  using("{{ .Params.A }}", { name: "A", type: "integer", default: 3 }),
  pipe(entry),
])("accepts %j", async (outline) => {
  expect(await verify(outline)).toEqual({ errors: [], warnings: [] })
})

it.each([
  [{ operator: { kubernetesVersion: null } }, "kubernetesVersion is missing"],
  [{ operator: { appVersion: "latest" } }, 'appVersion "latest" is not a version'],
  [{ plans: { other: [] } }, 'there is no plan "deploy"'],
  [{ plans: { deploy: ["ghost"] } }, 'there is no task "ghost"'],
  [{ tasks: { t: { kind: "Apply" } } }, "spec.resources is empty"],
  [{ tasks: { t: { kind: "Apply", resources: ["a.yaml"] } } }, "names a.yaml, which is not in"],
  [
    { ...using(""), tasks: { t: { kind: "Toggle", parameter: "B", resources: ["a.yaml"] } } },
    "B is not declared",
  ],
  [{ tasks: { t: { kind: "KudoOperator", package: "./" } } }, "form a cycle"],
  [{ parameters: [A, { name: "a" }] }, "parameter a is declared twice"],
  [{ parameters: [{ name: "A,B" }] }, 'has ";" or ","'],
  [{ parameters: [{ ...A, type: "int" }] }, 'the unknown type "int"'],
  [{ parameters: [{ ...A, type: "array" }] }, "has a default that must be a YAML list"],
  [{ parameters: [{ ...A, type: "integer", enum: [1, "x"] }] }, "has an enum value that must be"],
  [{ parameters: [{ ...A, enum: [] }] }, "has an empty enum"],
  [{ parameters: [{ ...A, enum: [2] }] }, "has a default that must be one of 2"],
  [{ parameters: [{ name: "A", immutable: true, required: false }] }, "is immutable"],
  [{ parameters: [{ name: "A", advanced: true }] }, "is advanced and required"],
  [{ parameters: [{ ...A, trigger: "ghost" }] }, 'triggers "ghost", which is no plan'],
  [{ parameters: [{ ...A, group: "g" }] }, 'the undeclared group "g"'],
  [using("{{ if false }}{{ .Params.B }}{{ end }}"), "a.yaml:6:28: the parameter B is not declared"],
  [using("{{ if false }}{{ .Nme }}{{ end }}"), 'no variable .Nme; did you mean "Name"?'],
  [
    { templates: { "a.yaml": "{{ if false }}\nkind: Namespace\n{{ end }}" } },
    "belongs in namespaceManifest",
  ],
  [
    { templates: { "a.yaml": "{{ range 99999 }}{{ range 99 }}{{ end }}{{ end }}", "b.yaml": "" } },
    "a.yaml:1:",
  ],
  [using("{{ if }}"), "a.yaml:6:17: expected a value"],
  [using("{{ div 1 0 }}"), "division by zero"],
  [using("{{ .Pipes.key }}"), 'there is no key "key"'],
  [{ templates: { "a.yaml": "a: 1" } }, "apiVersion is missing"],
  [
    { templates: { "a.yaml": "{apiVersion: v1, kind: Namespace, metadata: {name: a}}" } },
    "belongs in namespaceManifest",
  ],
  [{ ...using(""), operator: { namespaceManifest: "a.yaml" } }, "exactly one Namespace"],
  [pipe(entry, entry), 'uses the pipe key "a" twice'],
  [pipe(entry, { ...entry, key: "A_" }), "both give the name"],
  [pipe({ ...entry, key: "a.b" }), 'the pipe key "a.b" must be'],
  [pipe({ ...entry, envFile: "/out/b" }), "exactly one of file and envFile"],
  [pipe({ ...entry, kind: "Pod" }), "must be Secret or ConfigMap"],
  [pipe({ ...entry, file: "/out/../a" }), "is not under the shared volume's path, /out"],
  [{ ...pipe(entry), templates: { "pod.yaml": "kind: Pod" } }, "exactly one init container"],
])("gives one error for %j", async (outline, message) => {
  expect((await verify(outline)).errors).toEqual([expect.stringContaining(message)])
})

it.each([
  [{ ...using(""), plans: { deploy: [] } }, 'no plan uses the task "a"'],
  [{ ...using(""), tasks: {} }, "a.yaml: no task uses this template"],
  [{ parameters: [A, { name: "B", trigger: "deploy" }] }, "parameter A is not used"],
  [{ operator: { plans: { deploy: { strategy: "seriall" } } } }, '"seriall" acts as parallel'],
  [{ tasks: { t: { kind: "KudoOperator", package: "db" } } }, "needs a folder of packages"],
])("gives one warning for %j", async (outline, message) => {
  expect(await verify(outline)).toEqual({
    errors: [],
    warnings: [expect.stringContaining(message)],
  })
})

it("collects every finding", async () => {
  const outline = {
    ...using("{{ .Params.B }}{{ .Params.C }}", A, A),
    plans: { deploy: ["a", "b"] },
  }
  expect((await verify(outline)).errors).toHaveLength(4)
})

it("checks groups, and on request what a user interface would show", async () => {
  const parameter = { ...A, trigger: "deploy", displayName: "size:", description: "Big", hint: "a" }
  const params = JSON.stringify({ parameters: [parameter], groups: [{ name: "a/b" }] })
  const folder = folderOf({ ...filesOf({}), "params.yaml": params })
  const warnings = async (parameterChecks) =>
    (await verifyPackage(folder, { parameterChecks })).warnings
  expect(await verifyPackage(folder)).toEqual({
    errors: [expect.stringContaining('a/b has "/"')],
    warnings: [],
  })
  expect(await warnings(["hint"])).toEqual([expect.stringContaining("hint without a full stop")])
  expect(await warnings(["all"])).toHaveLength(8)
})
