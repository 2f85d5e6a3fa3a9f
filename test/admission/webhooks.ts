// The real server calls each handler over HTTPS, and the fake calls it as a function.
import { afterAll, beforeAll, expect, it } from "vitest"
import { makeMask } from "../differential/mask.ts"
import type { Json } from "../differential/operations.ts"
import { apply } from "../differential/Pair.ts"
import {
  configMap,
  get,
  mergePatch,
  post,
  remove,
  template,
} from "../differential/scenarios/scenario.ts"
import { type Comparison, dryRun } from "./Comparison.ts"
import { GROUP, ruleFor, webhookOf } from "./policyMistakes.ts"
import {
  convertedCrd,
  convertWidget,
  reviewConversion,
  startWebhookServer,
  type WebhookServer,
} from "./webhookServer.ts"

type Handler = (request: Json) => Json

export function webhookCases(compare: () => Comparison): void {
  let server: WebhookServer
  beforeAll(async () => {
    server = await startWebhookServer()
  })
  afterAll(() => server.stop())

  /** Puts webhooks in force in a namespace of their own, and records what each side asks them. */
  async function configure(namespace: string, type: string, hooks: Array<[Handler, object?]>) {
    const both = compare()
    const path = await both.namespace(namespace)
    const asked = { real: [] as Array<Json>, fake: [] as Array<Json> }
    const webhooks = hooks.map(([handler, more], index) => {
      const name = `h${index}.${namespace}.example.com`
      const recording = (side: "real" | "fake") => (request: Json) => {
        asked[side].push(structuredClone({ name, request }))
        return handler(request)
      }
      both.pair.fake.webhooks.admission.set(name, recording("fake"))
      const namespaceSelector = { matchLabels: { "kubernetes.io/metadata.name": namespace } }
      return webhookOf({
        name,
        namespaceSelector,
        clientConfig: server.add(name, recording("real")),
        ...more,
      })
    })
    await both.same(
      201,
      post(`${GROUP}/${type}webhookconfigurations`, { metadata: { name: namespace }, webhooks }),
    )
    const isAsked = async () =>
      (await both.pair.real.send(dryRun(`${path}/configmaps`, configMap("probe")))) &&
      asked.real.splice(0).length > 0
    await expect.poll(isAsked, { timeout: 30_000 }).toBe(true)
    return { both, asked, path: `${path}/configmaps` }
  }

  it("tells a webhook the same about each write", async () => {
    const rules = [
      ruleFor("configmaps", { operations: ["*"] }),
      ruleFor("deployments/scale", { apiGroups: ["apps"] }),
    ]
    for (const type of ["mutating", "validating"]) {
      const { both, asked, path } = await configure(type, type, [
        [() => ({ allowed: true, warnings: ["mind"] }), { rules }],
      ])
      await both.same(201, dryRun(path, configMap("a")))
      await both.same(201, post(path, configMap("a", { a: "1" })))
      await both.same(200, mergePatch(`${path}/a`, { data: { a: "2" } }))
      await both.same(201, apply(`${path}/b`, configMap("b")))
      await both.same(200, remove(`${path}/a`, { propagationPolicy: "Background" }))
      const deployments = `/apis/apps/v1/namespaces/${type}/deployments`
      await both.same(
        201,
        post(deployments, {
          metadata: { name: "a" },
          spec: { selector: { matchLabels: { app: "a" } }, template },
        }),
      )
      await both.same(200, mergePatch(`${deployments}/a/scale`, { spec: { replicas: 2 } }))
      // The fake's administrator has no UID, and its Scale has no field owners.
      const [real, fake] = [asked.real, asked.fake].map((all) =>
        makeMask()(
          JSON.parse(
            JSON.stringify(all, (key, value) =>
              key === "userInfo" || key === "managedFields" ? undefined : value,
            ),
          ),
        ),
      )
      expect(real).toHaveLength(6)
      expect(fake).toEqual(real)
    }
  })

  it("answers with a webhook's refusal, or by its failure policy", async () => {
    const answers: Json = {
      coded: { allowed: false, status: { code: 409, reason: "Conflict", message: "taken" } },
      reasoned: { allowed: false, status: { code: 200, reason: "because" } },
      silent: { allowed: false },
      patching: { allowed: true, patch: [{ op: "add", path: "/data", value: {} }] },
    }
    const handler: Handler = ({ name }) => {
      if (name === "down") throw new Error("down")
      return answers[name] ?? { allowed: true }
    }
    const matchConditions = [
      { name: "a", expression: "object.metadata.name != 'odd' || object.missing == 1" },
    ]
    const { both, path } = await configure("refusing", "validating", [
      [
        handler,
        {
          matchConditions,
          objectSelector: { matchExpressions: [{ key: "lenient", operator: "DoesNotExist" }] },
        },
      ],
      [handler, { failurePolicy: "Ignore", objectSelector: { matchLabels: { lenient: "" } } }],
    ])
    await both.same(409, post(path, configMap("coded")))
    await both.same(400, post(path, configMap("reasoned")))
    await both.same(400, post(path, configMap("silent")))
    await both.same(403, post(path, configMap("odd")))
    await both.same(500, post(path, configMap("patching")))
    await both.same(
      500,
      post(path, configMap("down")),
      ({ body }: Json) => body.message.split("failed to call")[0],
    )
    await both.same(201, post(path, configMap("down", {}, { labels: { lenient: "" } })))
  })

  it("applies patches in order, defaults the result, and calls again those that ask", async () => {
    const rules = [ruleFor("configmaps"), ruleFor("pods")]
    const note =
      (mark: string): Handler =>
      ({ object }) => ({
        allowed: true,
        patch: [
          {
            op: "add",
            path: "/metadata/annotations",
            value: { seen: `${object.metadata.annotations?.seen ?? ""}${mark}` },
          },
        ],
      })
    const sidecar = {
      op: "add",
      path: "/spec/containers/-",
      value: { name: "sidecar", image: "proxy", unknown: 1 },
    }
    const { both, path } = await configure("patching", "mutating", [
      [note("a"), { rules, reinvocationPolicy: "IfNeeded" }],
      [note("b"), { rules }],
      [
        ({ name }) => ({
          allowed: true,
          patch: [name === "a" ? sidecar : { op: "remove", path: "/missing" }],
        }),
        { rules: [ruleFor("pods")] },
      ],
    ])
    const pods = path.replace("configmaps", "pods")
    const created = await both.same(201, post(pods, { ...template, metadata: { name: "a" } }))
    expect(created.metadata.annotations.seen).toBe("aba")
    await both.same(500, post(pods, { ...template, metadata: { name: "b" } }), () => undefined)
  })

  it("converts custom resources through a webhook", async () => {
    const both = compare()
    both.pair.fake.webhooks.conversion.set("widgets.example.com", convertWidget)
    await both.pair.define(convertedCrd(server.add("convert", reviewConversion)))
    const path = (version: string) => `/apis/example.com/${version}/widgets`
    const widget = (name: string, count: number) => ({
      apiVersion: "example.com/v2",
      kind: "Widget",
      metadata: { name },
      count,
    })
    await both.soon(201, post(path("v2"), widget("a", 3)))
    expect((await both.same(200, get(`${path("v1")}/a`))).size).toBe(3)
    await both.same(200, mergePatch(`${path("v2")}/a`, { count: 4 }))
    await both.same(200, get(path("v2")))
    await both.same(500, post(path("v2"), widget("b", 13)))
  })
}
