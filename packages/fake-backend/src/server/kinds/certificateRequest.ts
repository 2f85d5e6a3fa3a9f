import { fromBase64, utf8Text } from "#core"
import { userOf } from "../admission/user.ts"
import type { Call, KindRules } from "../rest/Call.ts"
import { child, ensure, items, put, type Tree } from "../tree.ts"
import { type Field, repeats, uniqueBy } from "../validation/Field.ts"
import { dnsLabel, dnsSubdomain, type NameRule, pathSegment } from "../validation/names.ts"
import { checking, fill } from "./common.ts"

const USAGES = [
  "signing,digital signature,content commitment,key encipherment,key agreement,data encipherment",
  "cert sign,crl sign,encipher only,decipher only,any,server auth,client auth,code signing",
  "email protection,s/mime,ipsec end system,ipsec tunnel,ipsec user,timestamping,ocsp signing",
  "microsoft sgc,netscape sgc",
].flatMap((line) => line.split(","))

/** Only the PEM frame is checked, and not what it holds. */
const pem =
  (type: string): NameRule =>
  (base64) =>
    utf8Text(fromBase64(base64) ?? new Uint8Array()).includes(`-----BEGIN ${type}-----`)
      ? []
      : [`PEM block type must be ${type}`]

const signerName: NameRule = (name) => {
  const [domain = "", path, excess] = name.split("/")
  if (path === undefined || excess !== undefined || !domain.includes("."))
    return ["must be a fully qualified domain and path of the form 'example.com/signer-name'"]
  if (name === "kubernetes.io/legacy-unknown")
    return ["the legacy signerName is not allowed via this API version"]
  return [...domain.split(".").flatMap(dnsLabel), ...path.split(".").flatMap(dnsSubdomain)]
}

const isDecision = (type: unknown): boolean => type === "Approved" || type === "Denied"

const conditionOf = (status: Tree, type: unknown): Tree | undefined =>
  items(status, "conditions").find((condition) => condition["type"] === type)

export function dateConditions(request: Tree, old: Tree, { server }: Call): void {
  for (const condition of items(child(request, "status"), "conditions")) {
    const before = conditionOf(child(old, "status"), condition["type"])
    const since =
      before?.["status"] === condition["status"] ? before?.["lastTransitionTime"] : undefined
    fill(condition, {
      lastUpdateTime: server.timestamp(),
      lastTransitionTime: since ?? server.timestamp(),
    })
  }
}

function validateStatus(request: Field, old: Tree | undefined, call: Call): void {
  const [status, before] = [request.at("status"), child(old, "status")]
  const conditions = status.items("conditions")
  uniqueBy(conditions, "type")
  for (const condition of conditions) {
    condition.require("type")
    const isFinal = isDecision(condition.get("type")) || condition.get("type") === "Failed"
    condition.at("status").requiredOneOf(isFinal ? ["True"] : ["False", "True", "Unknown"])
  }
  for (const type of ["Approved", "Denied", "Failed"]) {
    const [has, had] = [status.tree, before].map((one) => conditionOf(one, type) !== undefined)
    if (had && !has)
      status.at("conditions").forbidden(`updates may not remove a condition of type "${type}"`)
    if (has && !had && isDecision(type) && call.subresource === "status")
      status.at("conditions").forbidden(`updates may not add a condition of type "${type}"`)
  }
  const certificate = status.at("certificate")
  if (certificate.equals(before["certificate"])) return
  if (before["certificate"])
    certificate.forbidden("updates may not modify existing certificate content")
  if (certificate.isSet) certificate.check(pem("CERTIFICATE"))
}

export const certificateRequestRules: KindRules = {
  name: pathSegment,
  prepare: (request, old, call) => {
    if (old) return put(request, "spec", old["spec"])
    // The server records the requesting user, and overwrites what the request says about that.
    const [spec, { name, groups }] = [ensure(request, "spec"), userOf(call.request)]
    for (const [key, value] of Object.entries({
      username: name,
      groups,
      uid: undefined,
      extra: undefined,
    }))
      put(spec, key, value)
  },
  validate: checking((request, old) => {
    if (old) return
    const spec = request.at("spec")
    spec.at("request").check(pem("CERTIFICATE REQUEST"))
    spec.at("signerName").requiredAs(signerName)
    spec.require("usages")
    for (const usage of spec.items("usages")) usage.oneOf(USAGES)
    for (const usage of repeats(spec.items("usages"))) usage.duplicate()
    const seconds = spec.given("expirationSeconds")
    if (seconds && seconds.int < 600)
      seconds.invalid("may not specify a duration less than 600 seconds (10 minutes)")
  }),
  prepareStatus: dateConditions,
  validateStatus: checking(validateStatus),
  ignored: { "": ["spec", "status"] },
}
