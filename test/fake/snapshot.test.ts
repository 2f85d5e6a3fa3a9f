import { readFileSync } from "node:fs"
import { Effect } from "effect"
import { fakeCluster, InvalidSnapshot } from "kubeplan/fake"
import { describe, expect, it } from "vitest"
import { toBase64 } from "#core"
import { captureCluster } from "#fake"
import { realTransport } from "#k8s"
import { LEGACY_VERSION } from "../support/binaries.ts"
import {
  brokenApiService,
  configMap,
  crd,
  deployment,
  job,
  secret,
  service,
  widget,
  withMetadata,
} from "../support/objects.ts"
import { describeOnRealServer } from "../support/suites.ts"
import { connect, ownedBy } from "./connect.ts"

const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8")

describe("a snapshot", () => {
  it("restores the objects, the time and the work in progress", async () => {
    const original = fakeCluster({
      crds: [crd()],
      objects: [
        deployment("d"),
        service("s"),
        job("j", undefined, { ttlSecondsAfterFinished: 60 }),
      ],
    })
    original.apply(ownedBy(configMap("child"), original.apply(widget("w"))))
    original.markFailed(deployment("d"))
    await original.advance("30 seconds")
    const snapshot = original.snapshot()
    const restored = fakeCluster({ snapshot: JSON.stringify(snapshot) })
    expect(restored.snapshot()).toEqual(snapshot)

    const added = restored.apply(service("t"))
    expect(original.objects().map(({ metadata }) => metadata.uid)).not.toContain(added.metadata.uid)
    restored.delete(widget("w"))
    await restored.advance("30 seconds")
    expect([restored.list("ConfigMap"), restored.list("Job")]).toEqual([[], []])
    expect(original.snapshot()).toEqual(snapshot)
  })

  it("of format version 1 always opens", async () => {
    const cluster = fakeCluster({ snapshot: fixture("snapshot-v1.json") })
    expect(cluster.get(widget("w"))?.spec).toEqual({ size: 1 })
    await expect(connect(cluster).apply(widget("w", { size: 2 }))).rejects.toMatchObject({
      _tag: "FieldConflict",
    })
    cluster.delete(widget("w"))
    expect(cluster.get(configMap("child"))).toBeUndefined()
  })

  const whole = fakeCluster({ objects: [secret("s", { k: "CANARY" })] }).snapshot()
  const [first] = whole.objects
  it.each([
    [JSON.stringify(whole).slice(0, -20), /not JSON, or it was cut short/],
    ["[]", /"format"/],
    [{ ...whole, version: 2 }, /version 2 .* upgrade kubeplan/],
    [{ ...whole, version: "1" }, /"version"/],
    [{ ...whole, time: "soon" }, /"time"/],
    [{ ...whole, resourceVersion: 0 }, /is newer than the snapshot/],
    [{ ...whole, objects: {} }, /"objects" is not a list/],
    [{ ...whole, objects: [first, configMap("a")] }, /objects\[1\] has no metadata.uid/],
    [{ ...whole, objects: [first, first] }, /there twice/],
    [{ ...whole, objects: [withMetadata(first, { finalizers: "x" })] }, /finalizers/],
    [{ ...whole, objects: [withMetadata(first, { ownerReferences: [null] })] }, /ownerReferences/],
    [
      {
        ...whole,
        objects: [
          {
            ...first,
            apiVersion: "apiextensions.k8s.io/v1",
            kind: "CustomResourceDefinition",
            spec: 3,
          },
        ],
      },
      /CustomResourceDefinition/,
    ],
    [{ ...whole, catalogue: { types: {} } }, /catalogue/],
  ])("that is damaged or newer is refused: %#", (snapshot, message) => {
    expect(() => fakeCluster({ snapshot })).toThrow(InvalidSnapshot)
    expect(() => fakeCluster({ snapshot })).toThrow(message)
  })
})

for (const version of [undefined, LEGACY_VERSION]) {
  describeOnRealServer(
    `a capture of a real cluster (${version ?? "current"})`,
    { version },
    (plane) => {
      const capture = (user, options?) =>
        Effect.runPromise(
          Effect.scoped(
            Effect.flatMap(
              realTransport({ kubeconfigPath: plane().kubeconfigs[user] }),
              (transport) => captureCluster(transport, options),
            ),
          ),
        )
      const typed = crd("Widget", {
        versions: ["v1", "v2"],
        schema: {
          type: "object",
          properties: {
            spec: { type: "object", properties: { size: { type: "integer", default: 3 } } },
          },
        },
      })
      const apply = (...items) =>
        plane().kubectl(["apply", "-f", "-"], { input: { apiVersion: "v1", kind: "List", items } })

      it("has its kinds and schemas, and no objects unless asked", async () => {
        await apply(typed, configMap("a"), brokenApiService())
        await plane().kubectl(["wait", "--for=condition=Established", "crd", "--all"])
        const { snapshot, omissions } = await capture("audited")
        expect(omissions).toEqual([expect.stringContaining("broken.example.com/v1")])
        expect(
          plane()
            .auditLog()
            .filter(({ verb }) => verb !== "get" && verb !== "list"),
        ).toEqual([])

        const cluster = fakeCluster({
          snapshot: JSON.stringify(fakeCluster({ snapshot }).snapshot()),
        })
        const client = connect(cluster)
        expect(cluster.list("ConfigMap")).toEqual([])
        expect((await client.apply(widget("w", {}))).spec).toEqual({ size: 3 })
        await expect(client.apply(widget("w", { size: "big" }))).rejects.toMatchObject({
          _tag: "InvalidObject",
        })
        expect((await client.call((api) => api.serverVersion)).minor).toBe(version ? 24 : 34)
        expect(
          (await client.resolve({ apiVersion: "policy/v1beta1", kind: "PodDisruptionBudget" }))
            ._tag,
        ).toBe(version ? "Served" : "OtherVersions")
        const newer = client.apply(job("j", undefined, { podReplacementPolicy: "Failed" }))
        expect(
          await newer.then(
            () => "stored",
            (error) => error._tag,
          ),
        ).toBe(version ? "InvalidObject" : "stored")
        await client.apply(deployment("d"))
        expect([
          cluster.get(deployment("d"))?.status.readyReplicas,
          cluster.get(job("j"))?.status.succeeded,
        ]).toEqual([1, version ? undefined : 1])
      })

      it("has its objects when asked, and no Secret value in any place", async () => {
        const password = 'CANARY-"long"'
        const noted = (object, note) =>
          withMetadata(object, { annotations: { note, plain: "kept" } })
        await apply(
          noted(secret("s", { password, pin: "Zq9" }), "pin Zq9"),
          noted(configMap("plain"), `it is ${password}`),
          noted(configMap("encoded"), toBase64(password)),
          noted(configMap("embedded"), JSON.stringify(secret("gone", { old: "CANARY-old" }))),
          deployment("d"),
          widget("w"),
        )
        const { snapshot } = await capture("audited", { objects: true })
        expect(JSON.stringify(snapshot.objects)).not.toMatch(/CANARY|Q0FOQVJZ|Zq9|WnE5/)

        const cluster = fakeCluster({ snapshot, workloads: "manual" })
        expect(cluster.get(secret("s", {}))?.data).toEqual({ password: "", pin: "" })
        expect(cluster.get(configMap("plain"))?.metadata.annotations).toEqual({ plain: "kept" })
        for (const object of [deployment("d"), widget("w")]) {
          const live = await plane().kubectl(
            ["get", "-f", "-", "-o", "json", "--show-managed-fields"],
            { input: object },
          )
          expect(cluster.get(object)).toEqual(JSON.parse(live).items[0])
        }
      })

      it("fails rather than leave out CRDs that it may not read", async () => {
        await expect(capture("limited")).rejects.toMatchObject({ _tag: "Forbidden" })
      })
    },
  )
}
