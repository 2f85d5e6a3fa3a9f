const KUBERNETES_STYLE = /^v(\d+)(?:(alpha|beta)(\d+))?$/

function rankOf(version: string): ReadonlyArray<number> {
  const [found, major, stage, minor] = KUBERNETES_STYLE.exec(version) ?? []
  if (!found) return [0, 0, 0]
  return [stage === undefined ? 3 : stage === "beta" ? 2 : 1, Number(major), Number(minor ?? 0)]
}

/** Stable before beta before alpha, newest first, and then all other names alphabetically. */
export function compareVersions(left: string, right: string): number {
  const other = rankOf(right)
  const gap = rankOf(left).map((part, index) => (other[index] ?? 0) - part)
  return gap.find(Boolean) ?? (left < right ? -1 : left > right ? 1 : 0)
}
