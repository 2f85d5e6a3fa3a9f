// The authorizer library, as in
// `authorizer.group('apps').resource('deployments').check('create').allowed()`.
import { authenticated, type User } from "../../admission/user.ts"
import type { Attempt } from "../../rbac/rules.ts"
import { type Type, typeNamed } from "../types.ts"
import { Boxed, fail, type Value } from "../values.ts"
import { define, type Overload, traversal } from "./Overload.ts"

/**
 * An access check that a chain of calls builds up. `grant` returns the reason if the access is
 * allowed.
 */
export interface Question {
  readonly user: User
  readonly about: Omit<Attempt, "verb">
  readonly grant: (user: User, attempt: Attempt) => string | undefined
}

const PREFIX = "kubernetes.authorization"
const [AUTHORIZER, PATH, GROUP, RESOURCE, DECISION] = [
  `${PREFIX}.Authorizer`,
  `${PREFIX}.PathCheck`,
  `${PREFIX}.GroupCheck`,
  `${PREFIX}.ResourceCheck`,
  `${PREFIX}.Decision`,
]

export const AUTHORIZER_TYPES: ReadonlyArray<readonly [string, Type]> = [
  ["authorizer", typeNamed(AUTHORIZER)],
  ["authorizer.requestResource", typeNamed(RESOURCE)],
]

export const authorizerOf = (question: Question): Value =>
  new Boxed(AUTHORIZER, { ...question, about: {} })
export const resourceCheckOf = (question: Question): Value => new Boxed(RESOURCE, question)

const setting =
  (key: keyof Attempt, type: string) =>
  ({ value }: Boxed<Question>, given: string): Value => {
    if ((key === "path" || key === "resource") && !given.trim()) fail(`${key} must not be empty`)
    return new Boxed(type, { ...value, about: { ...value.about, [key]: given } })
  }

const check = ({ value: { user, about, grant } }: Boxed<Question>, verb: string): Value =>
  new Boxed(DECISION, grant(user, { ...about, verb }))

type Decision = Boxed<string | undefined>

export const authorizerFunctions = (): ReadonlyArray<Overload> => [
  ...define({
    [`(${AUTHORIZER}).path(string): ${PATH}`]: setting("path", PATH),
    [`(${AUTHORIZER}).group(string): ${GROUP}`]: setting("group", GROUP),
    [`(${AUTHORIZER}).serviceAccount(string, string): ${AUTHORIZER}`]: (
      { value }: Boxed<Question>,
      namespace: string,
      name: string,
    ) =>
      authorizerOf({
        ...value,
        user: authenticated({ name: `system:serviceaccount:${namespace}:${name}` }),
      }),
    [`(${GROUP}).resource(string): ${RESOURCE}`]: setting("resource", RESOURCE),
    [`(${RESOURCE}).subresource(string): ${RESOURCE}`]: setting("subresource", RESOURCE),
    [`(${RESOURCE}).namespace(string): ${RESOURCE}`]: setting("namespace", RESOURCE),
    [`(${RESOURCE}).name(string): ${RESOURCE}`]: setting("name", RESOURCE),
    [`(${DECISION}).allowed(): bool`]: ({ value }: Decision) => value !== undefined,
    [`(${DECISION}).reason(): string`]: ({ value }: Decision) => value ?? "",
    // RBAC, the only authorizer here, never fails.
    [`(${DECISION}).errored(): bool`]: () => false,
    [`(${DECISION}).error(): string`]: () => "",
  }),
  // RBAC does not look at selectors.
  ...define(
    {
      [`(${RESOURCE}).fieldSelector(string): ${RESOURCE}`]: (question: Value) => question,
      [`(${RESOURCE}).labelSelector(string): ${RESOURCE}`]: (question: Value) => question,
    },
    (_, { size }) => ({ cost: 10 + traversal(size) + Math.ceil(size / 2) * 50 }),
  ),
  ...define(
    {
      [`(${PATH}).check(string): ${DECISION}`]: check,
      [`(${RESOURCE}).check(string): ${DECISION}`]: check,
    },
    () => ({ cost: 350_000 }),
  ),
]
