import { randomBytes, randomUUID } from "node:crypto"
import * as Effect from "effect/Effect"
import { Cluster, type ReconcileOptions } from "kubeplan"
import { toBase64 } from "#core"
import { catching, InstanceError, PackageError } from "../errors.ts"
import { contentDigest } from "../package/contentDigest.ts"
import type { OperatorPackage } from "../package/model.ts"
import { numbersOf } from "../package/version.ts"
import { acceptParameters } from "../parameters/values.ts"
import type { PackageFailure } from "../plan/compile.ts"
import type { ObjectOptions } from "../plan/objectTasks.ts"
import { podExecFor } from "../plan/pipeTask.ts"
import type { RenderOptions } from "../render/renderPackage.ts"
import {
  type MappedVersion,
  type RenderedChild,
  type RenderedPlan,
  renderPlan,
} from "../render/renderPlan.ts"
import { type Choice, choosePlan, CLEANUP } from "./choosePlan.ts"
import { InstanceStore, isInstanceName, retryTransient } from "./InstanceStore.ts"
import { INSTANCE_FORMAT, type InstanceRecord } from "./record.ts"

export interface InstanceOptions
  extends
    Omit<RenderOptions, "namespace" | "plan">,
    ObjectOptions,
    Pick<ReconcileOptions, "wait" | "readiness" | "fieldManager" | "onEvent"> {
  /** Default: the cluster's. */
  readonly namespace?: string | undefined
  /** Runs this plan. Default: the one that the change calls for. */
  readonly plan?: string | undefined
  /** Abandons a plan that has not finished, instead of refusing to start another. */
  readonly force?: boolean | undefined
}

export interface Request extends InstanceOptions {
  /** The instances above a child, nearest first. */
  readonly ancestors?: ReadonlyArray<string>
}

/** What a request comes to. Nothing has been written yet. */
export interface Prepared {
  readonly store: InstanceStore
  readonly choice: Choice
  readonly record: InstanceRecord
  /** Absent when there is nothing to do. */
  readonly rendered: RenderedPlan | undefined
}

export const childRequest = (
  parent: Request,
  { instance, parameters }: RenderedChild,
): Request => ({
  ...parent,
  instance,
  parameters,
  plan: undefined,
  ancestors: [parent.instance, ...(parent.ancestors ?? [])],
})

export const childrenIn = (rendered: RenderedPlan | undefined): ReadonlyArray<RenderedChild> =>
  rendered?.tasks.filter((task) => task.kind === "KudoOperator") ?? []

export const packageOf = ({ child }: RenderedChild): Effect.Effect<OperatorPackage, PackageError> =>
  child instanceof PackageError ? Effect.fail(child) : Effect.succeed(child)

function nameProblem({ instance, ancestors = [] }: Request, stored: InstanceRecord | undefined) {
  const [parent] = ancestors
  if (!isInstanceName(instance)) {
    return 'the name must be at most 63 lower-case letters, digits, "-" and ".", with a letter or digit at each end'
  }
  if (ancestors.includes(instance)) return "a child cannot have the name of an instance above it"
  if (parent === undefined || stored === undefined || stored.parent === parent) return undefined
  return `it exists and is no child of ${parent}, which would later delete it`
}

const checkServerVersion = Effect.fnUntraced(function* (
  operator: OperatorPackage,
  instance: string,
) {
  const server = yield* retryTransient((yield* Cluster).serverVersion)
  const [major, minor] = numbersOf(operator.kubernetesVersion ?? "0")
  if ((server.major - major || server.minor - minor) >= 0) return
  const detail = `${operator.name} needs Kubernetes ${major}.${minor} or later, and the cluster runs ${server.gitVersion}`
  yield* new InstanceError({ instance, detail })
})

export const prepare = Effect.fnUntraced(function* (
  operator: OperatorPackage,
  request: Request,
): Effect.fn.Return<Prepared, PackageFailure, Cluster> {
  const { instance, mapVersions, force = false } = request
  const given = yield* catching(() => acceptParameters(operator, request.parameters))
  const store = yield* InstanceStore.open(request)
  const stored = store.record
  const problem = nameProblem(request, stored)
  if (problem !== undefined) return yield* new InstanceError({ instance, detail: problem })

  const content = contentDigest(operator)
  const wish = { instance, operator, content, given, plan: request.plan, force }
  const choice = yield* catching(() => choosePlan(wish, stored))
  const { occasion, plan, supplied } = choice
  const render = catching(() =>
    renderPlan(operator, { ...store.name, plan, supplied, mapVersions }),
  )
  const rendered = occasion === "none" ? undefined : yield* render
  if (choice.occasion === "none" || choice.occasion === "resume") {
    return { store, choice, record: choice.record, rendered }
  }
  if (occasion === "install" || occasion === "upgrade")
    yield* checkServerVersion(operator, instance)

  const record: InstanceRecord = {
    format: INSTANCE_FORMAT,
    operator: operator.name,
    operatorVersion: operator.operatorVersion,
    appVersion: operator.appVersion,
    content,
    hasCleanup: operator.plans.has(CLEANUP),
    declared: operator.parameters.map(({ name }) => name),
    parameters: Array.from(supplied, ([name, value]) => ({ name, value })),
    key: stored?.key ?? toBase64(randomBytes(32)),
    parent: stored?.parent ?? request.ancestors?.[0],
    children: [
      ...new Set([
        ...(stored?.children ?? []),
        ...childrenIn(rendered).map((child) => child.instance),
      ]),
    ],
    run: { id: randomUUID(), plan, occasion: choice.occasion },
  }
  return { store, choice, record, rendered }
})

/** Finds what would stop a plan or any child halfway, and lists every use of the version mapping. */
export const lookAhead: (
  rendered: RenderedPlan | undefined,
  request: Request,
) => Effect.Effect<ReadonlyArray<MappedVersion>, PackageFailure, Cluster> = Effect.fnUntraced(
  function* (rendered, request) {
    const pipe = rendered?.tasks.find(({ kind }) => kind === "Pipe")
    if (pipe !== undefined) yield* podExecFor(pipe.place.task)
    const mapped = [...(rendered?.mapped ?? [])]
    for (const child of childrenIn(rendered)) {
      const inner = childRequest(request, child)
      const prepared = yield* prepare(yield* packageOf(child), inner)
      mapped.push(...(yield* lookAhead(prepared.rendered, inner)))
    }
    return mapped
  },
)
