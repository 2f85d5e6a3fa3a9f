import { mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { Extractor, ExtractorConfig } from "@microsoft/api-extractor"
import { tsc } from "../docs/typeCheck.ts"
import { runCommand } from "../support/command.ts"
import { entries, publicNames, root } from "./repository.ts"

export const REPORT_FILE = join(root, "api/kubeplan.api.md")

const declarationOf = (source: string) => source.replace(/\.ts$/, ".d.ts")

/** API Extractor reads one entry, so each public one becomes a namespace of that. */
async function writeDeclarations(dir: string): Promise<void> {
  const flags = ["--noCheck", "--emitDeclarationOnly", "--declarationMap", "false"]
  const project = ["-p", join(root, "tsconfig.build.json"), "--outDir", join(dir, "packages")]
  const { exitCode, stdout } = await runCommand(process.execPath, [tsc, ...project, ...flags])
  if (exitCode !== 0) throw new Error(stdout)
  const lines = publicNames.map((name) => {
    const file = entries[name].replace(/\.ts$/, ".js")
    return `import * as ${name.replaceAll("/", "_")} from "${file}"\nexport { ${name.replaceAll("/", "_")} }\n`
  })
  writeFileSync(join(dir, "index.d.ts"), lines.join(""))
  writeFileSync(join(dir, "package.json"), '{ "name": "kubeplan", "type": "module" }')
  symlinkSync(join(root, "node_modules"), join(dir, "node_modules"))
}

/** Every export of every public entry, with all the types that they lead to. */
export async function apiReport(): Promise<string> {
  const dir = mkdtempSync(join(tmpdir(), "kubeplan-api-"))
  try {
    await writeDeclarations(dir)
    const paths = Object.fromEntries(
      Object.entries(entries).map(([name, file]) => [name, [declarationOf(file)]]),
    )
    const compilerOptions = {
      module: "nodenext",
      target: "es2023",
      strict: true,
      skipLibCheck: true,
      types: [],
      paths,
    }
    const unreported = { default: { logLevel: "none" } }
    const config = ExtractorConfig.prepare({
      configObjectFullPath: undefined,
      packageJsonFullPath: join(dir, "package.json"),
      configObject: {
        projectFolder: dir,
        mainEntryPointFilePath: join(dir, "index.d.ts"),
        newlineKind: "lf",
        compiler: { overrideTsconfig: { compilerOptions, files: ["index.d.ts"] } },
        apiReport: {
          enabled: true,
          reportFolder: dir,
          reportTempFolder: join(dir, "new"),
          includeForgottenExports: true,
        },
        messages: { extractorMessageReporting: unreported, tsdocMessageReporting: unreported },
      },
    })
    Extractor.invoke(config, {
      localBuild: true,
      messageCallback: (message) => (message.handled = true),
    })
    const report = readFileSync(join(dir, "new", "kubeplan.api.md"), "utf8")
    return report.replaceAll(/^ *\/\/ (@public|\(undocumented\)).*\n/gm, "")
  } finally {
    rmSync(dir, { recursive: true, force: true })
  }
}
