import type { KubeObject, ObjectRef, PlanStatus } from "kubeplan"
import { fromBase64, Shape, numberAt, stringAt, toBase64, utf8Text } from "#core"
import { InstanceError } from "../errors.ts"
import type { InstanceName } from "../render/Renderer.ts"

export const INSTANCE_FORMAT = 1
const SECRET_TYPE = "kubeplan.dev/instance"
const SECRET_KEY = "instance"

const OCCASIONS = ["install", "update", "upgrade", "trigger", "uninstall"] as const
export type Occasion = (typeof OCCASIONS)[number]

/** All that an instance remembers. */
export interface InstanceRecord {
  readonly format: typeof INSTANCE_FORMAT
  readonly operator: string
  readonly operatorVersion: string
  readonly appVersion?: string | undefined
  /** A digest of the package, to notice an edit that kept the version. */
  readonly content: string
  readonly hasCleanup: boolean
  /** The parameters that this version declares, so that an upgrade can tell which are new. */
  readonly declared: ReadonlyArray<string>
  /** Those supplied, and the defaults of immutable ones. */
  readonly parameters: ReadonlyArray<{ readonly name: string; readonly value: string }>
  /** Base64. It keys the dependency hashes. */
  readonly key: string
  readonly parent?: string | undefined
  readonly children: ReadonlyArray<string>
  readonly run: {
    readonly id: string
    readonly plan: string
    readonly occasion: Occasion
    readonly status?: PlanStatus | undefined
  }
}

const { flag, formatProblem, listOf, struct, text } = Shape

const SCHEMA = struct(
  {
    format: { type: "integer" },
    operator: text,
    operatorVersion: text,
    content: text,
    hasCleanup: flag,
    declared: listOf(text),
    parameters: listOf(struct({ name: text, value: text })),
    key: text,
    children: listOf(text),
    run: struct({ id: text, plan: text, occasion: { ...text, enum: OCCASIONS } }),
  },
  { appVersion: text, parent: text },
)

export const secretRefOf = ({
  instance,
  namespace,
}: InstanceName): ObjectRef & { namespace: string } => ({
  apiVersion: "v1",
  kind: "Secret",
  namespace,
  name: `kubeplan-instance.${instance}`,
})

export function toSecret(
  name: InstanceName,
  record: InstanceRecord,
  live?: KubeObject,
): KubeObject {
  const { apiVersion, kind, ...identity } = secretRefOf(name)
  const { managedFields: _, ...kept } = live?.metadata ?? (identity as KubeObject["metadata"])
  const labels = { ...kept.labels, "kubeplan.dev/instance": name.instance }
  const data = { [SECRET_KEY]: toBase64(JSON.stringify(record)) }
  return { apiVersion, kind, metadata: { ...kept, labels }, type: SECRET_TYPE, data }
}

function parsed(encoded: string): unknown {
  try {
    return JSON.parse(utf8Text(fromBase64(encoded) ?? new Uint8Array()))
  } catch {
    return undefined
  }
}

/** Throws `InstanceError`. The status inside is the engine's to check. */
export function fromSecret({ instance }: InstanceName, secret: KubeObject): InstanceRecord {
  const record = parsed(stringAt(secret, "data", SECRET_KEY) ?? "")
  const problem =
    secret["type"] === SECRET_TYPE
      ? formatProblem(record, { format: INSTANCE_FORMAT, schema: SCHEMA, name: SECRET_KEY })
      : `its type is not ${SECRET_TYPE}`
  if (problem === undefined) return record as InstanceRecord
  const isDamaged =
    secret["type"] === SECRET_TYPE && (numberAt(record, "format") ?? 0) <= INSTANCE_FORMAT
  const remedy = isDamaged
    ? ". Restore it from a backup. Or delete it and run the package with all its parameters, which runs the deploy plan again"
    : ""
  const detail = `the Secret ${secret.metadata.name} cannot be read: ${problem}${remedy}`
  throw new InstanceError({ instance, detail })
}
