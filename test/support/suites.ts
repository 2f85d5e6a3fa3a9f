import { existsSync } from "node:fs"
import { afterAll, beforeAll, describe, it } from "vitest"
import { type Binaries, findBinaries, howToGetBinaries } from "./binaries.ts"
import { type ControlPlane, type ControlPlaneOptions, startControlPlane } from "./controlPlane.ts"

/** Stands in for a suite that cannot run: a loud skip, or a failure in CI. */
export function missingPrerequisite(name: string, remedy: string): void {
  if (process.env.CI) {
    it(name, () => {
      throw new Error(`CI skips nothing, and this suite cannot run. ${remedy}`)
    })
  } else {
    process.stderr.write(`\nSKIPPED "${name}". ${remedy}\n`)
    it.skip(name, () => {})
  }
}

/** A suite that needs kubectl or helm, and no server. */
export function describeWithBinaries(
  name: string,
  { version }: Pick<ControlPlaneOptions, "version">,
  body: (binaries: Binaries) => void,
): void {
  const binaries = findBinaries(version)
  if (binaries) describe(name, () => body(binaries))
  else missingPrerequisite(name, howToGetBinaries(version))
}

/** A suite with a control plane of its own. Call `plane()` inside tests and hooks. */
export function describeOnRealServer(
  name: string,
  options: ControlPlaneOptions,
  body: (plane: () => ControlPlane) => void,
): void {
  describeWithBinaries(name, options, () => {
    let started: ControlPlane | undefined
    beforeAll(async () => {
      started = await startControlPlane(options)
    })
    afterAll(() => started?.stop())
    body(() => {
      if (!started) throw new Error("The control plane runs only during tests and hooks")
      return started
    })
  })
}

/** A suite over real installers, in the folder that KUBEPLAN_CORPUS names. */
export function describeWithCorpus(name: string, body: (corpus: string) => void): void {
  const corpus = process.env.KUBEPLAN_CORPUS
  if (corpus && existsSync(corpus)) describe(name, () => body(corpus))
  else {
    const remedy = "Set KUBEPLAN_CORPUS to a folder with public installers under manifests/."
    missingPrerequisite(name, remedy)
  }
}
