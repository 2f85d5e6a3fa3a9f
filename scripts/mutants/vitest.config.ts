import { fileURLToPath } from "node:url"
import { mergeConfig, normalizePath, type Plugin } from "vite"
import base from "../../vitest.config.ts"
import { mutate, pathOf } from "./mutate.ts"
import { MUTATIONS } from "./mutations.ts"

const mutation = MUTATIONS.find(({ name }) => name === process.env.KUBEPLAN_MUTATION)
const mutatedFile = mutation && normalizePath(pathOf(mutation))

/** Changes the source as it is loaded. No file is touched. */
const mutating: Plugin = {
  name: "mutate",
  enforce: "pre",
  transform: (source, id) =>
    mutation && id === mutatedFile ? mutate(source, mutation) : undefined,
  // All runs share one cache of compiled files, which must neither serve nor store this one.
  configureVitest: ({ defineCacheKeyGenerator }) =>
    defineCacheKeyGenerator(({ id }) => (id === mutatedFile ? false : undefined)),
}

export default mergeConfig(base, {
  root: fileURLToPath(new URL("../..", import.meta.url)),
  plugins: [mutating],
  test: { fsModuleCache: true },
})
