import * as Effect from "effect/Effect"
import { type ClusterService, DEFAULT_FIELD_MANAGER, type WriteOptions } from "../Cluster.ts"
import type { ApiRequest } from "../Transport.ts"
import { type ClusterError, Rejected } from "../../model/errors/cluster.ts"
import { isRecord } from "../../model/object/json.ts"
import type { KubeObject } from "../../model/object/KubeObject.ts"
import { type ObjectRef, refOf } from "../../model/object/ref.ts"
import { unexpectedBody } from "./failures.ts"
import { ACCEPT_METADATA, hasMetadata, withKind } from "./received.ts"
import { type Answer, noSubresource, type Resources, type Target } from "./Resources.ts"

const CONTENT_TYPES = {
  object: { "content-type": "application/json" },
  apply: { "content-type": "application/apply-patch+yaml" },
  merge: { "content-type": "application/merge-patch+json" },
  strategic: { "content-type": "application/strategic-merge-patch+json" },
  json: { "content-type": "application/json-patch+json" },
}

const PATCH_TYPES = new Set(["merge", "strategic", "json"])

type ObjectVerbs = Pick<ClusterService, "get" | "apply" | "patch" | "delete" | "create" | "update">

const targetOf = (
  { apiVersion, kind, namespace, name }: ObjectRef,
  subresource?: string,
): Target => ({ address: "object", apiVersion, kind, namespace, name, subresource })

function writeQuery(options: WriteOptions & { readonly force?: boolean | undefined }) {
  const query: Record<string, string> = {
    fieldManager: options.fieldManager ?? DEFAULT_FIELD_MANAGER,
  }
  if (options.force) query["force"] = "true"
  if (options.dryRun) query["dryRun"] = "All"
  return query
}

const objectIn = ({ subject, response }: Answer): Effect.Effect<KubeObject, ClusterError> =>
  hasMetadata(response.body)
    ? Effect.succeed(response.body)
    : Effect.fail(unexpectedBody(subject, response))

/** The calls on a single object. */
export function objectVerbs(resources: Resources): ObjectVerbs {
  function call(
    ref: ObjectRef,
    subresource: string | undefined,
    request: Omit<ApiRequest, "path">,
  ): Effect.Effect<Answer, ClusterError> {
    const answer = resources.call(targetOf(ref, subresource), request)
    if (!subresource) return answer
    // A custom resource without the subresource is reported as missing, though it exists.
    return Effect.catchTag(answer, "NotFound", (missing) =>
      Effect.matchEffect(resources.call(targetOf(ref), { method: "GET" }), {
        onSuccess: ({ subject }) => Effect.fail(noSubresource(subject, subresource)),
        onFailure: (error) => Effect.fail(error._tag === "Forbidden" ? missing : error),
      }),
    )
  }

  return {
    get: (ref, { metadataOnly, subresource } = {}) =>
      call(ref, subresource, {
        method: "GET",
        ...(metadataOnly && { headers: ACCEPT_METADATA }),
      }).pipe(
        Effect.flatMap(objectIn),
        Effect.map((object) => withKind(object, ref, metadataOnly)),
        Effect.catchTag(["NotFound", "NamespaceNotFound"], () => Effect.succeed(undefined)),
      ),

    apply: (body, options = {}) => {
      const query = writeQuery(options)
      const request = { method: "PATCH", query, headers: CONTENT_TYPES.apply, body } as const
      return Effect.flatMap(call(refOf(body), options.subresource, request), (answer) =>
        Effect.map(objectIn(answer), (object) => ({
          object,
          created: answer.response.status === 201,
        })),
      )
    },

    patch: (ref, { type, body }, options = {}) => {
      if (!PATCH_TYPES.has(type)) {
        const detail =
          'a patch must be { type, body }, with the type "merge", "strategic" or "json"'
        return Effect.fail(new Rejected({ subject: ref, detail, status: 415 }))
      }
      const query = writeQuery(options)
      const request = { method: "PATCH", query, headers: CONTENT_TYPES[type], body } as const
      return Effect.flatMap(call(ref, options.subresource, request), objectIn)
    },

    update: (body, options = {}) => {
      const query = writeQuery(options)
      const request = { method: "PUT", query, headers: CONTENT_TYPES.object, body } as const
      return Effect.flatMap(call(refOf(body), options.subresource, request), objectIn)
    },

    create: (body, options = {}) => {
      const query = writeQuery(options)
      const request = { method: "POST", query, headers: CONTENT_TYPES.object, body } as const
      return Effect.flatMap(
        resources.call({ ...refOf(body), address: "newObject" }, request),
        objectIn,
      )
    },

    delete: (ref, { propagation = "Background", uid, resourceVersion, dryRun } = {}) => {
      const preconditions = {
        ...(uid !== undefined && { uid }),
        ...(resourceVersion !== undefined && { resourceVersion }),
      }
      // All options go in the body: beside one, the server ignores `?dryRun` and really deletes.
      const body = {
        apiVersion: "v1",
        kind: "DeleteOptions",
        propagationPolicy: propagation,
        ...(Object.keys(preconditions).length > 0 && { preconditions }),
        ...(dryRun && { dryRun: ["All"] }),
      }
      return call(ref, undefined, { method: "DELETE", headers: CONTENT_TYPES.object, body }).pipe(
        Effect.flatMap(({ subject, response }) =>
          isRecord(response.body)
            ? Effect.succeed("accepted" as const)
            : Effect.fail(unexpectedBody(subject, response)),
        ),
        Effect.catchTag(["NotFound", "NamespaceNotFound"], () => Effect.succeed("absent" as const)),
      )
    },
  }
}
