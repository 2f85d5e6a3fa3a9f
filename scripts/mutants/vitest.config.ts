import { fileURLToPath } from "node:url"
import { mergeConfig, normalizePath, type Plugin } from "vite"
import base from "../../vitest.config.ts"
import { mutate, pathOf } from "./mutate.ts"
import { MUTATIONS } from "./mutations.ts"

const mutation = MUTATIONS.find(({ name }) => name === process.env.KUBEPLAN_MUTATION)

/** Changes the source as it is loaded. No file is touched. */
const mutating: Plugin = {
  name: "mutate",
  enforce: "pre",
  transform: (source, id) =>
    mutation && id === normalizePath(pathOf(mutation)) ? mutate(source, mutation) : undefined,
}

export default mergeConfig(base, {
  root: fileURLToPath(new URL("../..", import.meta.url)),
  plugins: [mutating],
  // The cache would serve the file as it is on disk.
  test: { fsModuleCache: mutation === undefined },
})
