import * as Effect from "effect/Effect"
import { type ClusterError, Rejected, type Subject } from "../../model/errors/cluster.ts"
import { isSecret } from "../../model/object/ref.ts"
import type { ApiRequest, ApiResponse, Transport } from "../Transport.ts"
import { errorFromResponse, POLICY_DENIAL } from "./failures.ts"
import { isSuccess, messageOf, presentable } from "./response.ts"

const WITHHELD = "its reason is withheld, since it may quote the Secret, which could not be read"

/** A webhook or a policy is shown the stored object too, and may quote it. */
export const mayQuoteStoredSecret = (
  subject: Subject,
  { method }: Pick<ApiRequest, "method">,
  response: ApiResponse,
): boolean =>
  isSecret(subject) &&
  method !== "GET" &&
  method !== "POST" &&
  response.status !== 429 &&
  POLICY_DENIAL.test(messageOf(response))

/** The error for such a denial. It reads the stored Secret to learn which values to take out. */
export function denialWithoutStoredValues(
  transport: Transport,
  request: Pick<ApiRequest, "method" | "body">,
  { subject, path, response }: { subject: Subject; path: string; response: ApiResponse },
): Effect.Effect<ClusterError> {
  const withheld = (): Rejected => {
    const denier = /admission webhook "[^"]*"|ValidatingAdmissionPolicy '[^']*'/.exec(
      messageOf(response),
    )
    const detail = presentable(`${denier?.[0] ?? "a policy"} denied the request; ${WITHHELD}`)
    return new Rejected({ subject, detail, status: response.status })
  }
  return Effect.match(transport.send({ method: "GET", path }), {
    onFailure: withheld,
    onSuccess: (stored) =>
      isSuccess(stored) || stored.status === 404
        ? errorFromResponse(subject, request, response, stored.body)
        : withheld(),
  })
}
