import fc from "fast-check"
import { Cluster, type KubeObject, Plan, Task } from "kubeplan"
import { expect } from "vitest"
import { crd } from "../../support/objects.ts"
import { APPLIED, PART_OF } from "./objects.ts"
import { type Gate, type Run, through } from "./process.ts"
import { pick, record } from "./property.ts"

/** Takes any content. `v1-4-0` is served, and neither preferred nor stored. */
export const ANYTHING = crd("Anything", { versions: ["v1", "v1-4-0"] })

/** Text that a serializer, the server's YAML parser or a careless merge is known to get wrong. */
const AWKWARD = [
  ["", " ", "0644", "yes", "null", "~", "1e3", "<<", "a: b", "#", "/", "\\", '"', "a.b", "*"],
  ["\n", "\t", "\u0000", "\u007f", "\u0085", "\u0090", "\u2028", "\ufeff", "\ufffe", "😀"],
  ["__proto__", "constructor", "toString", "toJSON", "from", "_from", "default", "stringData"],
].flat()

const texts = fc.oneof(pick(...AWKWARD), fc.string({ unit: "binary", maxLength: 8 }))

const { fields } = fc.letrec<{ value: unknown; fields: object }>((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    pick<unknown>(false, 0, "", null, [], {}, true),
    texts,
    fc.maxSafeInteger(),
    fc.double({ noNaN: true, min: -1e15, max: 1e15 }).filter((it) => !Object.is(it, -0)),
    fc.array(tie("value"), { maxLength: 4 }),
    tie("fields"),
  ),
  fields: fc.array(fc.tuple(texts, tie("value")), { maxLength: 5 }).map(Object.fromEntries),
}))

export const fidelityCases = record({
  version: pick("v1", "v1-4-0"),
  /** The second is applied over the first. */
  specs: fc.array(fields, { minLength: 1, maxLength: 2 }),
  note: texts,
  inSet: fc.boolean(),
  via: pick("apply", "toggle", "custom"),
})

type FidelityCase = typeof fidelityCases extends fc.Arbitrary<infer A> ? A : never

function frozen<A>(value: A): A {
  if (typeof value === "object" && value !== null) Object.values(value).forEach(frozen)
  return Object.freeze(value)
}

/** Text, because deep equality stumbles over keys such as `constructor`. */
const sorted = (value: unknown): string =>
  JSON.stringify(value, (_, field) =>
    typeof field === "object" && field !== null && !Array.isArray(field)
      ? Object.fromEntries(Object.entries(field).sort(([a], [b]) => (a < b ? -1 : 1)))
      : field,
  )

function withoutOurAdditions({ metadata, ...content }: KubeObject): object {
  const { namespace: _, resourceVersion: __, labels = {}, annotations = {}, ...rest } = metadata
  const { [PART_OF]: _set, ...otherLabels } = labels
  const { [APPLIED]: _mark, ...otherAnnotations } = annotations
  return { ...content, metadata: { ...rest, labels: otherLabels, annotations: otherAnnotations } }
}

export async function expectFidelity(run: Run, name: string, input: FidelityCase): Promise<void> {
  const { version, specs, note, inSet, via } = input
  const ref = { apiVersion: `example.com/${version}`, kind: "Anything", name }
  for (const [index, spec] of specs.entries()) {
    const { apiVersion, kind } = ref
    const metadata = { name, labels: { empty: "" }, annotations: { note } }
    // Frozen, so that any attempt to change the caller's object throws.
    const objects = frozen([{ apiVersion, kind, metadata, spec, unknown: false }])
    const task =
      via === "custom"
        ? Task.custom("it", (context) => context.apply(objects))
        : via === "toggle"
          ? Task.toggle("it", true, objects)
          : Task.apply("it", objects)
    const sent: Array<KubeObject> = []
    const listen: Gate = ({ verb, subject }, request) => {
      if (verb === "apply" && (subject as KubeObject).kind === kind)
        sent.push(subject as KubeObject)
      return request
    }
    const options = { set: inSet ? name : undefined, alwaysApply: true }
    await run(through(listen)(Plan.run(Plan.make("main", [task]), options)))
    expect(sent.map(withoutOurAdditions).map(sorted)).toEqual(objects.map(sorted))
    if (index > 0) continue

    // Only after a creation: how a later apply merges with what is there is up to the server.
    const stored = await run(Cluster.use((cluster) => cluster.get(ref)))
    expect(sorted(stored?.["spec"])).toBe(sorted(spec))
    expect(stored).toMatchObject({ apiVersion, metadata, unknown: false })
  }
}
