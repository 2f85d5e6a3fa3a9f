import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join } from "node:path"
import { fileURLToPath } from "node:url"
import { gzipSync } from "node:zlib"
import { loadPackage } from "kubeplan/kudo"
import { packTar } from "modern-tar"
import { onTestFinished } from "vitest"

export const STORE = fileURLToPath(new URL("../fixtures/store", import.meta.url))

export type Files = Record<string, string | Uint8Array>

export interface Outline {
  /** By name; all but `kind` is the spec. */
  readonly tasks?: Record<string, { kind: string; [field: string]: unknown }>
  /** Each plan as the names of its tasks, one serial step for each. Default: `deploy` runs all. */
  readonly plans?: Record<string, string[]>
  readonly parameters?: object[]
  readonly templates?: Record<string, string>
  /** More fields of operator.yaml. */
  readonly operator?: object
}

export const configMapTemplate = (name: string, value = "x") =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\ndata:\n  value: '${value}'\n`

/** The files of a small package. With no tasks, it has one Apply task for each template. */
export function filesOf(outline: Outline, folder = ""): Files {
  const { parameters = [], templates = {} } = outline
  const applyEach = Object.keys(templates).map((file) => [
    file.replace(".yaml", ""),
    { kind: "Apply", resources: [file] },
  ])
  const tasks: NonNullable<Outline["tasks"]> = outline.tasks ?? Object.fromEntries(applyEach)
  const plans = Object.entries(outline.plans ?? { deploy: Object.keys(tasks) }).map(
    ([plan, names]) => {
      const steps = names.map((name) => ({ name, tasks: [name] }))
      return [plan, { strategy: "serial", phases: [{ name: "main", strategy: "serial", steps }] }]
    },
  )
  const operator = {
    name: "demo",
    operatorVersion: "1.0.0",
    kubernetesVersion: "1.16.0",
    tasks: Object.entries(tasks).map(([name, { kind, ...spec }]) => ({ name, kind, spec })),
    plans: Object.fromEntries(plans),
    ...outline.operator,
  }
  const files = [
    ["operator.yaml", JSON.stringify(operator)],
    ["params.yaml", JSON.stringify({ parameters })],
    ...Object.entries(templates).map(([name, text]) => [`templates/${name}`, text]),
  ]
  return Object.fromEntries(files.map(([name, text]) => [join(folder, name), text]))
}

/** A folder that lasts until the test ends. */
export function folderOf(files: Files): string {
  const folder = mkdtempSync(join(tmpdir(), "kubeplan-package-"))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), content)
  }
  return folder
}

export const packageOf = (outline: Outline, more: Files = {}) =>
  loadPackage(folderOf({ ...filesOf(outline), ...more }))

export async function archiveOf(files: Files, headers: object[] = []): Promise<Uint8Array> {
  const entries = Object.entries(files).map(([name, body]) => ({
    header: { name, size: Buffer.byteLength(body) },
    body,
  }))
  const others = headers.map((header) => ({ header: { name: "", size: 0, ...header } }))
  return gzipSync(await packTar([...entries, ...others]), { level: 1 })
}

/** Pipes `entries` out of a pod, and then writes their names into the ConfigMap `names`. */
export const pipePackage = (...entries: object[]) =>
  packageOf({
    tasks: {
      "Make-It": { kind: "Pipe", pod: "pod.yaml", pipe: entries },
      use: { kind: "Apply", resources: ["names.yaml"] },
    },
    templates: {
      "names.yaml": configMapTemplate("names", '{{ values .Pipes | join " " }}'),
      "pod.yaml": `apiVersion: v1
kind: Pod
spec:
  automountServiceAccountToken: false
  volumes: [{ name: out, emptyDir: {} }]
  initContainers: [{ name: make, image: maker, volumeMounts: [{ name: out, mountPath: /out }] }]`,
    },
  })
