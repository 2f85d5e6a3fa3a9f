import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { devNull, tmpdir } from "node:os"
import { join } from "node:path"
import { runCommand } from "../../support/command.ts"

export interface GoCase {
  readonly text: string
  readonly data?: unknown
}

export type GoResult = { readonly output: string } | { readonly error: string }

const DRIVER = `{{ $results := list }}
{{- range $index, $data := (.Files.Get "data.json" | fromJson).all }}
{{- $results = append $results (include (printf "oracle/templates/_case%d" $index) $data | b64enc) }}
{{- end }}
apiVersion: v1
kind: ConfigMap
metadata: { name: results }
results: {{ toJson $results }}
`

async function helmTemplate(helm: string, cases: ReadonlyArray<GoCase>) {
  const chart = mkdtempSync(join(tmpdir(), "kubeplan-oracle-"))
  const write = (name: string, text: string) => writeFileSync(join(chart, name), text)
  try {
    mkdirSync(join(chart, "templates"))
    write("Chart.yaml", "apiVersion: v2\nname: oracle\nversion: 0.0.0\n")
    write("data.json", JSON.stringify({ all: cases.map(({ data }) => data ?? {}) }))
    write("templates/results.yaml", DRIVER)
    cases.forEach(({ text }, index) => write(`templates/_case${index}`, text))
    return await runCommand(helm, ["template", "oracle", chart], { env: { KUBECONFIG: devNull } })
  } finally {
    rmSync(chart, { recursive: true, force: true })
  }
}

/**
 * Renders with Go's own engine and Sprig, through `helm template`, which contacts no cluster.
 * All cases share one run, and their `define`s one namespace; each failure costs another run.
 */
export async function renderInGo(helm: string, cases: ReadonlyArray<GoCase>): Promise<GoResult[]> {
  if (cases.length === 0) return []
  const { exitCode, stdout, stderr } = await helmTemplate(helm, cases)
  if (exitCode === 0) {
    const outputs: string[] = JSON.parse(/^results: (.*)$/m.exec(stdout)![1])
    return outputs.map((encoded) => ({ output: Buffer.from(encoded, "base64").toString() }))
  }
  if (cases.length === 1) return [{ error: stderr.trim() }]
  const blamed = /_case(\d+)/.exec(stderr)
  if (blamed === null) {
    // An error from `fail` does not name its template.
    if (!stderr.includes("execution error")) throw new Error(`helm failed: ${stderr}`)
    const half = Math.ceil(cases.length / 2)
    const first = await renderInGo(helm, cases.slice(0, half))
    return [...first, ...(await renderInGo(helm, cases.slice(half)))]
  }
  const index = Number(blamed[1])
  const others = await renderInGo(helm, cases.toSpliced(index, 1))
  return others.toSpliced(index, 0, { error: stderr.trim() })
}

/** Helm drops the final newline of `toYaml`, which KUDO keeps. This puts it back. */
export const withKudoToYaml = (text: string): string =>
  text.replace(/\{\{[^]*?\}\}/g, (action) => action.replace(/\btoYaml\b/g, 'include "yaml"')) +
  '{{ define "yaml" }}{{ toYaml . }}\n{{ end }}'
