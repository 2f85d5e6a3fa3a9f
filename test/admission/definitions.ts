// CRDs for the tests of CEL and of the validation of CRDs.
import type { Json } from "../differential/operations.ts"

export const RULES = "x-kubernetes-validations"

export function crdOf(properties: object, plural = "things"): Json {
  const schema = { openAPIV3Schema: { type: "object", properties } }
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.example.com` },
    spec: {
      group: "example.com",
      scope: "Cluster",
      names: { plural, kind: `Of${plural}` },
      versions: [{ name: "v1", served: true, storage: true, schema }],
    },
  }
}

const text = { type: "string" }
const field = (schema: object) => (crd: Json) =>
  (crd.spec.versions[0].schema.openAPIV3Schema.properties.a = schema)
const root = (more: object) => (crd: Json) =>
  Object.assign(crd.spec.versions[0].schema.openAPIV3Schema, more)
const version = (more: object) => (crd: Json) => Object.assign(crd.spec.versions[0], more)
const spec = (more: object) => (crd: Json) => Object.assign(crd.spec, more)
const column = (more: object) =>
  version({ additionalPrinterColumns: [{ name: "A", type: "string", jsonPath: ".a", ...more }] })
const selectable = (...paths: Array<string>) =>
  version({ selectableFields: paths.map((jsonPath) => ({ jsonPath })) })
const rule = (more: object) =>
  field({ type: "object", properties: { b: text }, [RULES]: [{ rule: "has(self.b)", ...more }] })
const webhook = (clientConfig: object, conversionReviewVersions = ["v1"]) =>
  spec({ conversion: { strategy: "Webhook", webhook: { clientConfig, conversionReviewVersions } } })
const keyed = (items: object, keys = ["k"]) =>
  field({
    type: "array",
    items,
    "x-kubernetes-list-type": "map",
    "x-kubernetes-list-map-keys": keys,
  })
const both =
  (...edits: Array<(crd: Json) => unknown>) =>
  (crd: Json) =>
    edits.forEach((edit) => edit(crd))
const protectedGroup = (annotations: object) => (crd: Json) => {
  crd.spec.group = "a.k8s.io"
  crd.metadata = { name: "things.a.k8s.io", annotations }
}
const scale = { specReplicasPath: ".spec.n", statusReplicasPath: ".status.n" }
const dear = {
  type: "string",
  [RULES]: Array.from({ length: 12 }, (_, n) => ({
    rule: `self.matches('${"a".repeat(80 + 4 * n)}')`,
  })),
}

/** Each is one change to a valid CRD. */
export const MISTAKES: Record<string, (crd: Json) => unknown> = {
  "a column of the type int": column({ type: "int" }),
  "a column without a name": column({ name: "" }),
  "a column with an unknown format": column({ format: "percent" }),
  "a column whose path has no dot": column({ jsonPath: "spec.a" }),
  "a selectable field that does not exist": selectable(".b"),
  "a selectable field twice": selectable(".a", ".a"),
  "a selectable object": both(field({ type: "object" }), selectable(".a")),
  "a selectable field in brackets": selectable("['a']"),
  "the same selectable field in two schemas": both(selectable(".a"), (crd) => {
    const other = { ...crdOf({ a: text, b: text }).spec.versions[0], name: "v2", storage: false }
    crd.spec.versions.push({ ...other, selectableFields: [{ jsonPath: ".a" }] })
  }),
  "a warning on a version that is not deprecated": version({ deprecationWarning: "old" }),
  "a warning with a line break": version({ deprecated: true, deprecationWarning: "a\nb" }),
  "a scale without a dot": version({
    subresources: { scale: { ...scale, specReplicasPath: "spec.n" } },
  }),
  "a selector outside spec and status": version({
    subresources: { scale: { ...scale, labelSelectorPath: ".a" } },
  }),
  "anyOf at the root beside status": both(
    root({ anyOf: [{ required: ["a"] }] }),
    version({ subresources: { status: {} } }),
  ),
  "no schema": version({ schema: undefined }),
  "a conversion over http": webhook({ url: "http://127.0.0.1/a" }),
  "a conversion URL with a query": webhook({ url: "https://127.0.0.1/a?b" }),
  "a conversion service with a relative path": webhook({
    service: { name: "a", namespace: "a", path: "convert" },
  }),
  "a conversion without review versions": webhook({ url: "https://127.0.0.1" }, []),
  "a conversion with an unknown review version": webhook({ url: "https://127.0.0.1" }, [
    "v2",
    "v2",
  ]),
  "a webhook with the strategy None": spec({
    conversion: {
      strategy: "None",
      webhook: { clientConfig: { url: "https://127.0.0.1" }, conversionReviewVersions: ["v1"] },
    },
  }),
  "a protected group without approval": protectedGroup({}),
  "an approval that is no URL": protectedGroup({ "api-approved.kubernetes.io": "yes" }),
  "a short name in capitals": (crd) => (crd.spec.names.shortNames = ["T"]),
  "a root without a type": root({ type: undefined }),
  "additionalProperties at the root": root({ properties: undefined, additionalProperties: text }),
  "a kind that is no string": root({ properties: { kind: { type: "integer" } } }),
  "labels declared in metadata": root({
    properties: { metadata: { type: "object", properties: { labels: { type: "object" } } } },
  }),
  "a default for the name": root({
    properties: { metadata: { type: "object", properties: { name: { ...text, default: "a" } } } },
  }),
  "a field that only oneOf declares": root({ oneOf: [{ properties: { b: { minLength: 1 } } }] }),
  "a $schema": root({ $schema: "http://json-schema.org/draft-04/schema#" }),
  "a $ref": field({ $ref: "#/definitions/a" }),
  "the type null": field({ type: "null" }),
  "the type int": field({ type: "int" }),
  "items without a type": field({ type: "array", items: {} }),
  "a list of items": field({ type: "array", items: [text] }),
  "a type inside oneOf": field({ ...text, oneOf: [text] }),
  "a description and a default inside allOf": field({
    ...text,
    allOf: [{ description: "a", default: "a" }],
  }),
  "a rule inside anyOf": field({ ...text, anyOf: [{ [RULES]: [{ rule: "true" }] }] }),
  "a lookahead": field({ ...text, pattern: "(?=a)" }),
  "a lookahead inside not": field({ ...text, not: { pattern: "(?=a)" } }),
  "preserving set to false": field({
    type: "object",
    "x-kubernetes-preserve-unknown-fields": false,
  }),
  "int-or-string that preserves": field({
    "x-kubernetes-int-or-string": true,
    "x-kubernetes-preserve-unknown-fields": true,
  }),
  "an embedded resource without a type": field({
    "x-kubernetes-embedded-resource": true,
    "x-kubernetes-preserve-unknown-fields": true,
  }),
  "a list type without a type": field({
    "x-kubernetes-preserve-unknown-fields": true,
    "x-kubernetes-list-type": "set",
  }),
  "a set of sets": field({
    type: "array",
    "x-kubernetes-list-type": "set",
    items: { type: "array", items: text, "x-kubernetes-list-type": "set" },
  }),
  "a key twice": keyed({ type: "object", required: ["k"], properties: { k: text } }, ["k", "k"]),
  "a key that is an optional object": keyed({
    type: "object",
    properties: { k: { type: "object" } },
  }),
  "a default of another type": field({ ...text, default: 1 }),
  "a default that breaks a rule": field({
    ...text,
    default: "a",
    [RULES]: [{ rule: "self == 'b'" }],
  }),
  "a blank rule": rule({ rule: " " }),
  "a blank message": rule({ message: " " }),
  "a message of two lines": rule({ message: "a\nb" }),
  "a rule of two lines without a message": rule({ rule: "true &&\ntrue" }),
  "a rule of two lines with only a computed message": rule({
    rule: "true &&\ntrue",
    messageExpression: "'a'",
  }),
  "a computed message that is a number": rule({ messageExpression: "1" }),
  "a computed message that does not compile": rule({ messageExpression: "self.c" }),
  "a computed message without a bound": rule({ messageExpression: "'is ' + string(1)" }),
  "an unknown reason": rule({ reason: "Invalid" }),
  "a path to no field": rule({ fieldPath: ".c" }),
  "a path without a dot": rule({ fieldPath: "b" }),
  "optionalOldSelf without oldSelf": rule({ optionalOldSelf: true }),
  "oldSelf in a list without keys": field({
    type: "array",
    maxItems: 1,
    items: { ...text, [RULES]: [{ rule: "self == oldSelf" }] },
  }),
  "a rule on a field without a type": field({
    "x-kubernetes-preserve-unknown-fields": true,
    [RULES]: [{ rule: "true" }],
  }),
  "a rule on labels": root({ [RULES]: [{ rule: "has(self.metadata.labels)" }] }),
  "rules that are too dear together": root({
    properties: { a: dear, b: { ...dear, [RULES]: dear[RULES].slice(0, 4) } },
  }),
}

/** These look like mistakes, and are none. */
export const SOUND: Record<string, (crd: Json) => unknown> = {
  "int-or-string with its anyOf": field({
    "x-kubernetes-int-or-string": true,
    anyOf: [{ type: "integer" }, text],
  }),
  "the same inside allOf": field({
    "x-kubernetes-int-or-string": true,
    allOf: [{ anyOf: [{ type: "integer" }, text] }],
  }),
  "a nested field that only its oneOf declares": field({
    type: "object",
    oneOf: [{ properties: { b: { minLength: 1 } } }],
  }),
  "an unknown format": field({ ...text, format: "colour" }),
  "a format of the next release": field({ ...text, format: "k8s-short-name" }),
  "a rule on the name": root({ [RULES]: [{ rule: "self.metadata.name.startsWith(self.kind)" }] }),
  "a path in brackets": rule({ fieldPath: "['b']", reason: "FieldValueRequired" }),
  "a placeholder for the bundle": webhook({ url: "https://127.0.0.1", caBundle: "Cg==" }),
  "an unapproved protected group": protectedGroup({
    "api-approved.kubernetes.io": "unapproved, a test",
  }),
}
