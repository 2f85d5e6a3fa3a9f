// Compiles the CEL of admission policies and of match conditions.
import type { Declarations } from "../../cel/checker.ts"
import { AUTHORIZER_TYPES } from "../../cel/library/authorizer.ts"
import { compile, type Program } from "../../cel/Program.ts"
import {
  BOOL,
  DYN,
  formatType,
  INT,
  listOf,
  mapOf,
  NULL,
  objectOf,
  STRING,
  TIMESTAMP,
  type Type,
  typeNamed,
} from "../../cel/types.ts"
import { items, specOf, text, type Tree } from "../../tree.ts"

/** A compiled program, or the message of its compile error. */
export type Compiled = Program | string

const object = (name: string, texts: string, others: Readonly<Record<string, Type>> = {}): Type =>
  objectOf(`kubernetes.${name}`, [
    ...(texts.match(/\w+/g) ?? []).map((field) => [field, STRING] as const),
    ...Object.entries(others),
  ])

const TEXTS = listOf(STRING)
const TIME = typeNamed(TIMESTAMP)
const KIND = object("GroupVersionKind", "group version kind")
const RESOURCE = object("GroupVersionResource", "group version resource")
const REQUEST = object(
  "AdmissionRequest",
  "subResource requestSubResource name namespace operation",
  {
    kind: KIND,
    resource: RESOURCE,
    requestKind: KIND,
    requestResource: RESOURCE,
    userInfo: object("UserInfo", "username uid", { groups: TEXTS, extra: mapOf(STRING, TEXTS) }),
    dryRun: BOOL,
    options: DYN,
  },
)
const NAMESPACE = object("Namespace", "", {
  metadata: object("NamespaceMetadata", "name generateName namespace UID resourceVersion", {
    labels: mapOf(STRING, STRING),
    annotations: mapOf(STRING, STRING),
    creationTimestamp: TIME,
    deletionTimestamp: TIME,
    deletionGracePeriodSeconds: INT,
    generation: INT,
    finalizers: TEXTS,
  }),
  spec: object("NamespaceSpec", "", { finalizers: TEXTS }),
  status: object("NamespaceStatus", "phase", {
    conditions: listOf(
      object("NamespaceCondition", "status type message reason", { lastTransitionTime: TIME }),
    ),
  }),
})

type Declared = ReadonlyArray<readonly [string, Type]>

const ALWAYS: Declared = [
  ["object", DYN],
  ["oldObject", DYN],
  ["request", REQUEST],
  ["namespaceObject", NAMESPACE],
]

function compileAs(
  source: string,
  declarations: Declarations,
  ...wanted: ReadonlyArray<Type>
): Compiled {
  const program = compile(source, declarations)
  if (typeof program === "string") return `compilation failed: ${program}`
  if (wanted.length === 0 || wanted.some(({ name }) => name === program.type.name)) return program
  const names = wanted.map(({ name }) => name).join(" ")
  return `must evaluate to ${wanted.length > 1 ? `one of [${names}]` : names} but got ${formatType(program.type)}`
}

const conditions = new WeakMap<Tree, ReadonlyArray<Compiled>>()

const paramsOf = (holder: Tree): Declared => (holder["paramKind"] ? [["params", DYN]] : [])

/** The `matchConditions` of a webhook, or of a policy's spec. */
export function compiledConditionsOf(holder: Tree): ReadonlyArray<Compiled> {
  let compiled = conditions.get(holder)
  if (!compiled) {
    const declarations = new Map([...ALWAYS, ...AUTHORIZER_TYPES, ...paramsOf(holder)])
    compiled = items(holder, "matchConditions").map((one) =>
      compileAs(text(one, "expression"), declarations, BOOL),
    )
    conditions.set(holder, compiled)
  }
  return compiled
}

/** Each list is in the order of the policy's own. */
interface CompiledPolicy {
  readonly variables: ReadonlyArray<Compiled>
  readonly validations: ReadonlyArray<Compiled>
  readonly messages: ReadonlyArray<Compiled | undefined>
  readonly annotations: ReadonlyArray<Compiled>
}

/** A variable keeps its type only if that is a scalar, a list or a map. */
const variableType = (type: Type): Type =>
  type.fields || /^(optional_type|type|net\.|kubernetes\.)/.test(type.name)
    ? DYN
    : { ...type, params: type.params.map(variableType) }

function compilePolicy(spec: Tree): CompiledPolicy {
  const fields = new Map<string, Type>()
  const known: Declared = [
    ...ALWAYS,
    ...paramsOf(spec),
    ["variables", { ...typeNamed("kubernetes.variables"), fields }],
  ]
  const [plain, full] = [new Map(known), new Map([...known, ...AUTHORIZER_TYPES])]
  // A variable sees only those before it.
  const variables = items(spec, "variables").map((variable) => {
    const program = compileAs(text(variable, "expression"), full)
    fields.set(
      text(variable, "name"),
      typeof program === "string" ? DYN : variableType(program.type),
    )
    return program
  })
  const validations = items(spec, "validations")
  return {
    variables,
    validations: validations.map((one) => compileAs(text(one, "expression"), full, BOOL)),
    messages: validations.map(({ messageExpression: source }) =>
      typeof source === "string" ? compileAs(source, plain, STRING) : undefined,
    ),
    annotations: items(spec, "auditAnnotations").map((one) =>
      compileAs(text(one, "valueExpression"), full, STRING, NULL),
    ),
  }
}

const policies = new WeakMap<Tree, CompiledPolicy>()

export function compiledPolicyOf(policy: Tree): CompiledPolicy {
  const spec = specOf(policy)
  const compiled = policies.get(spec) ?? compilePolicy(spec)
  policies.set(spec, compiled)
  return compiled
}
