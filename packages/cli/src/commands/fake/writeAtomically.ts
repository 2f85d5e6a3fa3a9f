import { realpath, rename, rm, stat, writeFile } from "node:fs/promises"
import { fileError } from "../../usage/UsageError.ts"

/** Whoever polls for the file never sees half of it. Only its owner may read it. */
export async function writeAtomically(file: string, text: string): Promise<void> {
  const target = await realpath(file).catch(() => file)
  const draft = `${target}.${process.pid}.tmp`
  try {
    const existing = await stat(file).catch(() => undefined)
    // A pipe or a device, such as /dev/stdout, must not be replaced.
    if (existing && !existing.isFile()) return await writeFile(file, text)
    await writeFile(draft, text, { mode: 0o600, flag: "wx" })
    await rename(draft, target)
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {})
    throw fileError(file, "written", error)
  }
}
