// For loaders that cannot require an ES module, such as Jest's. Node itself never gets this build.
import { mkdirSync, writeFileSync } from "node:fs"
import { dirname, join, posix } from "node:path"
import { build } from "esbuild"
import { writeNotices } from "./notices.js"
import { manifest, publicEntries, root } from "./root.js"

/** These have no CommonJS form, so they go into the bundle. */
const BUNDLED = ["@exodus/bytes", "@noble/hashes", "@scure/base", "effect", "modern-tar"]

/** The entries share one bundle, and so one copy of each class. Each is evaluated at its first use. */
export async function bundleCommonJs(outdir) {
  const loaders = publicEntries.map(({ name }) => `exports["${name}"] = () => require("${name}")`)
  const { metafile } = await build({
    absWorkingDir: root,
    stdin: { contents: loaders.join("\n"), resolveDir: root },
    tsconfig: "tsconfig.base.json",
    outfile: join(outdir, "bundle.cjs"),
    bundle: true,
    format: "cjs",
    platform: "node",
    target: "node20",
    external: Object.keys(manifest.dependencies).filter((name) => !BUNDLED.includes(name)),
    // Jest refuses `import()` too.
    supported: { "dynamic-import": false },
    legalComments: "none",
    metafile: true,
    logLevel: "error",
  })
  writeNotices(outdir, metafile)

  for (const { name, module } of publicEntries) {
    const file = join(outdir, name)
    const toBundle = posix.relative(posix.dirname(name), "bundle.cjs")
    const toTypes = posix.relative(posix.dirname(name), `../${module}.js`)
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(`${file}.cjs`, `module.exports = require("./${toBundle}")["${name}"]()\n`)
    writeFileSync(`${file}.d.cts`, `export * from "${toTypes}"\n`)
  }
}
