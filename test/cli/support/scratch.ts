import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join } from "node:path"
import { afterAll } from "vitest"

/** A folder that lasts as long as the calling suite. */
export function scratchFolder() {
  const dir = mkdtempSync(join(tmpdir(), "kubeplan-scratch-"))
  afterAll(() => rmSync(dir, { recursive: true, force: true }))
  return {
    dir,
    path: (name: string): string => join(dir, name),
    /** Anything but a string is written as JSON. Gives the path. */
    write(name: string, content: unknown): string {
      const path = join(dir, name)
      mkdirSync(dirname(path), { recursive: true })
      writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content))
      return path
    },
  }
}
