// TypeScript's `node10` resolution reads neither `exports` nor `imports`, ours or Effect's. It gets a
// copy of the declarations in which every import is a plain path.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs"
import { dirname, join, posix } from "node:path"
import { entries, publicEntries } from "./root.js"

const SPECIFIER = /(?<=(?:\bfrom |\bimport\(|^import )")[^"]+/gm

export function writeNode10Types(dist, outdir) {
  // A set is iterated to its end, with what is added on the way.
  const reached = new Set(publicEntries.map(({ module }) => module))
  for (const module of reached) {
    const folder = posix.dirname(module)
    const declarations = readFileSync(join(dist, `${module}.d.ts`), "utf8")
    const plain = declarations.replace(SPECIFIER, (specifier) => {
      const target = specifier.startsWith(".")
        ? posix.join(folder, specifier).replace(/\.[jt]s$/, "")
        : entries.find(({ name }) => name === specifier)?.module
      if (target === undefined) return specifier.replace(/^effect\//, "effect/dist/")
      reached.add(target)
      return `./${posix.relative(folder, `${target}.js`)}`
    })
    const file = join(outdir, `${module}.d.ts`)
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(file, plain.replace(/^\/\/# sourceMappingURL=.*/m, ""))
  }
}
