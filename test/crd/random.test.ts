// For other schemas: CRD_SEED=1000 vitest run test/crd/random.test.ts
import { expect, it } from "vitest"
import * as Crd from "../../packages/controller/src/schema/Crd.ts"
import { describeOnRealServer } from "../support/suites.ts"
import { LIBRARIES, verdictOf } from "./libraries.ts"
import { connect } from "./server.ts"
import { dice, mutated, objectShape, valueOf } from "./shapes.ts"

const FIRST_SEED = Number(process.env.CRD_SEED ?? 0)
const SCHEMAS_PER_LIBRARY = 50

function sample(library, seed) {
  const { table, standard } = LIBRARIES[library]
  const d = dice(seed)
  const built = new Map()
  const build = (shape) => {
    if (!built.has(shape)) built.set(shape, table[shape.is](shape, build, defaultOf))
    return built.get(shape)
  }
  const accepts = (shape, value) => verdictOf(standard(build(shape)), value) !== undefined
  function defaultOf({ mode, shape }) {
    const value = mode === "default" ? valueOf(shape, d, accepts) : null
    return value !== null && accepts(shape, value) ? value : undefined
  }
  const shape = objectShape(d, 2, 2)
  const schema = standard(build(shape))
  const valid = Array.from({ length: 4 }, () => valueOf(shape, d, accepts))
  const specs = valid.flatMap((one) => [one, ...Array.from({ length: 4 }, () => mutated(one, d))])
  return { seed, schema, specs }
}

/** Shapes that clash where the variants of a union share a field, on purpose. */
const EXPECTED_REFUSAL = /variants? of a union|a value has one type/

function samples(library, firstSeed) {
  const found = []
  for (let seed = firstSeed; found.length < SCHEMAS_PER_LIBRARY; seed++) {
    expect(seed - firstSeed, "most schemas can be expressed").toBeLessThan(2 * SCHEMAS_PER_LIBRARY)
    const one = sample(library, seed)
    try {
      const names = { group: `${library}${seed}.example.com`, kind: "Sample" }
      found.push({ ...one, crd: Crd.fromSchema({ ...names, spec: one.schema }) })
    } catch (error) {
      if (!(error instanceof Crd.InvalidSchema)) throw error
      const others = error.problems.filter(
        ({ path, detail }) => !path.includes(".shared") || !EXPECTED_REFUSAL.test(detail),
      )
      expect(others, `seed ${seed}`).toEqual([])
    }
  }
  return found
}

const isObject = (value) => typeof value === "object" && value !== null

/** Whether `whole` has all that `part` has. */
function contains(whole, part) {
  if (!isObject(whole) || !isObject(part)) return whole === part
  if (Array.isArray(whole) !== Array.isArray(part)) return false
  return Object.keys(part).every((key) => contains(whole[key], part[key]))
}

/** The value less what the server removes before it judges: nulls, and the unknown field. */
function lessPruned(sent, stored) {
  if (!isObject(sent) || !isObject(stored)) return sent
  if (Array.isArray(sent)) return sent.map((item, index) => lessPruned(item, stored[index]))
  const isPruned = ([key, value]) =>
    value === null ? stored[key] !== null : key === "extra" && !(key in stored)
  const kept = Object.entries(sent).filter((entry) => !isPruned(entry))
  return Object.fromEntries(kept.map(([key, value]) => [key, lessPruned(value, stored[key])]))
}

/** Valibot and ArkType take a list for an object, which is no use to a CRD. */
const takesListForObject = (library, refusal) =>
  ["valibot", "arktype"].includes(library) && refusal.includes('must be of type object: "array"')

function disagreement(library, schema, sent, { stored, refusal }) {
  if (refusal) {
    const isWrong = verdictOf(schema, sent) && !takesListForObject(library, refusal)
    return isWrong ? `only the server refuses: ${refusal}` : undefined
  }
  const expected = verdictOf(schema, lessPruned(sent, stored))
  if (!expected) return "only the library refuses"
  if (!verdictOf(schema, stored)) return "the library refuses what is stored"
  // ArkType keeps an unknown field in its output, though not in its type.
  const output = lessPruned(expected.value, stored)
  return contains(stored, output) ? undefined : `${JSON.stringify(stored)} lacks some of the output`
}

describeOnRealServer("CRDs of random schemas", {}, (plane) => {
  it.for(Object.keys(LIBRARIES))(
    `the server takes ${SCHEMAS_PER_LIBRARY} from %s, and judges values as the library does`,
    { timeout: 300_000 },
    async (library) => {
      const server = connect(plane())
      const all = samples(library, FIRST_SEED + 100 * Object.keys(LIBRARIES).indexOf(library))
      for (const { crd, seed } of all)
        expect(await server.install(crd), `seed ${seed}`).toBeUndefined()
      const disagreements = []
      const counts = { accepted: 0, refused: 0 }
      for (const { crd, seed, schema, specs } of all) {
        await server.served(crd)
        const answers = await Promise.all(specs.map((spec) => server.judge(crd, spec)))
        for (const [index, answer] of answers.entries()) {
          counts[answer.refusal ? "refused" : "accepted"]++
          const problem = disagreement(library, schema, specs[index], answer)
          if (problem)
            disagreements.push(`seed ${seed}, ${JSON.stringify(specs[index])}: ${problem}`)
        }
      }
      expect(disagreements).toEqual([])
      expect(Math.min(counts.accepted, counts.refused)).toBeGreaterThan(250)
    },
  )
})
