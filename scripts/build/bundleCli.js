import { createHash } from "node:crypto"
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
import { writeNotices } from "./notices.js"
import { root } from "./root.js"

const STAMP = "sources.sha256"

// Bundled CommonJS dependencies require Node's own modules.
const REQUIRE = `import { createRequire as __createRequire } from "node:module";
const require = __createRequire(import.meta.url);`

const nativeDigests = {
  name: "native-digests",
  setup(build) {
    build.onResolve({ filter: /\/digests\.ts$/ }, ({ resolveDir, path }) =>
      join(resolveDir, path) === join(root, "packages/core/src/model/object/digests.ts")
        ? { path: join(root, "packages/cli/src/nativeDigests.ts") }
        : undefined,
    )
  },
}

/** Changes whenever a file that goes into the bundle does. */
export function fingerprint() {
  const sources = readdirSync(join(root, "packages"))
    .map((name) => join(root, "packages", name, "src"))
    .filter((dir) => existsSync(dir))
    .flatMap((dir) => readdirSync(dir, { recursive: true }).map((file) => join(dir, file)))
    .filter((file) => /(?<!\.test)\.(?:ts|json)$/.test(file))
  const hash = createHash("sha256")
  for (const file of [...sources, join(root, "package.json"), fileURLToPath(import.meta.url)]) {
    const { size, mtimeMs } = statSync(file)
    hash.update(`${file} ${size} ${mtimeMs}\n`)
  }
  return hash.digest("hex")
}

export function isCurrent(outdir) {
  const stamp = join(outdir, STAMP)
  return existsSync(stamp) && readFileSync(stamp, "utf8") === fingerprint()
}

/** Bundles the CLI as `main.js`, with a chunk for each part that only some commands load. */
export async function bundleCli(outdir) {
  const { build } = await import("esbuild")
  const sources = fingerprint()
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: ["packages/cli/src/main.ts"],
    tsconfig: "tsconfig.base.json",
    outdir,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    minify: true,
    banner: { js: REQUIRE },
    plugins: [nativeDigests],
    legalComments: "none",
    metafile: true,
    logLevel: "error",
  })
  writeFileSync(join(outdir, "package.json"), '{ "type": "module" }\n')
  writeNotices(outdir, metafile)
  writeFileSync(join(outdir, STAMP), sources)
}
