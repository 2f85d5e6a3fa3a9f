import type { ApiRequest, ApiResponse } from "#core"
import type { Parts } from "../cluster/assemble.ts"

/**
 * Turns an answer into a Table or a documented schema. Only HTTP clients need these, so the
 * in-memory server does not load them.
 */
export interface View {
  /** What to ask the server for. */
  readonly request: ApiRequest
  /** Turns the body of a success, or the object of a watch event, into what the client gets. */
  readonly show: (body: unknown) => unknown
}

/** Whether a Table comes first among the forms that the client accepts in JSON. */
function wantsTable({ headers }: ApiRequest): boolean {
  const choices = (headers?.["accept"] ?? "").split(",")
  const first = choices.find((choice) => /^\s*(application\/(json|\*)|\*\/\*)/.test(choice))
  return /;\s*as=Table\b/.test(first ?? "")
}

/**
 * Returns the view that the request asks for, or a refusal. A view's code is loaded on first use.
 */
export async function viewFor(request: ApiRequest, parts: Parts): Promise<View | ApiResponse> {
  if (wantsTable(request)) {
    const { tableView } = await import("./tables/tableView.ts")
    return tableView(request, parts)
  }
  if (request.path.startsWith("/openapi/v3/") || request.path === "/openapi/v2") {
    const { documented } = await import("./openApi/documented.ts")
    return { request, show: documented }
  }
  return { request, show: (body) => body }
}
