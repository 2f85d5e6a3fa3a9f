import * as Effect from "effect/Effect"
import type { ServerVersion } from "../Cluster.ts"
import type { Transport } from "../Transport.ts"
import type { ClusterError } from "../../model/errors/cluster.ts"
import { stringAt } from "../../model/object/json.ts"
import { errorFromResponse, errorFromTransport, unexpectedBody } from "./failures.ts"
import { isSuccess } from "./response.ts"

const subject = { apiVersion: "version.k8s.io", kind: "ServerVersion" }
const request = { method: "GET", path: "/version" } as const

export const readServerVersion = Effect.fnUntraced(function* (
  transport: Transport,
): Effect.fn.Return<ServerVersion, ClusterError> {
  const response = yield* Effect.mapError(transport.send(request), (failure) =>
    errorFromTransport(subject, failure),
  )
  if (!isSuccess(response)) return yield* errorFromResponse(subject, request, response)
  // Managed clusters report a `minor` such as "29+", and some builds none.
  const gitVersion = stringAt(response.body, "gitVersion") ?? ""
  const [, major, minor] = /^v?(\d+)\.(\d+)/.exec(gitVersion) ?? []
  if (!major || !minor) return yield* unexpectedBody(subject, response)
  return { major: Number(major), minor: Number(minor), gitVersion }
})
