import { describe, expect, it } from "vitest"
import type { ApiRequest } from "#core"
import {
  configMap,
  mergePatch,
  post,
  remove,
  template,
} from "../differential/scenarios/scenario.ts"
import { as, type Comparison, dryRun } from "./Comparison.ts"
import { readDefaultRoles } from "./defaultRoles.ts"
import { defaultRoles } from "../../packages/fake-backend/src/server/rbac/authorizer.ts"
import { bindingOf, GROUP, MISTAKES, policyOf, ruleFor } from "./policyMistakes.ts"

const RBAC = "/apis/rbac.authorization.k8s.io/v1"

/** Puts a policy in force in a namespace of its own, whose ConfigMaps' path it gives. */
async function enforce(both: Comparison, name: string, policy: object, binding: object = {}) {
  const path = await both.namespace(name)
  const matchResources = {
    namespaceSelector: { matchLabels: { "kubernetes.io/metadata.name": name } },
  }
  await both.same(201, post(`${GROUP}/validatingadmissionpolicies`, policyOf(name, policy)))
  await both.same(
    201,
    post(
      `${GROUP}/validatingadmissionpolicybindings`,
      bindingOf(name, { matchResources, ...binding }),
    ),
  )
  return `${path}/configmaps`
}

export function policyCases(compare: () => Comparison): void {
  it("has the default roles of this server", async () => {
    expect(defaultRoles()).toEqual(await readDefaultRoles(compare().pair.real))
  })

  it.for(MISTAKES)("refuses $plural with $change", ({ plural, body }) =>
    compare().same(422, dryRun(`${GROUP}/${plural}`, body), () => undefined),
  )

  it("checks the status of a policy", async () => {
    const both = compare()
    const path = `${GROUP}/validatingadmissionpolicies`
    await both.same(201, post(path, policyOf("unbound", {})))
    const status = { conditions: [{ type: "A" }], typeChecking: { expressionWarnings: [{}] } }
    await both.same(422, mergePatch(`${path}/unbound/status`, { status }), () => undefined)
  })

  describe("a ValidatingAdmissionPolicy", () => {
    it("denies with its message and reason", async () => {
      const both = compare()
      const path = await enforce(both, "messages", {
        variables: [
          { name: "name", expression: "object.metadata.name" },
          { name: "broken", expression: "object.data.missing" },
        ],
        validations: [
          { expression: "variables.name != 'a'" },
          { expression: "variables.name != 'b'", message: "not b", reason: "Forbidden" },
          {
            expression: "variables.name != 'c'",
            messageExpression: "'not ' + namespaceObject.metadata.name + '/' + request.name",
          },
          { expression: "variables.name != 'd' || variables.broken == ''" },
          {
            expression: "variables.name != 'e' || object.data.x == ''",
            messageExpression: "'unused'",
          },
          {
            expression:
              "oldObject == null || request.operation == 'UPDATE' && object.data == oldObject.data",
          },
          {
            expression: "variables.name != 'f' || !request.dryRun",
            reason: "RequestEntityTooLarge",
          },
        ],
      })
      await both.soon(422, post(path, configMap("a")))
      await both.same(403, post(path, configMap("b")))
      for (const name of ["c", "d", "e"])
        await both.same(422, post(path, configMap(name, { y: "" })))
      await both.same(413, dryRun(path, configMap("f")))
      await both.same(201, post(path, configMap("f", { a: "1" })))
      await both.same(422, mergePatch(`${path}/f`, { data: { a: "2" } }))
    })

    it("warns, passes over what does not match, and ignores errors if told to", async () => {
      const both = compare()
      const policy = {
        failurePolicy: "Ignore",
        matchConstraints: {
          resourceRules: [ruleFor("configmaps")],
          excludeResourceRules: [ruleFor("configmaps", { resourceNames: ["excluded"] })],
          objectSelector: { matchExpressions: [{ key: "skip", operator: "DoesNotExist" }] },
        },
        matchConditions: [{ name: "a", expression: "object.metadata.name != 'unmatched'" }],
        validations: [{ expression: "false" }, { expression: "object.missing == 1" }],
      }
      const path = await enforce(both, "warned", policy, { validationActions: ["Warn", "Audit"] })
      await both.soon(201, post(path, configMap("a")), ({ warnings }) => warnings?.length)
      for (const name of ["excluded", "unmatched"])
        await both.same(201, post(path, configMap(name)))
      await both.same(201, post(path, configMap("labelled", {}, { labels: { skip: "" } })))
    })

    it("reads its parameters", async () => {
      const both = compare()
      const policy = {
        paramKind: { apiVersion: "v1", kind: "Secret" },
        validations: [
          {
            expression:
              "object.metadata.name != params.metadata.labels.banned && params.kind == 'Secret'",
          },
        ],
      }
      const paramRef = {
        selector: { matchExpressions: [{ key: "banned", operator: "Exists" }] },
        parameterNotFoundAction: "Deny",
      }
      const path = await enforce(both, "parameters", policy, { paramRef })
      await both.soon(422, post(path, configMap("c")), ({ body }) =>
        JSON.stringify(body).includes("no params"),
      )
      for (const name of ["a", "b"]) {
        await both.same(
          201,
          post(path.replace("configmaps", "secrets"), {
            metadata: { name, labels: { banned: name } },
          }),
        )
      }
      await both.soon(201, post(path, configMap("c")))
      await both.soon(422, post(path, configMap("b")))
    })

    it("sees deletions, a Scale, and another version", async () => {
      const both = compare()
      const resourceRules = [
        ruleFor("configmaps", { operations: ["DELETE"] }),
        ruleFor("deployments/scale", { apiGroups: ["apps"] }),
        ruleFor("horizontalpodautoscalers", { apiGroups: ["autoscaling"] }),
      ]
      const messageExpression =
        "'%s %s %s %s'.format([request.kind.kind, request.kind.version, request.requestKind.version, object == null ? request.options.kind : object.apiVersion])"
      const path = await enforce(both, "others", {
        matchConstraints: { resourceRules },
        validations: [{ expression: "false", messageExpression }],
      })
      const spec = {
        maxReplicas: 2,
        scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "a" },
      }
      await both.soon(
        422,
        post("/apis/autoscaling/v2/namespaces/others/horizontalpodautoscalers", {
          metadata: { name: "a" },
          spec,
        }),
      )
      await both.same(201, post(path, configMap("a")))
      await both.same(422, remove(`${path}/a`))
      const deployments = "/apis/apps/v1/namespaces/others/deployments"
      await both.same(
        201,
        post(deployments, {
          metadata: { name: "a" },
          spec: { selector: { matchLabels: { app: "a" } }, template },
        }),
      )
      await both.same(422, mergePatch(`${deployments}/a/scale`, { spec: { replicas: 2 } }))
    })

    it("asks the authorizer", async () => {
      const both = compare()
      const path = await enforce(both, "asking", {
        validations: [
          {
            expression:
              "authorizer.requestResource.check('create').allowed() && authorizer.path('/version').check('get').allowed()",
          },
          {
            expression:
              "!authorizer.serviceAccount('a', 'b').group('').resource('pods').check('get').allowed()",
          },
          {
            expression:
              "authorizer.group('').resource('secrets').namespace('asking').name('a').check('get').allowed()",
          },
        ],
      })
      await grant(both, "asking", "ann", [rule("configmaps", "create")])
      await both.soon(422, as("ann", post(path, configMap("a"))))
      await both.same(201, post(path, configMap("a")))
    })
  })

  const rule = (resource: string, ...verbs: Array<string>) => ({
    apiGroups: [/role/.test(resource) ? "rbac.authorization.k8s.io" : ""],
    resources: [resource],
    verbs,
  })
  const bindingTo = (name: string, kind: string, role: string, user = "bob") => ({
    metadata: { name },
    roleRef: { kind, name: role },
    subjects: [{ kind: "User", name: user }],
  })
  async function grant(both: Comparison, namespace: string, user: string, rules: Array<object>) {
    const path = `${RBAC}/namespaces/${namespace}`
    await both.same(201, post(`${path}/roles`, { metadata: { name: user }, rules }))
    await both.same(201, post(`${path}/rolebindings`, bindingTo(user, "Role", user, user)))
  }

  it("lets nobody grant what they do not hold", async () => {
    const both = compare()
    await both.namespace("granting")
    const path = `${RBAC}/namespaces/granting`
    const writes = [rule("roles", "create", "patch"), rule("rolebindings", "create")]
    const role = (name: string, ...rules: Array<object>) =>
      post(`${path}/roles`, { metadata: { name }, rules })
    const bind = (kind: string, name: string) =>
      dryRun(`${path}/rolebindings`, bindingTo("new", kind, name))
    const ann = (request: ApiRequest) => as("ann", request)
    await both.same(201, role("strong", rule("secrets", "get")))
    await grant(both, "granting", "cat", [
      ...writes,
      rule("roles", "escalate"),
      { ...rule("roles", "bind"), resourceNames: ["strong"] },
    ])
    await grant(both, "granting", "ann", [...writes, rule("pods", "get"), rule("*/scale", "*")])
    await both.soon(201, ann(role("held", rule("pods", "get"), rule("a/scale", "patch"))))
    await both.same(
      403,
      ann(
        role("more", rule("pods", "get", "list", "watch"), {
          ...rule("pods/log", "get"),
          resourceNames: ["a"],
        }),
      ),
    )
    await both.same(403, ann(role("all", rule("pods", "*"))))
    await both.same(
      403,
      ann(mergePatch(`${path}/roles/strong`, { metadata: { labels: { a: "b" } } })),
    )
    await both.same(
      200,
      ann(mergePatch(`${path}/roles/strong`, { metadata: { finalizers: ["example.com/a"] } })),
    )
    await both.soon(201, ann(bind("Role", "held")))
    await both.same(403, ann(bind("Role", "strong")))
    await both.same(403, ann(bind("ClusterRole", "system:auth-delegator")))
    await both.same(404, ann(bind("Role", "missing")))
    await both.same(201, as("cat", role("more", rule("pods", "*"))))
    await both.same(201, as("cat", bind("Role", "strong")))
  })
}
