import { didYouMean } from "#core"
import type { OperatorPackage, Parameter, ParameterGroup } from "../package/model.ts"
import { isCollection } from "../parameters/text.ts"
import { typeProblem, valueProblem } from "../parameters/values.ts"

const TYPES = ["string", "integer", "number", "boolean", "array", "map"]

/** Optional checks of what a user interface would show. */
const PARAMETER_CHECKS = ["display", "hint", "desc", "type", "hasgroup", "groups", "all"] as const
export type ParameterCheck = (typeof PARAMETER_CHECKS)[number]

type Complaints = ReadonlyArray<string | false | undefined>

const about = (subject: string, complaints: Complaints): string[] =>
  complaints.flatMap((complaint) => (complaint ? [`${subject} ${complaint}`] : []))

function errorsOf(parameter: Parameter, operator: OperatorPackage): Complaints {
  const { name, type, trigger, group, required, enum: allowed, default: fallback } = parameter
  const hasDefault = fallback !== undefined || isCollection(type)
  const defaultProblem = valueProblem(parameter, fallback ?? "")
  const enumProblem = allowed?.map((value) => typeProblem(parameter, value)).find(Boolean)
  const groups = operator.groups.map((declared) => declared.name)
  return [
    /[;,]/.test(name) && 'has ";" or "," in its name',
    type !== undefined &&
      !TYPES.includes(type) &&
      `has the unknown type "${type}"${didYouMean(type, TYPES)}`,
    defaultProblem && `has a default that ${defaultProblem}`,
    enumProblem && `has an enum value that ${enumProblem}`,
    allowed?.length === 0 && "has an empty enum",
    parameter.immutable &&
      !hasDefault &&
      !required &&
      "is immutable, so it needs a default or must be required",
    parameter.advanced &&
      !hasDefault &&
      required &&
      "is advanced and required, so it needs a default",
    trigger !== undefined &&
      !operator.plans.has(trigger) &&
      `triggers "${trigger}", which is no plan`,
    group !== undefined && !groups.includes(group) && `is in the undeclared group "${group}"`,
  ]
}

export function parameterErrors(operator: OperatorPackage): ReadonlyArray<string> {
  const parameters = new Set<string>()
  const groups = new Set<string>()
  const isRepeat = (seen: Set<string>, name: string): boolean => seen.size === seen.add(name).size
  return [
    ...operator.parameters.flatMap((parameter) =>
      about(`parameter ${parameter.name}`, [
        isRepeat(parameters, parameter.name.toLowerCase()) && "is declared twice, ignoring case",
        ...errorsOf(parameter, operator),
      ]),
    ),
    ...operator.groups.flatMap(({ name }) =>
      about(`group ${name}`, [
        isRepeat(groups, name) && "is declared twice",
        name.includes("/") && 'has "/" in its name',
      ]),
    ),
  ]
}

const startsLow = (text: string): boolean => /^\p{Ll}/u.test(text)

const displayStyle = ({ displayName }: ParameterGroup): Complaints =>
  displayName === undefined
    ? ["has no displayName"]
    : [
        startsLow(displayName) && "has a displayName that is not capitalised",
        displayName.endsWith(":") && "has a displayName that ends in a colon",
      ]

const descriptionStyle = ({ description }: ParameterGroup): Complaints =>
  description === undefined
    ? ["has no description"]
    : [
        startsLow(description) && "has a description that is not capitalised",
        !/[.!?)]$/.test(description.trimEnd()) && "has a description that does not end a sentence",
      ]

const STYLES: ReadonlyArray<[ParameterCheck, (parameter: Parameter) => Complaints]> = [
  ["display", displayStyle],
  ["desc", descriptionStyle],
  [
    "hint",
    ({ hint }) => [hint ? !hint.endsWith(".") && "has a hint without a full stop" : "has no hint"],
  ],
  ["type", ({ type }) => [type === undefined && "has no type"]],
  ["hasgroup", ({ group }) => [group === undefined && "is in no group"]],
]

export function styleWarnings(
  operator: OperatorPackage,
  checks: ReadonlyArray<ParameterCheck>,
): ReadonlyArray<string> {
  const wanted = (check: ParameterCheck): boolean =>
    checks.includes(check) || checks.includes("all")
  const styles = STYLES.filter(([check]) => wanted(check))
  return [
    ...operator.parameters.flatMap((parameter) =>
      about(
        `parameter ${parameter.name}`,
        styles.flatMap(([, style]) => style(parameter)),
      ),
    ),
    ...(wanted("groups") ? operator.groups : []).flatMap((group) =>
      about(`group ${group.name}`, [...displayStyle(group), ...descriptionStyle(group)]),
    ),
  ]
}
