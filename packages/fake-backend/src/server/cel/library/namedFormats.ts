// The named formats, as in `format.dns1123Label().validate(name)`.
import { requestUriProblem } from "../../custom/goUrl.ts"
import { hasFormat } from "../../custom/formats.ts"
import {
  asPrefix,
  dns1035Label,
  dnsLabel,
  dnsSubdomain,
  labelValue,
  type NameRule,
  qualifiedName,
} from "../../validation/names.ts"
import { Boxed, optional } from "../values.ts"
import { define, type Overload, traversal } from "./Overload.ts"

const TYPE = "kubernetes.NamedFormat"

const ofSchemas =
  (format: string, complaint: string): NameRule =>
  (text) =>
    hasFormat(format, text) ? [] : [complaint]

const FORMATS = new Map<string, NameRule>([
  ["dns1123Label", dnsLabel],
  ["dns1123Subdomain", dnsSubdomain],
  ["dns1035Label", dns1035Label],
  ["qualifiedName", qualifiedName],
  ["dns1123LabelPrefix", asPrefix(dnsLabel)],
  ["dns1123SubdomainPrefix", asPrefix(dnsSubdomain)],
  ["dns1035LabelPrefix", asPrefix(dns1035Label)],
  ["labelValue", labelValue],
  ["uri", (text) => [requestUriProblem(text) ?? []].flat()],
  ["uuid", ofSchemas("uuid", "does not match the UUID format")],
  ["byte", ofSchemas("byte", "invalid base64")],
  ["date", ofSchemas("date", "invalid date")],
  ["datetime", ofSchemas("datetime", "invalid datetime")],
])

export const namedFormatFunctions = (): ReadonlyArray<Overload> => [
  ...[...FORMATS].flatMap(([name, rule]) =>
    define({ [`format.${name}(): ${TYPE}`]: () => new Boxed(TYPE, rule) }),
  ),
  ...define({
    [`format.named(string): optional<${TYPE}>`]: (name: string) =>
      optional(FORMATS.has(name) ? new Boxed(TYPE, FORMATS.get(name)) : undefined),
  }),
  ...define(
    {
      [`(${TYPE}).validate(string): optional<list<string>>`]: (
        { value }: Boxed<NameRule>,
        text: string,
      ) => {
        const complaints = value(text)
        return optional(complaints.length > 0 ? complaints : undefined)
      },
    },
    (_, text) => ({ cost: traversal(text.size) * 32 }),
  ),
]
