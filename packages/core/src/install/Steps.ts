import * as Effect from "effect/Effect"
import { roleObjects } from "../describe/roleObjects.ts"
import type { ClusterError } from "../model/errors/cluster.ts"
import type { Manifest } from "../model/object/KubeObject.ts"
import { relyingOn } from "./check.ts"
import * as Checks from "./Checks.ts"
import type { Account } from "./checks/access.ts"
import { bestVersion, type KindRequirement } from "./checks/kinds.ts"
import type { Check, Step, StepContext, StepOptions } from "./model.ts"
import { step } from "./step.ts"

export interface ReadyMadeOptions extends StepOptions {
  /** Names the step, in place of its default. */
  readonly name?: string | undefined
}

export interface PrerequisiteOptions extends ReadyMadeOptions {
  /** `false` means that someone else provides it: the step only checks. Default: `true`. */
  readonly create?: boolean | undefined
}

const provided = (name: string, check: Check<ClusterError>): Step<ClusterError> =>
  step(name, { before: [check], after: [check] })

/** Requires this Kubernetes version or a later one. */
export const serverVersion = (minimum: string): Step<ClusterError> =>
  provided("server-version", Checks.serverVersion(minimum))

/** A namespace that is not terminating. One that exists is left as it is, and never becomes ours. */
export function namespace(
  namespaceName: string,
  { name = `namespace-${namespaceName}`, create = true, ...options }: PrerequisiteOptions = {},
): Step<ClusterError> {
  const objects = [{ apiVersion: "v1", kind: "Namespace", metadata: { name: namespaceName } }]
  if (!create) return provided(name, Checks.exists(objects))
  const before = [Checks.notTerminating(objects)]
  return step(name, { objects, before }, { createOnly: true, ...options })
}

/** A service account, with roles and bindings for its rules, which an access review confirms. */
export function serviceAccount(
  account: Account,
  { name = `account-${account.name}`, create = true, ...options }: PrerequisiteOptions = {},
): Step<ClusterError> {
  const hasRights = Checks.serviceAccount(account)
  if (hasRights.problem) return provided(name, hasRights)
  const metadata = { name: account.name, namespace: account.namespace }
  const subject = { kind: "ServiceAccount", ...metadata } as const
  // Accounts of one name in two namespaces must not share a ClusterRole.
  const clusterWide = { name: `${account.namespace}:${account.name}` }
  const objects = [
    { apiVersion: "v1", kind: "ServiceAccount", metadata },
    ...roleObjects(metadata, account.rules ?? [], subject),
    ...roleObjects(clusterWide, account.clusterRules ?? [], subject),
  ]
  // An earlier install may have made the roles that give the account its rights.
  if (!create) return provided(name, relyingOn(objects, hasRights))
  return step(name, { objects, after: [hasRights] }, options)
}

/** CRDs that are established, serve their versions, and drop none that objects are stored in. */
export function crds(
  objects: ReadonlyArray<Manifest>,
  { name = "crds", create = true, ...options }: PrerequisiteOptions = {},
): Step<ClusterError> {
  const served = Checks.crdsServed(objects)
  if (!create) return provided(name, served)
  const before = [Checks.notTerminating(objects), Checks.storedVersionsKept(objects)]
  return step(name, { objects, before, after: [served] }, options)
}

/** Requires kinds that someone else installs, and applies objects at their best served version. */
export function requiredKind(
  name: string,
  requirement: KindRequirement & {
    readonly objects?:
      | ((apiVersion: string, context: StepContext) => ReadonlyArray<Manifest>)
      | undefined
  },
  options: StepOptions = {},
): Step<ClusterError> {
  const served = Checks.kindServed(requirement)
  const build = requirement.objects
  if (!build) return provided(name, served)
  const objects = (context: StepContext) =>
    Effect.map(bestVersion(requirement), (apiVersion) => build(apiVersion, context))
  return step(name, { objects, before: [served], after: [served] }, options)
}

/** Objects that must become ready. Verifying warns of an image that is not the manifest's. */
export const workload = (
  name: string,
  objects: ReadonlyArray<Manifest>,
  options: StepOptions = {},
): Step<ClusterError> => step(name, { objects, after: [Checks.sameImages(objects)] }, options)
