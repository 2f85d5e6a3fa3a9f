// What the fake shows to other clients, beside what a real server shows.
import { readFileSync } from "node:fs"
import { get } from "node:https"
import { buffer } from "node:stream/consumers"
import { afterAll, beforeAll, expect, it } from "vitest"
import { decodeProtobuf } from "../../../packages/fake-backend/src/http/protobuf/decodeProtobuf.ts"
import { builtInPrinter } from "../../../packages/fake-backend/src/http/tables/builtIn.ts"
import { differences } from "../../differential/mask.ts"
import { Pair, until } from "../../differential/Pair.ts"
import { COMPARED_SERVER, connect } from "../../differential/realServer.ts"
import { DEFAULT_VERSION } from "../../support/binaries.ts"
import { describeOnRealServer } from "../../support/suites.ts"
import { collections, samples, storeSamples } from "./samples.ts"
import { servedTo } from "./served.ts"
import { scripts } from "./subresourceScripts.ts"

const TABLE = "application/json;as=Table;v=v1;g=meta.k8s.io"

/** JSON has a null for some of the fields that protobuf leaves out. */
const withoutNulls = (value) =>
  JSON.parse(JSON.stringify(value), function (_key, inner) {
    return inner === null && !Array.isArray(this) ? undefined : inner
  })

/** The two sides read the clock at different moments. */
const withoutAges = (cells) =>
  cells.map((cell) => (/^(\d+m)?\d+[sm]$/.test(cell) ? "<a moment>" : cell))

describeOnRealServer(
  "the fake and a real server, to any client",
  { ...COMPARED_SERVER, version: DEFAULT_VERSION },
  (plane) => {
    let real
    const read = async (path, accept = "application/json", query = {}) =>
      (await real.send({ method: "GET", path, query, headers: { accept } })).body
    beforeAll(async () => {
      real = connect(plane())
      await storeSamples(real)
    })
    afterAll(() => real.close())

    function readProtobuf(path) {
      const { url, caFile, tokens } = plane()
      const accept = "application/vnd.kubernetes.protobuf"
      const headers = { accept, authorization: `Bearer ${tokens.admin}` }
      return new Promise((resolve, reject) =>
        get(url + path, { ca: readFileSync(caFile), headers }, resolve).on("error", reject),
      ).then(buffer)
    }

    it.for(collections)("reads the protobuf of $apiVersion $kind", async ({ path }) => {
      const { items } = await read(path(), undefined, { limit: "12" })
      expect(items.length).toBeGreaterThan(0)
      for (const { metadata } of items) {
        const one = `${path(metadata.namespace)}/${encodeURIComponent(metadata.name)}`
        // The server renews its own Lease meanwhile.
        await expect
          .poll(async () =>
            differences(
              withoutNulls(await read(one)),
              withoutNulls(decodeProtobuf(await readProtobuf(one))),
            ),
          )
          .toEqual([])
      }
    })

    it.for(collections)("prints the rows of $apiVersion $kind", async ({ path, plural }) => {
      const table = await read(path(), TABLE, { includeObject: "Object" })
      const printer = builtInPrinter(plural)
      expect(printer.columns).toEqual(table.columnDefinitions)
      // The fake refuses to show these autoscalers under their older version.
      const rows = table.rows.filter(
        ({ object }) => !object.metadata.annotations?.["autoscaling.alpha.kubernetes.io/metrics"],
      )
      expect(rows.length).toBeGreaterThan(0)
      for (const { cells, conditions, object } of rows) {
        expect(withoutAges(printer.cells(object, Date.now()))).toEqual(withoutAges(cells))
        expect(printer.conditions?.(object)).toEqual(conditions)
      }
    })

    it("answers with the same Tables for a CRD's printer columns, and for a scale", async () => {
      const gauge = (name, spec, labels = {}) => ({
        apiVersion: "example.com/v1",
        kind: "Gauge",
        metadata: { name, namespace: "samples", labels },
        spec,
      })
      const conditions = [
        { type: "Ready", status: "True", weight: 1 },
        { type: "Synced", status: "False", weight: 2 },
      ]
      const gauges = [
        gauge(
          "a",
          {
            conditions,
            size: 2.5,
            "on-call": false,
            hosts: ["x", "y"],
            since: "2020-01-01T00:00:00Z",
          },
          { "app.kubernetes.io/name": "n" },
        ),
        gauge("b", { size: "large", "on-call": "yes", hosts: [], since: "soon" }),
        gauge("c", { size: null }),
      ]
      const path = "/apis/example.com/v1/namespaces/samples/gauges"
      await until("gauges are served", async () => (await read(path)).items)
      for (const body of gauges) await real.send({ method: "POST", path, body })
      const { cluster, server } = await servedTo(plane().binaries, {
        crds: samples.filter(({ kind }) => kind === "CustomResourceDefinition"),
        objects: gauges,
        workloads: "manual",
      })
      const { status, ...deployment } = samples.find(({ kind }) => kind === "Deployment")
      cluster.create({ ...deployment, metadata: { name: "a", namespace: "samples" } })
      cluster.setStatus({ kind: "Deployment", name: "a", namespace: "samples" }, status)

      const shown = ({ kind, metadata, columnDefinitions, rows }) => ({
        kind,
        metadata: Object.keys(metadata).sort(),
        columns: columnDefinitions.map((column) => ({ ...column, description: "" })),
        rows: rows.map(({ cells, object }) => [
          withoutAges(cells),
          object?.kind,
          object?.metadata.name,
        ]),
      })
      for (const [target, query] of [
        [path, {}],
        [path, { limit: "1", includeObject: "None" }],
        [`${path}/a`, { includeObject: "Object" }],
        [path.replace("v1", "v2"), {}],
        ["/apis/apps/v1/namespaces/samples/deployments", { includeObject: "Object" }],
        ["/apis/apps/v1/namespaces/samples/deployments/a/scale", {}],
      ] as const) {
        const url = `${server.url}${target}?${new URLSearchParams(query).toString()}`
        const fake = await (await fetch(url, { headers: { accept: TABLE } })).json()
        expect(shown(fake)).toEqual(shown(await read(target, TABLE, query)))
      }
    })

    it("explains kinds in the same words", async () => {
      const crds = samples.filter(({ kind }) => kind === "CustomResourceDefinition")
      const { kubectl } = await servedTo(plane().binaries, { crds })
      for (const line of [
        "explain deployment --recursive",
        "explain pod.spec.restartPolicy",
        "explain pod.spec.containers",
        "explain crd.spec.versions.schema.openAPIV3Schema.default",
        "explain gauges --api-version example.com/v1",
      ]) {
        expect(await kubectl(line)).toBe((await plane().kubectl(line.split(" "))).trim())
      }
    })

    it.for(Object.entries(scripts))("agrees on %s", async ([name, script]) => {
      const namespace = name.toLowerCase()
      const pair = new Pair(real)
      await pair.createNamespace(namespace)
      // Only a real server signs tokens and knows its caller, and it keeps no owners of a signing request.
      const isExpected = (line) =>
        line.startsWith(".body.status.token") ||
        (name === "approval" &&
          /^\.body\.(metadata\.managedFields|spec\.(username|uid|groups|extra))/.test(line))
      const found = []
      for (const [index, [status, request]] of script(namespace).entries()) {
        const exchange = await pair.send(request)
        const lines = exchange.differences.filter((line) => !isExpected(line))
        if (exchange.real.status !== status)
          lines.push(`the real server says ${JSON.stringify(exchange.real)}`)
        if (lines.length > 0) found.push({ index, path: request.path, lines })
      }
      expect(found).toEqual([])
    })
  },
)
