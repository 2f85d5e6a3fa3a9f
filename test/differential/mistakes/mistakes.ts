// Plausible mistakes: each is one change to a valid object. The generator knows the types of
// fields from the catalogue, and nothing of the rules, so a real server says which are refused.
import { bundledCatalogue } from "../../../packages/fake-backend/src/server/index.ts"
import { type Json, valueAt } from "../operations.ts"
import { clusterSpecimens } from "./clusterSpecimens.ts"
import { networkSpecimens } from "./networkSpecimens.ts"
import { podSpecimens } from "./podSpecimens.ts"
import { type Specimen, TIME } from "./specimen.ts"
import { storageSpecimens } from "./storageSpecimens.ts"

export const SPECIMENS = [
  ...podSpecimens,
  ...networkSpecimens,
  ...storageSpecimens,
  ...clusterSpecimens,
]

export interface Mistake {
  /** The field that it concerns, as `Type.field`. */
  readonly field: string
  readonly path: ReadonlyArray<string>
  readonly what: string
  /** Gives the new value at the path, or nothing to remove it. */
  readonly change: (value: Json) => Json
}

const { types, groupVersions } = bundledCatalogue()

/** The objects of the specimens' kinds among some manifests, as specimens. */
export const specimensFrom = (objects: ReadonlyArray<Json>): Array<Specimen> =>
  objects
    .filter(({ apiVersion, kind }) =>
      SPECIMENS.some(
        ({ object, name }) => !name && object.apiVersion === apiVersion && object.kind === kind,
      ),
    )
    .map(({ metadata: { labels, annotations }, ...object }) => ({
      object: JSON.parse(
        JSON.stringify({ ...object, metadata: { labels, annotations }, status: undefined }),
      ),
    }))

export const resourceOf = ({ apiVersion, kind }: Json) =>
  groupVersions
    .find((one) => one.apiVersion === apiVersion)!
    .resources.find((one) => one.kind === kind && !one.name.includes("/"))!

const fieldsOf = (type: string): Array<[name: string, type: string]> =>
  Object.entries(types[type]?.fields ?? {}).map(([name, field]) => [
    name,
    typeof field === "string" ? field : field.type,
  ])

export interface Place {
  readonly field: string
  readonly type: string
  readonly path: Array<string>
  readonly value: Json
}

/** The server sets these, or the URL does. */
const NOT_WRITTEN =
  /^(apiVersion|kind|metadata\.(?!labels|annotations|finalizers|ownerReferences).*)$/

/** Every place in a value, with the fields that its structs leave out. */
function placesIn(place: Place): Array<Place> {
  const { field, type, path, value } = place
  if (NOT_WRITTEN.test(path.join("."))) return []
  if (value === null) return []
  if (value === undefined) return [place]
  const below = /^(\[\]|\{\})/.test(type)
    ? Object.keys(value).map((key) => ({ field, key, type: type.slice(2) }))
    : fieldsOf(type).map(([key, inner]) => ({ field: `${type}.${key}`, key, type: inner }))
  return [
    place,
    ...below.flatMap(({ key, ...rest }) =>
      placesIn({ ...rest, path: [...path, key], value: value[key] }),
    ),
  ]
}

export const placesOf = ({ object }: Specimen): Array<Place> =>
  placesIn({ field: "", type: resourceOf(object).type!, path: [], value: object }).filter(
    ({ path }) => path.length > 0 && path.join() !== "metadata" && path.join() !== "status",
  )

/** The values that the specimens have for each field. */
export const KNOWN = new Map<string, Array<Json>>()
for (const { field, type, value } of SPECIMENS.flatMap(placesOf)) {
  const known = KNOWN.get(`${field} ${type}`) ?? []
  if (value !== undefined && !known.includes(value))
    KNOWN.set(`${field} ${type}`, [...known, value])
}

const SOME_VALUE: Record<string, Json> = {
  string: "Some Text",
  boolean: true,
  int32: -1,
  int64: -1,
  intOrString: 1,
  quantity: "1",
  bytes: "YQ==",
  time: TIME,
  microTime: "2020-01-01T00:00:00.000000Z",
}

export const someValue = (type: string): Json =>
  type.startsWith("[]")
    ? [someValue(type.slice(2))]
    : type.startsWith("{}")
      ? { some: someValue(type.slice(2)) }
      : (SOME_VALUE[type] ?? {})

const otherCase = (text: string) =>
  text.replace(/[a-z]/i, (letter) => (letter < "a" ? letter.toLowerCase() : letter.toUpperCase()))

type Changes = Record<string, (value: Json) => Json>

const TEXT: Changes = {
  "wrong case": otherCase,
  empty: () => "",
  "trailing space": (text) => `${text} `,
  underscore: (text) => `${text}_x`,
  "with a path": (text) => `../${text}`,
  "cut short": (text) => text.slice(0, -1),
  "too long": (text) => text.padEnd(260, "x"),
}
const NUMBER: Changes = {
  negative: () => -1,
  zero: () => 0,
  "one more": (number) => number + 1,
  "too large": () => 200_000,
}
const ADDRESS: Changes = {
  "a host name": () => "localhost",
  loopback: (text) => text.replace(/^[\d.]+/, "127.0.0.1"),
  "other family": (text) => (text.includes(":") ? "198.51.100.1" : "2001:db8::9"),
  "other network": (text) => text.replace("192.0.2", "198.51.100"),
}
const QUANTITY: Changes = {
  negative: () => "-1",
  zero: () => "0",
  fraction: () => "0.5",
  "too large": () => "100Ti",
}

function changesOf({ type, value }: Place): Changes {
  if (type === "quantity") return QUANTITY
  if (type === "bytes") return { "other bytes": () => "Yg==" }
  if (type === "time") return { later: () => "2021-01-01T00:00:00Z" }
  if (type === "microTime" || type === "raw") return {}
  if (type === "intOrString")
    return {
      ...(typeof value === "number" ? NUMBER : TEXT),
      quoted: () => "80",
      "over 100%": () => "150%",
    }
  if (type === "boolean") return { flipped: (flag) => !flag }
  if (type === "string") return /^(192\.0\.2|2001:db8)/.test(value) ? { ...TEXT, ...ADDRESS } : TEXT
  if (typeof value === "number") return NUMBER
  if (Array.isArray(value))
    return { "repeated item": (list) => [list[0], ...list], reversed: (list) => list.toReversed() }
  if (!type.startsWith("{}")) return { emptied: () => ({}) }
  const renamed = (rename: (key: string) => string) => (map: Json) =>
    Object.fromEntries(Object.entries(map).map(([key, item]) => [rename(key), item]))
  return {
    "keys in the wrong case": renamed(otherCase),
    "keys with a space": renamed((key) => `${key} x`),
  }
}

function mistakesAt(place: Place): Array<Mistake> {
  const { field, type, path, value } = place
  const known = KNOWN.get(`${field} ${type}`) ?? []
  const others = type === "string" ? known.filter((one) => one !== value).slice(0, 2) : []
  const changes: Changes =
    value === undefined
      ? { added: () => known[0] ?? someValue(type) }
      : {
          missing: () => undefined,
          ...changesOf(place),
          ...Object.fromEntries(others.map((other) => [`swapped for ${other}`, () => other])),
        }
  return Object.entries(changes)
    .filter(([, change]) => JSON.stringify(change(value)) !== JSON.stringify(value))
    .map(([what, change]) => ({ field, path, what, change }))
}

/** Many objects share their bare fields, so a mistake is made only in the first with those surroundings. */
export function mistakesIn(
  specimens: ReadonlyArray<Specimen>,
): Array<{ specimen: Specimen; mistakes: Array<Mistake> }> {
  const seen = new Set<string>()
  return specimens.map((specimen) => ({
    specimen,
    mistakes: placesOf(specimen)
      .filter(({ path, value }) => {
        const siblings = Object.keys(valueAt(specimen.object, path.slice(0, -1)))
        return (
          seen.size < seen.add(JSON.stringify([specimen.object.kind, path, value, siblings])).size
        )
      })
      .flatMap(mistakesAt),
  }))
}

/** A copy of the object with the mistake in it, unless the object has no such place. */
export function withMistake(object: Json, { path, change, what }: Mistake): Json {
  const copy = structuredClone(object)
  const [parent, key] = [valueAt(copy, path.slice(0, -1)), path.at(-1)!]
  if (!parent || (parent[key] === undefined && what !== "added")) return undefined
  const value = change(parent[key])
  if (value !== undefined) parent[key] = structuredClone(value)
  else if (Array.isArray(parent)) parent.splice(Number(key), 1)
  else delete parent[key]
  return copy
}
