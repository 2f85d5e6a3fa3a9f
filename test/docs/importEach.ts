// Imports the modules named by its arguments in turn, and writes what came of each beside it.
import { writeFileSync } from "node:fs"
import { pathToFileURL } from "node:url"
import { inspect } from "node:util"

for (const file of process.argv.slice(2)) {
  const report = (problem: string) => writeFileSync(`${file}.result`, problem)
  report("it never finished")
  try {
    await import(pathToFileURL(file).href)
    report(process.exitCode ? `it set the exit code to ${process.exitCode}` : "")
  } catch (error) {
    report(inspect(error))
  }
  process.exitCode = 0
}
