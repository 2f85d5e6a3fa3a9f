// Valid objects of the admissionregistration kinds, and changes that make them invalid.

export const GROUP = "/apis/admissionregistration.k8s.io/v1"

export const ruleFor = (resource: string, more: object = {}) => ({
  operations: ["CREATE", "UPDATE"],
  apiGroups: [""],
  apiVersions: ["v1"],
  resources: [resource],
  ...more,
})

export const policyOf = (name: string, spec: object) => ({
  metadata: { name },
  spec: {
    matchConstraints: { resourceRules: [ruleFor("configmaps")] },
    validations: [{ expression: "true" }],
    ...spec,
  },
})

export const bindingOf = (name: string, spec: object) => ({
  metadata: { name },
  spec: { policyName: name, validationActions: ["Deny"], ...spec },
})

export const webhookOf = (more: object) => ({
  name: "check.example.com",
  clientConfig: { url: "https://127.0.0.1:1/check" },
  rules: [ruleFor("configmaps")],
  sideEffects: "None",
  admissionReviewVersions: ["v1"],
  ...more,
})

const condition = (expression: string, name = "a") => ({ name, expression })
const validation = (more: object) => ({ validations: [{ expression: "true", ...more }] })
const matching = (more: object) => ({
  matchConstraints: { resourceRules: [ruleFor("pods", more)] },
})
const rules = (more: object) => ({ rules: [ruleFor("pods", more)] })
const service = (more: object) => ({
  clientConfig: { service: { name: "a", namespace: "a", ...more } },
})
const annotation = (valueExpression: string, key = "a") => ({ key, valueExpression })

const POLICIES = [
  ...[
    "self.spec.replicas < 5",
    "object.spec.(",
    "object.spec.paused",
    "params.a == 1",
    "request.uid == ''",
    "variables.a",
    " ",
  ].map((expression) => validation({ expression })),
  ...["1", " ", "authorizer.path('/').check('get').reason()"].map((messageExpression) =>
    validation({ messageExpression }),
  ),
  validation({ message: "a\nb" }),
  validation({ message: " " }),
  validation({ reason: "Unauthorized" }),
  { validations: [] },
  { failurePolicy: "fail" },
  { matchConstraints: undefined },
  { matchConstraints: { matchPolicy: "exact" } },
  matching({ operations: ["PATCH"] }),
  matching({ resourceNames: ["a", "a", "a/b"] }),
  { paramKind: { kind: "ConfigMap" } },
  { paramKind: { apiVersion: "a/b/c", kind: "Config_Map" } },
  { paramKind: { apiVersion: "A/", kind: "" } },
  { variables: [condition("1", "a-b"), condition("1", "in"), condition("", "")] },
  { variables: [condition("variables.b", "a"), condition("1", "b")] },
  { variables: [condition("1")], ...validation({ expression: "variables.a == 'a'" }) },
  { variables: [condition("true")], matchConditions: [condition("variables.a")] },
  { matchConditions: [condition("true"), condition("1"), condition("true", "a b")] },
  { auditAnnotations: [annotation("1"), annotation("'a'"), annotation("", "a b")] },
]

const BINDINGS = [
  { policyName: "" },
  { policyName: "A" },
  { validationActions: [] },
  { validationActions: ["deny"] },
  { validationActions: ["Deny", "Warn"] },
  { validationActions: ["Audit", "Audit"] },
  { paramRef: { name: "a" } },
  { paramRef: { parameterNotFoundAction: "Ignore" } },
  { paramRef: { name: "a/b", selector: {}, parameterNotFoundAction: "Deny" } },
  {
    matchResources: { objectSelector: { matchLabels: { "a b": "c" } }, excludeResourceRules: [{}] },
  },
]

const WEBHOOKS = [
  ...["object.spec.(", "object.spec", "params == null", ""].map((one) => ({
    matchConditions: [condition(one)],
  })),
  { matchConditions: Array.from({ length: 65 }, (_, index) => condition("true", `a${index}`)) },
  rules({ operations: ["*", "CREATE"], apiGroups: ["*", ""], apiVersions: ["*", ""] }),
  ...[["*", "pods"], ["*/*", "pods"], ["pods/*", "pods/log"], ["*/scale", "a/scale"], [""]].map(
    (resources) => rules({ resources }),
  ),
  rules({ scope: "namespaced" }),
  ...["http://a", "https://", "https://u@a", "https://a?b", "https://a#b", "https://a:b", "a"].map(
    (url) => ({ clientConfig: { url } }),
  ),
  ...[{ path: "check" }, { path: "/A" }, { path: "/a//b" }, { port: 0 }, { name: "" }].map(service),
  { name: "check" },
  { sideEffects: undefined },
  { sideEffects: "Some" },
  { timeoutSeconds: 31 },
  { reinvocationPolicy: "Always" },
  { admissionReviewVersions: ["v1", "v1"] },
  { admissionReviewVersions: ["v2"] },
]

export const MISTAKES = [
  ...POLICIES.map((change) => ({
    change,
    plural: "validatingadmissionpolicies",
    body: policyOf("a", change),
  })),
  ...BINDINGS.map((change) => ({
    change,
    plural: "validatingadmissionpolicybindings",
    body: bindingOf("a", change),
  })),
  ...WEBHOOKS.map((change) => ({
    change,
    plural: "mutatingwebhookconfigurations",
    body: { metadata: { name: "a" }, webhooks: [webhookOf(change)] },
  })),
]
