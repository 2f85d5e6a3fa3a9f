import * as Result from "effect/Result"
import type { KindRef, KubeObject, Manifest } from "kubeplan"
import { fakeCluster } from "kubeplan/fake"
import { groupKindOf, isCrd, kindDefinedBy, messageOf, snapshot, tagOf, versionOf } from "#core"
import { BASIC_LAWS, CONTROLLER_LAWS } from "../report/lawNames.ts"
import type { OwnerName, Setup } from "../simulation/Setup.ts"
import { specsFromArbitrary } from "../simulation/specs/fromArbitrary.ts"
import { specSchemaOf, specsFromSchema, type Validator } from "../simulation/specs/fromSchema.ts"
import { type Spec, Specs } from "../simulation/specs/Specs.ts"
import type { Subject } from "../simulation/Subject.ts"
import { ELSEWHERE } from "../state/fixtures.ts"
import type { ControllerCheckOptions } from "./controllerOptions.ts"

export const DEFAULT_HANGS_AFTER_MS = 2000

export function refuse(problem: string): never {
  throw new TypeError(`The controller cannot be checked: ${problem}`)
}

export function crdsIn(option: string, given: ReadonlyArray<Manifest> = []): KubeObject[] {
  return given.map((manifest) => {
    const copy = snapshot(manifest)
    if (Result.isFailure(copy)) return refuse(`${option}: ${copy.failure}`)
    if (isCrd(copy.success)) return copy.success
    return refuse(`${option}: ${copy.success.metadata.name} is not a CustomResourceDefinition`)
  })
}

/** The CRD of this kind among the option `crds`. */
export const crdFor = (kind: KindRef, { crds }: ControllerCheckOptions): KubeObject =>
  crdsIn("crds", crds).find((crd) => kindDefinedBy(crd).groupKind === groupKindOf(kind)) ??
  refuse(`the CRD of ${kind.kind} must be the controller's "for", or one of "crds"`)

function ownersOf({ crd }: Subject, { owners, cluster }: ControllerCheckOptions): OwnerName[] {
  const home = cluster?.defaultNamespace ?? "default"
  const usual = [{ name: "one" }, { name: "one", namespace: ELSEWHERE }, { name: "two" }]
  const { namespaced } = kindDefinedBy(crd)
  const all = (owners ?? usual).map(({ name, namespace = home }: OwnerName) =>
    namespaced ? { name, namespace } : { name },
  )
  return [...new Map(all.map((owner) => [JSON.stringify(owner), owner])).values()]
}

function validatorFor({ crd, kind }: Subject, { name }: OwnerName): Validator {
  const cluster = fakeCluster({ crds: [crd] })
  const owner = { ...kind, metadata: { name } }
  return (spec, before) => {
    try {
      cluster.create({ ...owner, spec: before ?? spec })
      if (before) cluster.patch(owner, [{ op: "add", path: "/spec", value: spec }])
      return undefined
    } catch (error) {
      if (["InvalidObject", "Rejected"].includes(tagOf(error))) return messageOf(error)
      throw error
    } finally {
      cluster.delete(owner)
    }
  }
}

function specsOf(
  subject: Subject,
  options: ControllerCheckOptions,
  seed: number,
  validate: Validator,
): Specs {
  const listed = (option: string, values: ReadonlyArray<unknown>, isBad: boolean): Spec[] =>
    values.map((value, index) => {
      const problem = validate(value)
      return problem
        ? refuse(`the server refuses ${option}[${index}]: ${problem}`)
        : { value, isBad, isListed: true }
    })
  const { specs, badSpecs = [] } = options
  const schema = specSchemaOf(subject.crd, versionOf(subject.kind.apiVersion))
  const meant =
    specs === undefined
      ? specsFromSchema(schema, seed, validate)
      : "generate" in specs
        ? specsFromArbitrary(specs, seed, validate)
        : listed("specs", specs, false)
  if (typeof meant === "string")
    return refuse(
      `the server accepts none of the specs that were drawn, so give a list as "specs": ${meant}`,
    )
  return new Specs([...meant, ...listed("badSpecs", badSpecs, true)])
}

export function setUp(
  subject: Subject,
  options: ControllerCheckOptions,
  seed: number,
): { readonly setup: Setup; readonly validate: Validator } {
  const { bystanders = [], laws = CONTROLLER_LAWS, also = [] } = options
  const owners = ownersOf(subject, options)
  const validate = validatorFor(subject, owners[0] as OwnerName)
  const optionalCrds = crdsIn("optionalCrds", options.optionalCrds)
  const crds = [subject.crd, ...crdsIn("crds", options.crds), ...optionalCrds]
  const setup: Setup = {
    subject,
    seed,
    owners,
    optionalCrds,
    bystanders,
    laws: new Set([...BASIC_LAWS, ...laws, ...also]),
    specs: specsOf(subject, options, seed, validate),
    cluster: {
      ...options.cluster,
      crds: [...new Map(crds.map((crd) => [crd.metadata.name, crd])).values()],
      objects: [...(options.cluster?.objects ?? []), ...bystanders],
    },
    normalize: options.normalize,
    invariants: options.invariants ?? {},
    hangsAfterMs: options.hangsAfter ?? DEFAULT_HANGS_AFTER_MS,
    generated: new Set(),
  }
  return { setup, validate }
}
