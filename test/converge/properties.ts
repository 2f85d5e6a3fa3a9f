import { Effect, Layer, ManagedRuntime, References } from "effect"
import fc from "fast-check"
import { Cluster, Plan, Task } from "kubeplan"
import { realCluster } from "kubeplan/k8s"
import { refOf } from "#core"
import { afterAll, beforeAll, describe, expect } from "vitest"
import { pick, property, record } from "../properties/support/property.ts"
import type { ControlPlane } from "../support/controlPlane.ts"
import { withMetadata } from "../support/objects.ts"
import { KINDS, manifestOf } from "./manifests.ts"

/** What the server allocates, and what differs between any two objects or sets. */
const INCIDENTAL = new RegExp(
  "^(status|name|uid|resourceVersion|generation|creationTimestamp|managedFields|nodePort|" +
    "healthCheckNodePort|clusterIPs|.*(controller-uid|job-name|part-of|applied|template.generation))$",
)

/** The object as plain data, without what is incidental. */
function essence(object) {
  const text = JSON.stringify(object, function (key, value) {
    if (key === "clusterIP") return value === "None" ? value : undefined
    return INCIDENTAL.test(key) && (key !== "name" || this === object.metadata) ? undefined : value
  })
  return JSON.parse(text)
}

const contentOf = (object) => ({ ...essence(object), metadata: undefined })

/** Whether all that `wanted` says holds of `live`. List items may be anywhere in the list. */
function holds(wanted, live): boolean {
  if (Array.isArray(wanted)) return wanted.every((item) => live?.some?.((it) => holds(item, it)))
  if (typeof wanted !== "object") return wanted === "" || wanted === live
  return Object.entries(wanted).every(([key, value]) =>
    key === "stringData"
      ? Object.entries(value).every(([name, text]) => live.data[name] === btoa(text))
      : holds(value, live?.[key]),
  )
}

const pathsIn = (value, path = []) =>
  Object.entries(typeof value === "object" ? value : {}).flatMap(([key, child]) => [
    [...path, key],
    ...pathsIn(child, [...path, key]),
  ])

/** The object with one part replaced by that of another manifest, as an editor would leave it. */
function edited(live, { donor, position }) {
  const { apiVersion: _version, kind: _kind, metadata: _metadata, ...body } = donor
  const copy = structuredClone(live)
  const parentIn = (root, path) => path.slice(0, -1).reduce((value, key) => value?.[key], root)
  const paths = pathsIn(body).filter(
    (path) => parentIn(copy, path) !== undefined && path.at(-1) !== "spec",
  )
  // Short paths are few, and are the edits that swap one alternative for another.
  const shallow = paths.filter((path) => typeof parentIn(body, path)[path.at(-1)] === "object")
  const choices = position % 4 === 0 || shallow.length === 0 ? paths : shallow
  const path = choices[(position >> 2) % choices.length]
  const parent = parentIn(copy, path)
  parent[Array.isArray(parent) ? Math.min(path.at(-1), parent.length) : path.at(-1)] = parentIn(
    body,
    path,
  )[path.at(-1)]
  return position % 7 === 0 ? { ...copy, ...body } : copy
}

export function convergenceProperties(plane: () => ControlPlane) {
  describe("for random manifests of the common kinds", () => {
    let runtime
    let cluster
    let count = 0
    beforeAll(async () => {
      const { layer } = realCluster({ kubeconfigPath: plane().kubeconfig })
      // The server warns about many of the edits.
      runtime = ManagedRuntime.make(
        Layer.merge(layer, Layer.succeed(References.MinimumLogLevel, "Error")),
      )
      cluster = await runtime.runPromise(Effect.service(Cluster))
    })
    afterAll(() => runtime?.dispose())

    /** This server has no garbage collector, so a StatefulSet that orphans its Pods would never go. */
    const deleteAtOnce = (ref, options) =>
      cluster.delete(ref, { ...options, propagation: "Background" })

    /** A set with one member, whose name no other case has. */
    function newMember() {
      const name = `case${count++}`
      const placed = (manifest) => withMetadata(manifest, { name, namespace: "default" })
      const warnings: Array<string> = []
      const onEvent = (event) => event.type === "Warning" && warnings.push(event.message)
      const engine = (operation) => async (manifest) => {
        const task = Task.apply("t", [placed(manifest)], { wait: false, recreate: true })
        const effect = operation(Plan.make("p", [task]), {
          set: name,
          onEvent,
          timeout: "1 minute",
        })
        const { changes } = await runtime.runPromise(
          Effect.provideService(effect, Cluster, { ...cluster, delete: deleteAtOnce }),
        )
        return changes[0]
      }
      const get = (manifest) => runtime.runPromise(cluster.get(refOf(placed(manifest))))
      const remove = (manifest) => runtime.runPromise(cluster.delete(refOf(placed(manifest))))
      return { placed, warnings, run: engine(Plan.run), diff: engine(Plan.diff), get, remove }
    }

    const pairs = pick(...KINDS).chain((kind) => fc.tuple(manifestOf(kind), manifestOf(kind)))

    property(
      "applying A and then B equals applying B alone",
      { cases: 50, reaches: ["configured", "replaced"] },
      pairs,
      async ([a, b], reach) => {
        const [moved, fresh] = [newMember(), newMember()]
        await Promise.all([moved.run(a), fresh.run(b)])
        const foreseen = await moved.diff(b)
        const { action } = await moved.run(b)
        reach(action)
        expect(foreseen.action).toBe(action)
        expect(essence(await moved.get(b))).toEqual(essence(await fresh.get(b)))
        expect((await moved.diff(b)).action).toBe("unchanged")
        expect(moved.warnings.filter((it) => it.includes("left the manifest"))).toEqual([])
        await Promise.all([moved.remove(b), fresh.remove(b)])
      },
    )

    const editedMembers = pick(...KINDS).chain((kind) =>
      record({
        manifest: manifestOf(kind),
        edits: fc.array(record({ donor: manifestOf(kind), position: fc.noBias(fc.nat(9999)) }), {
          minLength: 1,
          maxLength: 4,
        }),
      }),
    )

    property(
      "a member comes back after hand edits",
      { cases: 50, reaches: ["made invalid", "left valid"] },
      editedMembers,
      async ({ manifest, edits }, reach) => {
        const member = newMember()
        const attempt = (effect) => runtime.runPromise(Effect.result(effect))
        await member.run(manifest)
        for (const edit of edits) {
          const changed = edited(await member.get(manifest), edit)
          // `kubectl replace` also takes the set's marks off.
          const { labels, annotations: ours } =
            edit.position % 5 === 0 ? manifest.metadata : changed.metadata
          const annotations = { ...ours, note: "theirs" }
          // The server refuses some edits, as it would refuse a person.
          await attempt(
            cluster.update(withMetadata(changed, { labels, annotations }), {
              fieldManager: "kubectl-edit",
            }),
          )
        }
        const before = await member.get(manifest)
        const plain = await attempt(
          cluster.apply(member.placed(manifest), { force: true, dryRun: true }),
        )
        const isInvalid = plain.failure?._tag === "InvalidObject"
        reach(isInvalid ? "made invalid" : "left valid")

        const foreseen = await member.diff(manifest)
        const { action, reason = "" } = await member.run(manifest)
        const after = await member.get(manifest)
        expect(holds(manifest, after), JSON.stringify(essence(after))).toBe(true)
        expect(foreseen.action).toBe(action)
        if (action !== "replaced") {
          expect(after.metadata.annotations.note).toBe(before.metadata.annotations.note)
          expect(reason.includes('of "kubectl-edit"') && !isInvalid, reason).toBe(false)
          if (reason) expect(foreseen.reason).toBe(reason)
          // Two things make our apply differ from a plain one: stringData, and the account's alias.
          const isPlain =
            !manifest.stringData && !JSON.stringify(manifest).includes('"serviceAccount"')
          if (isInvalid && isPlain) expect(reason).toContain("which made the object invalid")
          // Where a plain apply works, nothing more than its result may happen.
          if (plain.success && isPlain)
            expect(contentOf(after)).toEqual(contentOf(plain.success.object))
        }
        expect((await member.run(manifest)).action).toBe("unchanged")
        await member.remove(manifest)
      },
    )
  })
}
