import { readFileSync } from "node:fs"
import { join } from "node:path"
import { build } from "esbuild"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { type Kubelet, startKubelet } from "../support/kubelet.ts"
import { pods } from "../support/objects.ts"
import { describeOnRealServer, missingPrerequisite } from "../support/suites.ts"
import type { Consumer } from "./Consumer.ts"
import { manifest, publicNames } from "./repository.ts"
import { findBun, HOW_TO_GET_BUN } from "./runtimes.ts"

const PACKAGES = [
  "effect@3.22.6",
  "jest@30.5.2",
  "typescript@5.9.3",
  ...["zod", "@types/node"].map((name) => `${name}@${manifest.devDependencies[name]}`),
]

const BEFORE_EXEC = "fake: created,skipped\nreal: created,skipped\nwatch: Deleted\n"

function itCompiles(host: Consumer, module: string, moduleResolution: string) {
  it(`compiles with TypeScript 5 and ${moduleResolution} resolution`, async () => {
    const entries = publicNames.map((name, index) => `export * as entry${index} from "${name}"`)
    host.write("entries.ts", entries.join("\n"))
    const flags = `--strict --skipLibCheck --declaration --target es2022 --types node --outDir ${module}`
    const resolution = ["--module", module, "--moduleResolution", moduleResolution]
    const files = ["typed.ts", "entries.ts"]
    await host.run("node_modules/.bin/tsc", ...flags.split(" "), ...resolution, ...files)
    expect(await host.run("node", `${module}/typed.js`)).toBe("created\n")
  })
}

/** One CommonJS project on Effect 3 stands for all these hosts, since an install is slow. */
export function describeHosts(host: Consumer, tarball: () => Promise<string>) {
  describe("in a CommonJS project on Effect 3", () => {
    beforeAll(async () => host.create("host", "commonjs").install(await tarball(), ...PACKAGES))

    it("leaves the host its own Effect", async () => {
      expect(host.versionOf("effect")).toMatch(/^3\./)
      expect(await host.run("node", "effect3.mjs")).toBe("created\n")
    })

    it("runs in Jest with no transform", async () => {
      const script = `const keysOf = (name) => [name, Object.keys(require(name)).sort()]
        console.log(JSON.stringify(Object.fromEntries(process.argv.slice(1).map(keysOf))))`
      host.write("exports.json", await host.run("node", "-e", script, ...publicNames))
      const config = JSON.stringify({ transform: {}, testTimeout: 120_000, watchman: false })
      const report = await host.run("node_modules/.bin/jest", "--json", "--config", config)
      expect(JSON.parse(report)).toMatchObject({ success: true, numPassedTests: 5 })
    })

    itCompiles(host, "commonjs", "node10")
    itCompiles(host, "node16", "node16")

    describeOnRealServer("over TLS, with a watch and an exec", {}, (plane) => {
      let kubelet: Kubelet
      beforeAll(async () => {
        kubelet = await startKubelet(plane(), ({ command }) => ({ stdout: command[0] }))
        const { spec } = pods().template
        const input = { apiVersion: "v1", kind: "Pod", metadata: { name: "shell" }, spec }
        await plane().kubectl(["create", "--validate=false", "-f", "-"], { input })
        await kubelet.bind("default", "shell")
        host.write("kubeconfig", readFileSync(plane().kubeconfig, "utf8"))
      })
      afterAll(() => kubelet?.stop())

      it.each(["esm", "cjs"])("runs as an esbuild bundle in the format %s", async (format) => {
        // No node_modules can be found from here.
        const outfile = join(plane().dir, format === "esm" ? "job.mjs" : "job.cjs")
        const entryPoints = [join(host.dir, "job.mjs")]
        const { warnings } = await build({
          entryPoints,
          outfile,
          format,
          bundle: true,
          platform: "node",
        })
        expect(warnings).toEqual([])
        expect(await host.run("node", outfile, format)).toBe(`${BEFORE_EXEC}exec: hello\n`)
      })

      const bun = findBun()
      if (!bun) return missingPrerequisite("runs in Bun", HOW_TO_GET_BUN)
      it("runs in Bun, and says there why it cannot exec", async () => {
        const [before, exec] = (await host.run(join(bun, "bun"), "job.mjs", "bun")).split("exec:")
        expect(before).toBe(BEFORE_EXEC)
        expect(exec).toContain("run the program with Node")
      })
    })
  })
}
