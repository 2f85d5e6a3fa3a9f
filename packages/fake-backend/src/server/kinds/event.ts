// The server checks both versions of an Event under the names that the core version has.
import { invalid } from "../rest/ApiError.ts"
import type { KindRules } from "../rest/Call.ts"
import { metaOf, text, type Tree } from "../tree.ts"
import { Field } from "../validation/Field.ts"
import { dnsSubdomain, pathSegment, qualifiedName } from "../validation/names.ts"
import { checking } from "./common.ts"

const INVOLVED = ["kind", "namespace", "name", "uid", "apiVersion", "resourceVersion", "fieldPath"]

const LENGTHS = { reportingInstance: 128, action: 128, reason: 128, message: 1024 }

function validateCore(event: Field, reporter = event.at("reportingComponent")): void {
  const namespace = text(metaOf(event.tree), "namespace")
  const involved = event.at("involvedObject").at("namespace")
  const isTimed = event.has("eventTime")
  const homes = isTimed ? ["default", "kube-system"] : ["default"]
  const isAtHome = involved.text
    ? isTimed || involved.text === namespace
    : homes.includes(namespace)
  if (!isAtHome) involved.holding(involved.text).invalid("does not match event.namespace")
  if (!isTimed) return
  event.require("reportingInstance", "action", "reason")
  if (!reporter.text) reporter.required()
  reporter.check(qualifiedName)
  for (const [key, most] of Object.entries(LENGTHS))
    if (event.at(key).text.length > most)
      event.at(key).holding("").invalid(`can have at most ${most} characters`)
}

function validateSeries(series: Field | undefined): void {
  if (series && series.at("count").int < 2) series.at("count").invalid("should be at least 2")
  series?.require("lastObservedTime")
}

const FIXED = [
  "involvedObject",
  "reason",
  "message",
  "source",
  "firstTimestamp",
  "lastTimestamp",
  "count",
  "type",
  "eventTime",
  "action",
  "related",
  "reportingInstance",
]

function validateStrictly(event: Field, old: Tree | undefined): void {
  if (!old || !event.at("series").equals(old["series"])) validateSeries(event.given("series"))
  if (old) {
    for (const key of FIXED) event.at(key).immutable(old[key])
    return event
      .at("reportingController")
      .holding(event.get("reportingComponent"))
      .immutable(old["reportingComponent"])
  }
  event.require("eventTime")
  if (!/^(Normal|Warning)$/.test(event.at("type").text))
    event.at("type").invalid("must be Normal or Warning")
  for (const key of ["firstTimestamp", "lastTimestamp", "count"])
    event.given(key)?.invalid("needs to be unset")
  if (Object.keys(event.at("source").tree).length > 0)
    event.at("source").invalid("needs to be unset")
}

function selectable(subject: string, reporter: string): Readonly<Record<string, string>> {
  const all = [...INVOLVED.map((key) => `${subject}.${key}`), "reason", "type", reporter]
  return Object.fromEntries(all.map((field) => [field, ""]))
}

export const coreEventRules: KindRules = {
  name: pathSegment,
  validate: checking((event) => validateCore(event)),
  checksMetadataLast: true,
  createsOnUpdate: true,
  takesPlainFinalizers: true,
  selectable: selectable("involvedObject", "reportingComponent"),
}

export const eventRules: KindRules = {
  name: dnsSubdomain,
  validate: (problems, object, old, { resource }) => {
    const event = new Field(problems, resource.toStorage(object))
    validateCore(event, new Field(problems, object).at("reportingController"))
    validateStrictly(event, old && resource.toStorage(old))
    if (problems.all.length > 0)
      throw invalid({ group: "", kind: "Event" }, text(metaOf(object), "name"), problems.all)
  },
  createsOnUpdate: true,
  selectable: selectable("regarding", "reportingController"),
}
