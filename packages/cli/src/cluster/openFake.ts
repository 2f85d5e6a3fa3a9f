import { readFile } from "node:fs/promises"
import {
  type FakeCluster,
  fakeCluster,
  type FakeClusterOptions,
  InvalidSnapshot,
} from "kubeplan/fake"
import { ManifestError } from "kubeplan/manifests"
import { decodeText } from "#manifests"
import type { Flags } from "../usage/flags.ts"
import { fileError } from "../usage/UsageError.ts"

/** A new fake cluster, from `--snapshot` if that is given, in which the `-n` namespace exists. */
export async function openFake(flags: Flags, options: FakeClusterOptions): Promise<FakeCluster> {
  const { snapshot: file, namespace: defaultNamespace } = flags
  if (file === undefined) return fakeCluster({ ...options, defaultNamespace })
  const bytes = await readFile(file).catch((error: unknown) => {
    throw fileError(file, "read", error)
  })
  try {
    return fakeCluster({ ...options, defaultNamespace, snapshot: decodeText(bytes, file) })
  } catch (error) {
    if (!(error instanceof InvalidSnapshot)) throw error
    throw new ManifestError({ file, detail: `the snapshot cannot be opened: ${error.detail}` })
  }
}
