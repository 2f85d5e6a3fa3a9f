import { appendFileSync } from "node:fs"

let log

export function initialize(file) {
  log = file
}

export async function resolve(specifier, context, next) {
  const resolved = await next(specifier, context)
  appendFileSync(log, `${resolved.url}\n`)
  return resolved
}
