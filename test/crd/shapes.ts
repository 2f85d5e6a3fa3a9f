// Random schemas in a form that no library owns, and values that are valid or have one mistake.
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus"
import { uniformInt } from "pure-rand/distribution/uniformInt"

export function dice(seed: number) {
  const generator = xoroshiro128plus(seed)
  generator.jump()
  const int = (least, most) => uniformInt(generator, least, most)
  const pick = (choices) => choices[int(0, choices.length - 1)]
  const chance = (percent) => int(1, 100) <= percent
  const maybe = (choices) => (chance(45) ? pick(choices) : undefined)
  const some = (choices, least, most) => {
    const left = [...choices]
    return Array.from(
      { length: int(least, most) },
      () => left.splice(int(0, left.length - 1), 1)[0],
    )
  }
  return { int, pick, chance, maybe, some }
}

const PATTERNS = [
  /^[a-z]+$/,
  /^ab/i,
  /^\S+$/,
  /^.{2,3}$/,
  /\u00e9|\d/,
  /^(?!ab)[a-z]*$/,
  /^(?=.*\d)(?=.*[a-z])\w+$/,
  /^(?<head>a)[\s\w-]*$/,
]
const FORMATTED = {
  email: "ann@example.com",
  uuid: "123e4567-e89b-42d3-a456-426614174000",
  url: "https://example.com/a",
  ipv4: "192.0.2.1",
  timestamp: "2024-02-29T12:00:00Z",
}
const TEXTS = ["", "a", "ab", "AB", "abc", "b1", "a b", "a\u00a0b", "a\r", "é", "xyzzy", "/a", "7"]
const NUMBERS = [-3, -2.5, -1, -0.5, 0, 0.25, 0.5, 1, 1.5, 2, 2.5, 3, 4, 6, 10, 97]
const JUNK = [null, true, false, 1, 1.5, 97, "a", "", [], ["a"], {}]
const NAMES = ["a", "b", "size", "name", "type", "items", "default", "with-dash", "with.dot"]

const stringShape = (d) => ({
  is: "string",
  min: d.maybe([1, 2]),
  max: d.maybe([3, 4]),
  pattern: d.maybe(PATTERNS),
})

const numberShape = (d, isInteger = d.chance(50)) => ({
  is: "number",
  isInteger,
  min: d.maybe([-2.5, -1, -0.5, 0, 0.5, 1]),
  max: d.maybe([2.5, 4, 6, 1e30]),
  isOpen: d.chance(40),
  step: isInteger && d.chance(20) ? 2 : undefined,
})

const literals = (d, pool) => ({ is: "literals", values: d.some(pool, 1, 3) })

function scalarShape(d) {
  return d.pick([
    () => stringShape(d),
    () => stringShape(d),
    () => numberShape(d),
    () => numberShape(d),
    () => ({ is: "boolean" }),
    () => ({ is: "format", format: d.pick(Object.keys(FORMATTED)) }),
    () => literals(d, d.pick([TEXTS, NUMBERS, ["a", "auto", 1, 0]])),
    () => ({ is: "union", of: [numberShape(d, true), stringShape(d)] }),
    () => ({ is: "union", of: [numberShape(d, true), literals(d, ["a", "auto", "7"])] }),
    () => ({ is: "union", of: [stringShape(d), stringShape(d)] }),
    () => ({ is: "union", of: [numberShape(d), numberShape(d)] }),
  ])()
}

function fieldsOf(d, depth, { defaults = true, least = 1 } = {}) {
  return d.some(NAMES, least, 4).map((name) => {
    const shape = anyShape(d, depth)
    const mode = d.pick(["required", "required", "optional", defaults ? "default" : "optional"])
    // A library lets a key of unknown type be missing, or not, whatever its JSON Schema says.
    return { name, shape, mode: shape.is === "unknown" ? "optional" : mode }
  })
}

export const objectShape = (d, depth, least = 1) => ({
  is: "object",
  fields: fieldsOf(d, depth, { least }),
  others: d.pick(["pruned", "pruned", "forbidden", "kept"]),
})

function taggedShape(d, depth) {
  const others = d.pick(["pruned", "forbidden"])
  const shared = d.pick([stringShape, numberShape, scalarShape, (it) => objectShape(it, 0)])
  const of = d.some(["s3", "gcs", "disk"], 2, 3).map((tag) => {
    const own = fieldsOf(d, depth, { defaults: false }).slice(0, 2)
    const shape = d.chance(25) ? { is: "nullable", of: shared(d) } : shared(d)
    const fields = [
      { name: "tag", mode: "required", shape: { is: "literals", values: [tag] } },
      { name: "shared", mode: d.pick(["required", "optional"]), shape },
      ...own.map((field) => ({ ...field, name: `${tag}-${field.name}` })),
    ]
    return { is: "object", fields, others }
  })
  return { is: "tagged", of }
}

function anyShape(d, depth) {
  const below = () => anyShape(d, depth - 1)
  const shape =
    depth <= 0 || d.chance(45)
      ? scalarShape(d)
      : d.pick([
          () => objectShape(d, depth - 1),
          () => taggedShape(d, depth - 1),
          () => ({ is: "list", of: below(), min: d.maybe([1]), max: d.maybe([2]) }),
          () => ({ is: "tuple", of: scalarShape(d) }),
          () => ({ is: "map", of: below() }),
          () => ({ is: "unknown" }),
        ])()
  if (shape.is === "unknown") return shape
  if (d.chance(15)) return { is: "nullable", of: shape }
  return d.chance(10) ? { is: "named", of: shape } : shape
}

/** A value of the shape's form. Its scalars are chosen among those that `accepts` takes. */
export function valueOf(shape, d, accepts) {
  const below = (one = shape.of) => valueOf(one, d, accepts)
  const among = (pool) => {
    const valid = pool.filter((value) => accepts(shape, value))
    return d.pick(valid.length > 0 ? valid : pool)
  }
  switch (shape.is) {
    case "string":
      return among(TEXTS)
    case "number":
      return among(NUMBERS)
    case "boolean":
      return d.chance(50)
    case "format":
      return FORMATTED[shape.format]
    case "literals":
      return d.pick(shape.values)
    case "unknown":
      return d.pick([...JUNK, { deep: { er: [null] } }])
    case "nullable":
      return d.chance(35) ? null : below()
    case "named":
      return below()
    case "union":
    case "tagged":
      return below(d.pick(shape.of))
    case "list":
      return Array.from({ length: d.int(shape.min ?? 0, 2) }, () => below())
    case "tuple":
      return [below(), below()]
    case "map":
      return Object.fromEntries(d.some(["k", "a.b/c"], 0, 2).map((key) => [key, below()]))
    default: {
      const given = shape.fields.filter(({ mode }) => mode === "required" || d.chance(60))
      return Object.fromEntries(given.map((field) => [field.name, below(field.shape)]))
    }
  }
}

/** The value with one part replaced, removed or added. */
export function mutated(value, d, isRoot = true) {
  const keys = typeof value === "object" && value !== null ? Object.keys(value) : []
  if (keys.length > 0 && d.chance(isRoot ? 90 : 75)) {
    const key = d.pick(keys)
    return Object.assign(structuredClone(value), { [key]: mutated(value[key], d, false) })
  }
  if (!isRoot && d.chance(30)) return d.pick(JUNK)
  if (typeof value === "string") return d.pick([...TEXTS, "s3", "gcs"])
  if (typeof value === "number") return d.pick(NUMBERS)
  if (Array.isArray(value)) return d.chance(50) ? value.slice(1) : [...value, ...value]
  if (keys.length === 0 && !isRoot) return d.pick(JUNK)
  if (d.chance(30)) return { ...value, extra: 1 }
  const gone = keys.length > 0 && d.pick(keys)
  return Object.fromEntries(Object.entries(value).filter(([key]) => key !== gone))
}
