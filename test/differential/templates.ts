// A notation for random JSON. In a template, a key that ends in "?" is there half of the time, and
// one that ends in "??" seldom. Values come from small pools, so that managers collide.
import fc from "fast-check"

export type Template = unknown

const sometimes = (arbitrary: fc.Arbitrary<unknown>, against: number) =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: against }, { arbitrary, weight: 1 })

export function from(template: Template): fc.Arbitrary<unknown> {
  if (template instanceof fc.Arbitrary) return template
  if (Array.isArray(template)) return fc.tuple(...template.map(from))
  if (typeof template !== "object" || template === null) return fc.constant(template)
  const fields = Object.entries(template).map(([key, value]) => {
    const marks = /\?*$/.exec(key)![0].length
    const arbitrary = marks === 0 ? from(value) : sometimes(from(value), marks === 1 ? 1 : 7)
    return [key.slice(0, key.length - marks), arbitrary] as const
  })
  return fc.record(Object.fromEntries(fields), { noNullPrototype: true })
}

export const weighted = (...choices: Array<readonly [number, Template]>) =>
  fc.oneof(...choices.map(([weight, choice]) => ({ weight, arbitrary: from(choice) })))

export const pick = (...choices: Array<Template>) => fc.oneof(...choices.map(from))

/** For a field that is immutable, or seldom changed. */
export const mostly = (usual: Template, ...others: Array<Template>) =>
  weighted([7, usual], [1, pick(...others)])

/** The others are mistakes. */
export const rarely = (usual: Template, ...others: Array<Template>) =>
  weighted([50, usual], [1, pick(...others)])

/** Some of the items, in any order. */
export const some = (...items: Array<Template>) =>
  fc
    .tuple(fc.tuple(...items.map(from)), fc.shuffledSubarray([...items.keys()]))
    .map(([values, order]) => order.map((index) => values[index]))

/** The first item, and some of the others. */
export const firstAnd = (first: Template, ...others: Array<Template>) =>
  fc
    .tuple(from(first), some(...others), fc.nat(others.length))
    .map(([item, rest, place]) => rest.toSpliced(place, 0, item))

export const flag = fc.boolean()
export const word = pick("a", "b", "c")
export const count = rarely(pick(0, 1, 2, 3), -1)
export const wordMap = { "a?": word, "b?": pick("a", "b", ""), "example.com/c??": word }
export const labels = rarely(wordMap, { "bad key": "a" }, { a: "bad value" })
export const quantity = rarely(
  pick(
    "1",
    2,
    "0.5",
    0.25,
    "100m",
    "1500m",
    "1024Mi",
    "1Gi",
    "1.5Gi",
    "1e3",
    "1000k",
    "0.0001",
    "+3",
  ),
  "1GB",
  "-1",
)
export const selector = {
  "matchLabels?": labels,
  "matchExpressions??": [
    rarely(
      pick({ key: "a", operator: "In", values: ["a", "b"] }, { key: "b", operator: "Exists" }),
      { key: "a", operator: "In" },
    ),
  ],
}
export const conditions = some(
  {
    type: "Ready",
    status: pick("True", "False"),
    reason: pick("A", "B"),
    message: pick("", "m"),
    lastTransitionTime: "2020-01-01T01:00:00+01:00",
  },
  {
    type: "Synced",
    status: "True",
    reason: "A",
    message: "m",
    lastTransitionTime: "2020-01-02T00:00:00Z",
  },
)
