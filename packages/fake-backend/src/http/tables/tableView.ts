import { type ApiRequest, type ApiResponse, isRecord } from "#core"
import { CRD } from "../../client/Kinds.ts"
import type { Parts } from "../../cluster/assemble.ts"
import { isWatch } from "../../gateway/describeRequest.ts"
import { parsePath, type ResourcePath } from "../../request/path.ts"
import { failure } from "../../request/status.ts"
import { items, metaOf, specOf, text, type Tree } from "../../server/tree.ts"
import type { View } from "../View.ts"
import { builtInPrinter, SCALE_PRINTER } from "./builtIn.ts"
import { customPrinter } from "./custom.ts"
import type { Printer } from "./Printer.ts"

const INCLUSIONS = ["None", "Metadata", "Object"]

function printerFor(
  { group, plural, apiVersion, subresource }: ResourcePath,
  { world }: Parts,
): Printer {
  if (subresource === "scale") return SCALE_PRINTER
  const crd = world.byRef({ ...CRD, name: `${plural}.${group}` })
  const version = items(crd && specOf(crd), "versions").find(
    (one) => `${group}/${text(one, "name")}` === apiVersion,
  )
  return version ? customPrinter(version) : builtInPrinter(plural)
}

/** Asks the server for whole objects, and shows them as a Table. */
export function tableView(request: ApiRequest, parts: Parts): View | ApiResponse {
  const target = parsePath(request.path)
  if (target.type !== "resource") return { request, show: (body) => body }
  const inclusion = request.query?.["includeObject"] || "Metadata"
  if (!INCLUSIONS.includes(inclusion)) {
    return failure(400, `includeObject must be one of ${INCLUSIONS.join(", ")}`)
  }
  const isBeta = /;\s*v=(\w+)/.exec(request.headers?.["accept"] ?? "")?.[1] === "v1beta1"
  const apiVersion = isBeta ? "meta.k8s.io/v1beta1" : "meta.k8s.io/v1"
  const printer = printerFor(target, parts)
  const { name } = target
  const watching = isWatch(request)
  let hasSentColumns = false

  function rowOf(object: Tree): Tree {
    const partial = { kind: "PartialObjectMetadata", apiVersion, metadata: metaOf(object) }
    const conditions = printer.conditions?.(object)
    return {
      cells: printer.cells(object, parts.timeline.now()),
      ...(conditions && { conditions }),
      object: inclusion === "None" ? null : inclusion === "Object" ? object : partial,
    }
  }

  function show(body: unknown): unknown {
    if (!isRecord(body) || body["kind"] === "Status") return body
    const isList = !name && !watching && request.method !== "POST"
    const type = { kind: text(body, "kind").replace(/List$/, ""), apiVersion: body["apiVersion"] }
    const objects = isList ? items(body, "items").map((item) => ({ ...type, ...item })) : [body]
    const { resourceVersion, continue: token, remainingItemCount } = metaOf(body)
    // A watch names the columns only in its first event.
    const columnDefinitions = hasSentColumns ? null : printer.columns
    hasSentColumns = true
    return {
      kind: "Table",
      apiVersion,
      metadata: { resourceVersion, continue: token || undefined, remainingItemCount },
      columnDefinitions,
      rows: objects.map(rowOf),
    }
  }

  return {
    request: { ...request, headers: { ...request.headers, accept: "application/json" } },
    show,
  }
}
