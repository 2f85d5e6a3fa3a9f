const VERSION = /^v?(\d+)(?:\.(\d+))?(?:\.(\d+))?(?:-([\w.-]+))?(?:\+[\w.-]+)?$/

/** Lenient, as KUDO is: `5.7` and `v1` pass. */
export const isVersion = (text: string): boolean => VERSION.test(text)

export function numbersOf(version: string): [major: number, minor: number, patch: number] {
  const [, major = 0, minor = 0, patch = 0] = VERSION.exec(version) ?? []
  return [Number(major), Number(minor), Number(patch)]
}

function compareIdentifiers(left: string | undefined, right: string | undefined): number {
  if (left === undefined || right === undefined) return left === undefined ? -1 : 1
  const [a, b] = [/^\d+$/.test(left), /^\d+$/.test(right)]
  if (a || b) return a && b ? Number(left) - Number(right) : a ? -1 : 1
  return left < right ? -1 : left > right ? 1 : 0
}

/** Semantic versioning's order. */
export function compareVersions(left: string, right: string): number {
  const theirs = numbersOf(right)
  const order = numbersOf(left).map((number, index) => number - (theirs[index] ?? 0))
  const [a, b] = [left, right].map((version) => VERSION.exec(version)?.[4]?.split("."))
  if (a === undefined || b === undefined) order.push(Number(!a) - Number(!b))
  else order.push(...(a.length > b.length ? a : b).map((_, at) => compareIdentifiers(a[at], b[at])))
  return order.find((difference) => difference !== 0) ?? 0
}
