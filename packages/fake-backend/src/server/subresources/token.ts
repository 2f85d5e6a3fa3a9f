// A token has the claims of a real one. Nothing signs it, since the fake authenticates nobody.
import { base64urlnopad } from "@scure/base"
import { utf8Bytes } from "#core"
import { badRequest, conflict, invalid, notFound } from "../rest/ApiError.ts"
import { recordUpdate } from "../rest/bodies.ts"
import type { Call } from "../rest/Call.ts"
import { generateUid } from "../rest/identifiers.ts"
import { readLive } from "../rest/write.ts"
import { ensure, int, metaOf, optional, specOf, text, type Tree } from "../tree.ts"
import { Problems } from "../validation/Problems.ts"
import { admitPosted, postedBody, withBodyKind } from "./posted.ts"

const ISSUER = "https://kubernetes.default.svc.cluster.local"
const TOKEN_REQUEST = { group: "authentication.k8s.io", kind: "TokenRequest" }
const BINDABLE = ["Pod", "Secret", "Node"]

function validate({ name }: Call, request: Tree): void {
  const problems = new Problems()
  const given = text(metaOf(request), "name")
  if (given && given !== name) {
    problems.invalid("metadata.name", given, "must match the service account name if specified")
    throw invalid(TOKEN_REQUEST, name, problems.all)
  }
  const field = "spec.expirationSeconds"
  const seconds = int(specOf(request), "expirationSeconds")
  if (seconds < 600) {
    problems.invalid(field, seconds, "may not specify a duration less than 10 minutes")
  } else if (seconds > 2 ** 32) {
    problems.invalid(field, seconds, "may not specify a duration larger than 2^32 seconds")
  }
  if (problems.all.length > 0) throw invalid(TOKEN_REQUEST, "", problems.all)
}

/** The claim that names the object which the token is bound to. */
function boundClaim(call: Call, reference: Tree): Tree {
  const [kind, name] = [text(reference, "kind"), text(reference, "name")]
  if (!BINDABLE.includes(kind) || text(reference, "apiVersion").includes("/")) {
    throw badRequest(`cannot bind token to object of type ${text(reference, "apiVersion")} ${kind}`)
  }
  const object = call.server.store.get(kind, kind === "Node" ? "" : call.namespace, name)
  if (!object) throw notFound({ group: "", plural: `${kind.toLowerCase()}s` }, name)
  if (kind === "Pod" && specOf(object)["serviceAccountName"] !== call.name) {
    throw badRequest(
      `cannot bind token for serviceaccount "${call.name}" to pod running with different serviceaccount name.`,
    )
  }
  const [wanted, uid] = [text(reference, "uid"), text(metaOf(object), "uid")]
  if (wanted && wanted !== uid) {
    const why = `the UID in the bound object reference (${wanted}) does not match the UID in record. The object might have been deleted and then recreated`
    throw conflict({ group: "", plural: kind }, name, why)
  }
  return { [kind.toLowerCase()]: { name, uid } }
}

const encode = (part: Tree): string => base64urlnopad.encode(utf8Bytes(JSON.stringify(part)))

export const unsignedToken = (claims: Tree): string =>
  `${encode({ alg: "none" })}.${encode(claims)}.`

export function issueToken(call: Call): Tree {
  const { server, resource, namespace, name } = call
  const request = postedBody(call)
  const spec = ensure(request, "spec")
  spec["expirationSeconds"] ??= 3600
  const account = readLive(call)
  if (!account) throw notFound(resource, name)
  validate(call, request)
  admitPosted(call, request)
  recordUpdate(withBodyKind(call), undefined, request)
  spec["audiences"] ??= [ISSUER]

  const reference = optional(spec, "boundObjectRef")
  const { uid } = metaOf(account)
  const now = server.timestamp()
  const issued = Date.parse(now) / 1000
  const lifetime = int(spec, "expirationSeconds")
  const claims = {
    aud: spec["audiences"],
    exp: issued + lifetime,
    iat: issued,
    iss: ISSUER,
    jti: generateUid(server.random),
    "kubernetes.io": {
      namespace,
      ...(reference && boundClaim(call, reference)),
      serviceaccount: { name, uid },
    },
    nbf: issued,
    sub: `system:serviceaccount:${namespace}:${name}`,
  }
  Object.assign(ensure(request, "metadata"), { name, namespace, uid, creationTimestamp: now })
  const token = unsignedToken(claims)
  return { ...request, status: { token, expirationTimestamp: server.timestamp(lifetime) } }
}
