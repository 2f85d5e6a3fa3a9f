import { fileURLToPath } from "node:url"
import type { Mutation } from "./mutations.ts"

export const pathOf = ({ file }: Mutation): string =>
  fileURLToPath(new URL(`../../packages/core/src/${file}`, import.meta.url))

export function mutate(source: string, { name, file, find, replace }: Mutation): string {
  const parts = source.split(find)
  if (parts.length === 2) return parts.join(replace)
  throw new Error(`"${name}" no longer applies: ${file} has ${parts.length - 1} of: ${find}`)
}
