// Mistakes that a seed draws, so that there are always some that the fake has not met.
import { seededRandom } from "../../../packages/fake-backend/src/time/seeded.ts"
import type { Json } from "../operations.ts"
import { KNOWN, type Mistake, type Place, placesOf, someValue } from "./mistakes.ts"
import type { Specimen } from "./specimen.ts"

type Pick = <A>(choices: ReadonlyArray<A>) => A

const NUMBERS = [
  -2_147_483_648, -1000, -2, 0, 1, 2, 10, 59, 100, 101, 256, 512, 599, 1001, 3601, 65_535, 65_536,
  86_401, 100_001, 1_000_000_001, 2_147_483_647,
]
const QUANTITIES = ["-1Mi", "1m", "100m", "1.5", "3", "1e3", "1Ki", "500M", "8Ei", "1GB", "1mb"]
const WORDS = ["*", "-", ".", "..", "/", "0", "1%", "true", "none", "None", "default", "a,b", "a=b"]
const STRAY = Array.from("-_./:@*% A0é\n")
const TIMES = ["1970-01-01T00:00:00Z", "2019-06-01T12:00:00+02:00", "2020-01-01", "yesterday"]

const TEXTS = [...KNOWN].flatMap(([key, values]) => (key.endsWith(" string") ? values : []))

function mistyped(text: string, pick: Pick): string {
  const at = pick([0, text.length, pick(Array.from({ length: text.length + 1 }, (_, n) => n))])
  const [before, after] = [text.slice(0, at), text.slice(at)]
  return pick([
    before + pick(STRAY) + after,
    before + pick(STRAY) + after,
    before + after.slice(1),
    pick([text.toUpperCase(), text.toLowerCase()]),
    text.padEnd(pick([16, 53, 64, 129, 254, 1025]), "a"),
    pick(["https://", "kubernetes.io/", "example.com/"]) + text,
    pick(WORDS),
    pick(TEXTS),
  ])
}

function valueFor({ field, type, value }: Place, pick: Pick): Json {
  const elsewhere = KNOWN.get(`${field} ${type}`) ?? [someValue(type)]
  const start = value ?? pick(elsewhere)
  if (type === "quantity") return pick(QUANTITIES)
  if (type === "time") return pick(TIMES)
  if (type === "boolean") return !value
  if (typeof start === "number") return pick(NUMBERS)
  if (type === "string" || type === "intOrString")
    return pick([mistyped(start, pick), mistyped(start, pick), pick(elsewhere)])
  const other = pick(elsewhere)
  if (Array.isArray(start)) return pick([other, [...start, ...other]])
  if (!type.startsWith("{}")) return start instanceof Object ? { ...start, ...other } : other
  const [key, item] = pick(Object.entries(start)) ?? ["a", "b"]
  return { ...start, [mistyped(key, pick)]: item }
}

export function randomMistakesIn(specimen: Specimen, seed: string, count: number): Array<Mistake> {
  const random = seededRandom(seed, "mistakes")
  const pick: Pick = (choices) => choices[Math.floor(random() * choices.length)]!
  const all = placesOf(specimen)
  // Most places are absent fields, and most mistakes are made in what was written.
  const written = all.filter(({ value }) => value !== undefined)
  return Array.from({ length: count }, () => {
    const place = pick(pick([all, written, written])) ?? pick(all)
    const value = valueFor(place, pick)
    const what = place.value === undefined ? "added" : "replaced"
    return { field: place.field, path: place.path, what, change: () => value }
  })
}
