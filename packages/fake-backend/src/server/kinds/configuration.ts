import { fromBase64, jsonEquals, setOwn, toBase64, utf8Text } from "#core"
import type { KindRules } from "../rest/Call.ts"
import { emptiesOf } from "../shape/empties.ts"
import { child, ensure, metaOf, own, text, type Tree } from "../tree.ts"
import { exceedsBytes } from "../validation/metadata.ts"
import { configKey } from "../validation/names.ts"
import type { Problems } from "../validation/Problems.ts"
import { fill } from "./common.ts"

const DATA_BYTES = 1_048_576

const decodedSize = (data: Tree): number =>
  Object.keys(data).reduce((sum, key) => {
    const value = text(data, key)
    return sum + (value.length / 4) * 3 - (value.endsWith("==") ? 2 : value.endsWith("=") ? 1 : 0)
  }, 0)

function validateKeys(problems: Problems, object: Tree, field: string): void {
  for (const key in child(object, field)) problems.check(`${field}[${key}]`, key, configKey)
}

function validateFrozen(problems: Problems, object: Tree, old: Tree | undefined): void {
  if (!old?.["immutable"]) return
  for (const field of ["immutable", "data", "binaryData"]) {
    // The server tells an empty map from an absent one, but gives every ConfigMap its `data`.
    const isDefaulted = object["kind"] === "ConfigMap" && field === "data"
    const isEmptied = !isDefaulted && !object[field] && emptiesOf(object)?.includes(field)
    if (!isEmptied && jsonEquals(object[field], old[field])) continue
    problems.forbidden(field, "field is immutable when `immutable` is set")
  }
}

export const configMapRules: KindRules = {
  validate: (problems, object, old) => {
    const [data, binary] = [child(object, "data"), child(object, "binaryData")]
    validateFrozen(problems, object, old)
    validateKeys(problems, object, "data")
    validateKeys(problems, object, "binaryData")
    for (const key in binary) {
      if (own(data, key) === undefined) continue
      problems.invalid(`data[${key}]`, key, "duplicate of key present in binaryData")
    }
    if (exceedsBytes(Object.values(data) as Array<string>, DATA_BYTES - decodedSize(binary))) {
      problems.tooLong("[]", DATA_BYTES)
    }
  },
}

function holdsJsonObject(base64: string): boolean {
  try {
    const value: unknown = JSON.parse(utf8Text(fromBase64(base64) ?? new Uint8Array()))
    return typeof value === "object" && !Array.isArray(value)
  } catch {
    return false
  }
}

function validateSecretType(problems: Problems, secret: Tree): void {
  const data = child(secret, "data")
  const require = (...keys: ReadonlyArray<string>): void =>
    keys
      .filter((key) => data[key] === undefined)
      .forEach((key) => problems.required(`data[${key}]`))
  const type = text(secret, "type")
  switch (type) {
    case "kubernetes.io/service-account-token": {
      const key = "kubernetes.io/service-account.name"
      if (!child(metaOf(secret), "annotations")[key])
        problems.required(`metadata.annotations[${key}]`)
      return
    }
    case "kubernetes.io/dockercfg":
    case "kubernetes.io/dockerconfigjson": {
      const key = `.${type.slice("kubernetes.io/".length)}`
      if (data[key] === undefined || holdsJsonObject(text(data, key))) return require(key)
      return problems.invalid(`data[${key}]`, "<secret contents redacted>", "not a JSON object")
    }
    case "kubernetes.io/basic-auth":
      if ((data["username"] ?? data["password"]) === undefined) require("username", "password")
      return
    case "kubernetes.io/ssh-auth":
      if (!data["ssh-privatekey"]) problems.required("data[ssh-privatekey]")
      return
    case "kubernetes.io/tls":
      return require("tls.crt", "tls.key")
  }
}

export const secretRules: KindRules = {
  selectable: { type: "" },
  defaults: (secret) => {
    fill(secret, { type: "Opaque" })
    const plain = child(secret, "stringData")
    for (const key in plain) setOwn(ensure(secret, "data"), key, toBase64(text(plain, key)))
    delete secret["stringData"]
  },
  validate: (problems, secret, old) => {
    if (old) problems.immutable("type", secret["type"], old["type"])
    validateFrozen(problems, secret, old)
    validateKeys(problems, secret, "data")
    if (decodedSize(child(secret, "data")) > DATA_BYTES) problems.tooLong("data", DATA_BYTES)
    validateSecretType(problems, secret)
  },
}
