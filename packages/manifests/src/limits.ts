import { ManifestError } from "./ManifestError.ts"

const MAX_INPUT_MIB = 128

/** Of all the input of one call. */
export const MAX_INPUT_BYTES = MAX_INPUT_MIB * 1024 * 1024

/** Several times as deep as the deepest CRD schemas, and well within the call stack. */
export const MAX_DEPTH = 256

export const TOO_DEEP = `values are nested more than ${MAX_DEPTH} levels deep`

export const tooLarge = (file: string): ManifestError =>
  new ManifestError({ file, detail: `the input is larger than the limit of ${MAX_INPUT_MIB} MiB` })
