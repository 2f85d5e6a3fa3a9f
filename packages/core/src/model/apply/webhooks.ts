import { messageOf, tagOf } from "../errors/classify.ts"
import { arrayAt, recordAt, stringAt } from "../object/json.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { Stage, stageOf } from "../object/order.ts"
import { groupKindOf } from "../object/ref.ts"
import { REDACTED } from "../secret/redact.ts"

/** A webhook that the input itself configures. */
export interface OwnWebhook {
  readonly name: string
  readonly configuration: KubeObject
  /** The input's Service in front of it, if the input has that. */
  readonly service: KubeObject | undefined
}

const CONFIGURATION = /^(Mutating|Validating)WebhookConfiguration\.admissionregistration\.k8s\.io$/

/** The webhook that the server could not call, if it is one that these objects configure. */
export function deadWebhookIn(
  error: unknown,
  objects: () => ReadonlyArray<KubeObject>,
  namespace: string,
): OwnWebhook | undefined {
  if (tagOf(error) !== "Unavailable") return undefined
  const quoted = /failed calling webhook "([\w.\-[\]]+)"/.exec(messageOf(error))?.[1]
  if (quoted === undefined) return undefined
  // In an error about a Secret, such as the set's record, parts of the name may be redacted.
  const parts = quoted.split(REDACTED).map((part) => part.replaceAll(/\W/g, "\\$&"))
  const name = new RegExp(`^${parts.join(".+")}$`)
  const input = objects()
  for (const configuration of input.filter((it) => CONFIGURATION.test(groupKindOf(it)))) {
    const webhook = arrayAt(configuration, "webhooks").find((it) =>
      name.test(stringAt(it, "name") ?? ""),
    )
    if (!webhook) continue
    const backend = recordAt(webhook, "clientConfig", "service")
    const service = input.find(
      (it) =>
        groupKindOf(it) === "Service" &&
        it.metadata.name === backend["name"] &&
        (it.metadata.namespace || namespace) === backend["namespace"],
    )
    return { name: stringAt(webhook, "name") ?? "", configuration, service }
  }
  return undefined
}

/**
 * Whether applying this object might bring the webhook back. Other workloads keep waiting for the
 * configuration that the webhook holds back, or they would start with the old one.
 */
export function mayMend({ configuration, service }: OwnWebhook, object: KubeObject): boolean {
  const stage = stageOf(object)
  if (stage !== Stage.workloads) return stage < Stage.workloads || object === configuration
  const selector = Object.entries(recordAt(service, "spec", "selector"))
  const pod = object.kind === "Pod" ? object : recordAt(object, "spec", "template")
  return selector.every(([key, value]) => stringAt(pod, "metadata", "labels", key) === value)
}
