import { existsSync } from "node:fs"
import { dirname, join } from "node:path"
import { describe, expect, it } from "vitest"
import { entries, manifest, root, sourceImports } from "./repository.ts"

const MAY_IMPORT = {
  core: [],
  manifests: ["core"],
  "fake-backend": ["core"],
  "k8s-backend": ["core"],
  promise: ["core", "k8s-backend"],
  controller: ["core", "promise"],
  testing: ["core", "fake-backend", "controller"],
  kudo: ["core", "manifests", "promise"],
  cli: ["core", "manifests", "fake-backend", "k8s-backend", "kudo"],
}

const imports = sourceImports()
const packageOf = (file: string) => join(file).split("/")[1]
const libraries = imports.filter(
  ({ specifier }) => !/^(\.|node:)/.test(specifier) && !entries[specifier],
)
const libraryOf = (specifier: string) => /^(@[^/]+\/)?[^/]+/.exec(specifier)[0]

describe("imports", () => {
  it("point down only, and every package is in the table", () => {
    expect(new Set(imports.map(({ file }) => packageOf(file)))).toEqual(
      new Set(Object.keys(MAY_IMPORT)),
    )
    const named = imports.filter(({ specifier }) => entries[specifier])
    expect(named.length).toBeGreaterThan(100)
    const upward = named.filter(
      ({ file, specifier }) => !MAY_IMPORT[packageOf(file)].includes(packageOf(entries[specifier])),
    )
    expect(upward).toEqual([])
  })

  it("reach another package by its name only", () => {
    const leaving = imports.filter(
      ({ file, specifier }) =>
        specifier.startsWith(".") &&
        !join(dirname(file), specifier).startsWith(`packages/${packageOf(file)}/`),
    )
    // The CLI's version is the package's.
    expect(leaving.filter(({ specifier }) => !specifier.endsWith("/package.json"))).toEqual([])
  })

  it("take single modules of Effect, which load much faster than all of it", () => {
    const ofEffect = libraries.filter(({ specifier }) => libraryOf(specifier) === "effect")
    // Of SchemaAST, only types are imported.
    const isQuick = /^effect\/(SchemaAST|(?!Schema)[A-Z]\w+)$/
    const slow = ofEffect.filter(({ specifier }) => !isQuick.test(specifier))
    expect(slow).toEqual([])
  })
})

describe("the root manifest", () => {
  const needed = manifest.dependencies

  it("lists exactly the libraries that the source imports", () => {
    const used = new Set(libraries.map(({ specifier }) => libraryOf(specifier)))
    expect([...used].sort()).toEqual(Object.keys(needed).sort())
  })

  it("names versions that npm can install, and exact ones for the tools", () => {
    expect(Object.entries(needed).filter(([, range]) => !/^\^\d/.test(range))).toEqual([])
    const tools = Object.entries(manifest.devDependencies)
    expect(tools.filter(([, version]) => !/^(npm:.+@)?\d+\.\d+\.\d+$/.test(version))).toEqual([])
  })

  it("has nothing that breaks an install from git, or under corepack", () => {
    expect([manifest.packageManager, manifest.devEngines]).toEqual([undefined, undefined])
    expect(Object.values(manifest.scripts).filter((script) => /\bpnpm\b/.test(script))).toEqual([])
  })

  it("maps each entry to the build of the source that the compiler and the tests use", () => {
    const exports = { "./package.json": "./package.json" }
    const imports = {}
    const node10 = {}
    for (const [name, source] of Object.entries(entries)) {
      const built = source.replace("./packages/", "./dist/").replace(/\.ts$/, ".js")
      if (name.startsWith("#")) {
        imports[name] = built
        continue
      }
      // Whoever can require an ES module gets that, and so shares one instance with `import`.
      const require = `./dist/cjs/${name}.cjs`
      const conditions = { "module-sync": built, module: built, require, default: built }
      exports[name.replace("kubeplan", ".")] = conditions
      node10[name.replace("kubeplan/", "")] = [
        built.replace("./dist/", "./dist/node10/").replace(/\.js$/, ".d.ts"),
      ]
    }
    expect(manifest.imports).toEqual(imports)
    expect(manifest.exports).toEqual(exports)
    expect({ kubeplan: [manifest.types], ...manifest.typesVersions["*"] }).toEqual(node10)
    expect(Object.values(entries).filter((file) => !existsSync(join(root, file)))).toEqual([])
  })
})
