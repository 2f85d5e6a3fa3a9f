import { Boxed, fail } from "../values.ts"
import { define, type Overload, readsFirst } from "./Overload.ts"
import { ordering } from "./quantities.ts"

const TYPE = "kubernetes.Semver"
const NUMBER = String.raw`(0|[1-9]\d*)`
const LABELS = String.raw`([\dA-Za-z-]+(?:\.[\dA-Za-z-]+)*)`
const VERSION = new RegExp(
  String.raw`^${NUMBER}\.${NUMBER}\.${NUMBER}(?:-${LABELS})?(?:\+${LABELS})?$`,
)

/** The three numbers, and then the labels of a pre-release. */
type Version = Boxed<ReadonlyArray<bigint | string>>

/** Drops a `v` and leading zeros, and fills in a missing minor or patch number. */
function normalized(text: string): string {
  const [major = "", minor = "0", ...rest] = text.replace(/^v/, "").split(".")
  const parts = [major, minor, rest.length > 0 ? rest.join(".") : "0"]
  return parts.map((part) => part.replace(/^0+(?=\d)/, "")).join(".")
}

function parse(text: string, normalizes = false): Version | undefined {
  const [found, major = "", minor = "", patch = "", prerelease] =
    VERSION.exec(normalizes ? normalized(text) : text) ?? []
  const labels = [major, minor, patch, ...(prerelease?.split(".") ?? [])]
  const isShortWithLabels = normalizes && text.split(".").length < 3 && /[+-]/.test(text)
  if (!found || isShortWithLabels || labels.some((label) => /^0\d+$/.test(label))) return undefined
  const parts = labels.map((label) => (/^\d+$/.test(label) ? BigInt(label) : label))
  return new Boxed(TYPE, parts, parts.join("."))
}

function order({ value: left }: Version, { value: right }: Version): bigint {
  for (const [index, mine] of left.entries()) {
    const theirs = right[index]
    if (theirs === undefined) break
    if (typeof mine !== typeof theirs) return typeof mine === "bigint" ? -1n : 1n
    if (mine !== theirs) return mine < theirs ? -1n : 1n
  }
  // A release comes after its pre-releases, and a longer list of labels after a shorter one.
  const longer = BigInt(left.length - right.length)
  return left.length === 3 || right.length === 3 ? -longer : longer
}

const semver = (text: string, normalizes?: boolean): Version =>
  parse(text, normalizes) ?? fail(`${JSON.stringify(text)} is not a semantic version`)

const isSemver = (text: string, normalizes?: boolean): boolean =>
  parse(text, normalizes) !== undefined

export const semverFunctions = (): ReadonlyArray<Overload> => [
  ...define(
    {
      [`semver(string): ${TYPE}`]: semver,
      [`semver(string, bool): ${TYPE}`]: semver,
      "isSemver(string): bool": isSemver,
      "isSemver(string, bool): bool": isSemver,
    },
    readsFirst,
  ),
  ...ordering(TYPE, order),
  ...["major", "minor", "patch"].flatMap((name, index) =>
    define({ [`(${TYPE}).${name}(): int`]: ({ value }: Version) => value[index] ?? 0n }),
  ),
]
