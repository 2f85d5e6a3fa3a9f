import { fromBase64, toBase64, utf8Text } from "../model/object/encoding.ts"
import { recordAt, stringAt } from "../model/object/json.ts"
import type { KubeObject } from "../model/object/KubeObject.ts"
import { type ModelFor, Packed } from "../model/object/Packed.ts"
import { isSecret } from "../model/object/ref.ts"

const withRecord = (secret: KubeObject, record: string): KubeObject => ({
  ...secret,
  data: { ...recordAt(secret, "data"), record },
})

/** The records of similar sets differ in little, but base64 hides that. */
class PackedRecord extends Packed<KubeObject> {
  override unpack(): KubeObject {
    const secret = super.unpack()
    return withRecord(secret, toBase64(stringAt(secret, "data", "record") ?? ""))
  }
}

export function packObject(object: KubeObject, modelFor: ModelFor): Packed<KubeObject> {
  const encoded = isSecret(object) ? stringAt(object, "data", "record") : undefined
  const bytes = encoded === undefined ? undefined : fromBase64(encoded)
  const text = bytes && utf8Text(bytes)
  return text !== undefined && toBase64(text) === encoded
    ? new PackedRecord(withRecord(object, text), modelFor)
    : new Packed(object, modelFor)
}
