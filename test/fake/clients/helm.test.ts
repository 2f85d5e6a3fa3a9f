import { mkdirSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { expect, it } from "vitest"
import { configMap, crd, deployment, job, widget, withMetadata } from "../../support/objects.ts"
import { describeWithBinaries } from "../../support/suites.ts"
import { servedTo } from "./served.ts"

const hook = (object, when) => withMetadata(object, { annotations: { "helm.sh/hook": when } })

const probe = {
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name: "probe" },
  spec: { restartPolicy: "Never", containers: [{ name: "main", image: "probe:1" }] },
}

const CHART = {
  "Chart.yaml": JSON.stringify({ apiVersion: "v2", name: "shop", version: "1.0.0" }),
  "values.yaml": "size: 1",
  "crds/widgets.yaml": JSON.stringify(crd()),
  "templates/web.yaml": JSON.stringify(deployment("web")),
  "templates/widget.yaml": JSON.stringify(widget("w", { size: "{{ .Values.size }}" })),
  "templates/old.yaml": `{{ if eq (int .Values.size) 1 }}${JSON.stringify(configMap("old"))}{{ end }}`,
  "templates/migrate.yaml": JSON.stringify(hook(job("migrate"), "pre-install,pre-upgrade")),
  "templates/test.yaml": JSON.stringify(hook(job("check"), "test")),
  "templates/probe.yaml": JSON.stringify(hook(probe, "test")),
}

describeWithBinaries("Helm against the fake", {}, (binaries) => {
  it.each([
    ["by server-side apply", "--server-side=true --wait", {}],
    ["by three-way merge, with Pods", "--server-side=false --wait=legacy", { pods: true }],
  ])("installs, upgrades, tests, rolls back and uninstalls %s", async (_, flags, options) => {
    const { cluster, dir, helm } = await servedTo(binaries, options)
    const chart = join(dir, "shop")
    for (const [file, text] of Object.entries(CHART)) {
      mkdirSync(dirname(join(chart, file)), { recursive: true })
      writeFileSync(join(chart, file), text)
    }
    const namespace = "shop"
    const release = (verb, more = "") => helm(`${verb} a -n ${namespace} ${more}`.trim())
    const names = (kind) => cluster.list(kind, { namespace }).map(({ metadata }) => metadata.name)
    const state = () => ({
      size: cluster.list("Widget")[0]?.spec.size,
      hasOld: names("ConfigMap").includes("old"),
    })

    await release("install", `${chart} --create-namespace ${flags}`)
    expect(state()).toEqual({ size: "1", hasOld: true })
    await release("upgrade", `${chart} --set size=2 ${flags}`)
    expect(state()).toEqual({ size: "2", hasOld: false })
    expect(await release("test")).toMatch(/TEST SUITE: +probe[^]*Succeeded[^]*check[^]*Succeeded/)
    await release("rollback", `1 ${flags}`)
    expect(state()).toEqual({ size: "1", hasOld: true })
    const history = JSON.parse(await release("history", "-o json"))
    expect(history.map(({ status }) => status)).toEqual(["superseded", "superseded", "deployed"])

    await release("uninstall", "--wait")
    expect(["Deployment", "Widget", "Secret"].flatMap(names)).toEqual([])
    expect(JSON.parse(await helm("list -A -o json"))).toEqual([])
  })
})
