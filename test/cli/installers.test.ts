import { readdirSync } from "node:fs"
import { join } from "node:path"
import { expect, it, vi } from "vitest"
import { readManifests } from "kubeplan/manifests"
import { eventually } from "../support/eventually.ts"
import { withMetadata } from "../support/objects.ts"
import { describeOnRealServer, describeWithCorpus } from "../support/suites.ts"
import { kubeplanJson, listOf } from "./support/kubeplan.ts"

// The largest installers keep a busy API server at work for minutes.
vi.setConfig({ testTimeout: 600_000 })

const READS = new Set(["get", "list", "watch"])

const count = (report, action) => report.changes.filter((change) => change.action === action).length

describeWithCorpus("public installers", (corpus) => {
  const installers = readdirSync(join(corpus, "manifests"))
  const folderOf = (installer) => join(corpus, "manifests", installer)
  const objectsOf = async (installer) =>
    (await readManifests(folderOf(installer), { recursive: true })).objects

  it.each(installers)("%s installs and becomes ready with --fake", async (installer) => {
    const report = await kubeplanJson(["apply", "--fake", "-R", "-f", folderOf(installer)])
    expect(report.error).toBeUndefined()
    expect(count(report, "created")).toBe((await objectsOf(installer)).length)
  })

  // With no pods, an installer's webhooks refuse what they match, so each is removed before the next.
  describeOnRealServer("on a real server", { controllers: true }, (plane) => {
    async function cli(args, input) {
      const report = await kubeplanJson([...args, "--kubeconfig", plane().kubeconfigs.audited], {
        input,
      })
      expect(report.error).toBeUndefined()
      return report
    }

    it.each(installers)("%s installs as kubectl would install it", async (installer) => {
      const files = ["-R", "-f", folderOf(installer)]
      const report = await cli(["apply", "--no-wait", ...files])
      expect(count(report, "created")).toBe((await objectsOf(installer)).length)

      // kubectl also shows a status that a controller writes between its two reads.
      await eventually(async () => {
        const diff = ["diff", "--server-side", "--force-conflicts", ...files]
        expect(await plane().tryKubectl(diff)).toMatchObject({ exitCode: 0, stdout: "" })
      })
      await cli(["delete", ...files])
    })

    it.each(installers)(
      "%s is installed, left alone, changed and removed as a set",
      async (installer) => {
        const objects = await objectsOf(installer)
        const apply = ["apply", "--no-wait", "--set", installer, "--prune"]
        const files = ["-R", "-f", folderOf(installer)]
        expect(count(await cli([...apply, ...files]), "created")).toBe(objects.length)

        const logged = plane().auditLog().length
        expect(count(await cli([...apply, ...files]), "unchanged")).toBe(objects.length)
        const requests = plane().auditLog().slice(logged)
        expect(requests.length).toBeGreaterThan(0)
        expect(requests.filter(({ verb }) => !READS.has(verb))).toEqual([])

        const dropped = objects.find(({ kind }) => kind === "ServiceAccount")
        const changed = objects.find(({ kind }) => kind === "Service")
        const next = objects
          .filter((object) => object !== dropped)
          .map((object) =>
            object === changed ? withMetadata(object, { annotations: { a: "b" } }) : object,
          )
        const { changes } = await cli([...apply, "-f-"], listOf(next))
        expect(changes.filter(({ action }) => action !== "unchanged")).toMatchObject([
          { action: "configured", kind: "Service", name: changed.metadata.name },
          { action: "deleted", kind: "ServiceAccount", name: dropped.metadata.name },
        ])

        const remaining = async () => {
          const args = ["get", "-f-", "--ignore-not-found", "-o=jsonpath={.items[*].kind}{.kind}"]
          const { stdout } = await plane().tryKubectl(args, { input: listOf(objects) })
          return stdout.replace(/List$/, "").split(" ").filter(Boolean)
        }
        await cli(["delete", "--set", installer, "--prune-data"])
        expect(await remaining()).toEqual([])
      },
    )
  })
})
