// Where the fake does not follow the real server. docs/fake-differences.md explains each by name.
import type { Json } from "./operations.ts"
import type { Difference } from "./sequence.ts"

const messageOf = ({ body }: Json): string => body?.message ?? ""

export const KNOWN_DIFFERENCES: Readonly<Record<string, (difference: Difference) => boolean>> = {
  "Handler panic": ({ real, request }) => real.status === 0 && request.method !== "GET",

  "Token without an account": ({ real, kind }) =>
    kind === "Pod" &&
    messageOf(real).includes("must not be specified when serviceAccountName is not set"),

  "Dry run of a final delete": ({ real, request }: Json) =>
    request.method === "DELETE" &&
    request.body.dryRun &&
    real.status === 200 &&
    real.body.kind !== "Status" &&
    !real.body.metadata?.name &&
    !real.body.items,

  "Quantity in an atomic list": ({ request, differences, real }) =>
    !request.headers?.["content-type"]?.includes("apply") &&
    differences.every((line) => /^\.body\.metadata\.(managedFields|resourceVersion)/.test(line)) &&
    ((real.body as Json).metadata.managedFields ?? []).some(
      ({ manager, operation, fieldsV1: { "f:spec": spec = {} } }: Json) =>
        manager === request.query?.fieldManager &&
        operation === "Update" &&
        ["f:limits", "f:metrics", "f:volumeClaimTemplates"].some((list) => list in spec),
    ),

  "Lagging cache": ({ kind, request, differences, real, before }: Json) =>
    kind === "Thing" &&
    request.headers?.["content-type"].includes("apply") &&
    differences.every((line: string) => line.startsWith(".body.metadata.resourceVersion")) &&
    real.body.metadata.resourceVersion === before.metadata.resourceVersion,

  "Fraction of a second": ({ request, differences }) =>
    /:\d\d\.\dZ"/.test(JSON.stringify(request.body ?? {})) &&
    differences.every((line) => /^\.body\.metadata\.(managedFields|resourceVersion)/.test(line)),

  "Hidden traffic policy": ({ request, differences, before }) =>
    request.path.endsWith("/status") &&
    before?.spec?.type === "ExternalName" &&
    differences.every((line) => line.startsWith(".body.spec.internalTrafficPolicy")),

  "Node port in a dry run": ({ request, differences }) =>
    request.query?.dryRun !== undefined &&
    differences.every((line) => /nodePort: real \d+, fake "<port>"$/i.test(line)),

  "Empty bytes": ({ kind, differences, before, history }) =>
    differences.every((line) =>
      /^\.body\.(data|binaryData)\.\w+: real null, fake ""$/.test(line),
    ) ||
    (differences.every((line) => /^\.body\.metadata\.(generation|resourceVersion)/.test(line)) &&
      (kind.endsWith("WebhookConfiguration")
        ? /caBundle"(,"value")?:(""|\[\])/.test(JSON.stringify(history))
        : Object.values((kind === "Secret" ? before?.data : before?.binaryData) ?? {}).includes(
            "",
          ))),
}

export const nameOf = (difference: Difference): string | undefined =>
  Object.keys(KNOWN_DIFFERENCES).find((name) => KNOWN_DIFFERENCES[name]!(difference))
