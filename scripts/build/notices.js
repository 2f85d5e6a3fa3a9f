import { readdirSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { root } from "./root.js"

/** Writes the licences of the bundled packages, which must travel with their code. */
export function writeNotices(outdir, { outputs }) {
  const folders = Object.values(outputs)
    .flatMap(({ inputs }) => Object.keys(inputs))
    .flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? [])
  const texts = [...new Set(folders)].map((folder) => {
    const read = (file) => readFileSync(join(root, folder, file), "utf8")
    const { name, version, license } = JSON.parse(read("package.json"))
    const files = readdirSync(join(root, folder)).filter((file) =>
      /^(licen[cs]e|notice)/i.test(file),
    )
    return [`${name} ${version} (${license})`, ...files.map(read)].join("\n\n")
  })
  writeFileSync(join(outdir, "THIRD-PARTY-NOTICES.txt"), texts.join(`\n\n${"-".repeat(80)}\n\n`))
}
