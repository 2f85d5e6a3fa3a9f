import * as Effect from "effect/Effect"
import type { KubeplanError } from "../../model/errors/classify.ts"
import { Conflict } from "../../model/errors/cluster.ts"
import { ObjectFailed } from "../../model/errors/engine.ts"
import { toBase64 } from "../../model/object/encoding.ts"
import { recordAt, stringAt, valueAt } from "../../model/object/json.ts"
import type { KubeObject, Manifest } from "../../model/object/KubeObject.ts"
import {
  asManifest,
  describeRef,
  identityOf,
  isSecret,
  type ObjectRef,
  refOf,
} from "../../model/object/ref.ts"
import { GENERATE } from "../../model/options/table.ts"
import { Entropy } from "../../model/runtime/references.ts"
import { copied, type ObjectTask } from "../../model/task/model.ts"
import type { ApplyOptions, GenerateOptions } from "../../model/task/options.ts"
import type { Outcome } from "../../model/task/Outcome.ts"
import { noteWanted } from "../../model/task/Progress.ts"
import { contentNode } from "../../model/value/restart.ts"
import { applyObjects } from "../apply/applyObjects.ts"
import { objectsProblem, possibleMembers } from "../apply/kind.ts"
import { applyRights } from "../apply/rights.ts"
import { opened, type OpenScope, type TaskKind } from "../TaskKind.ts"
import { generated, recipeProblem, type SecretRecipe } from "./recipe.ts"

export interface GenerateSecretTask extends ObjectTask<"GenerateSecret", GenerateOptions> {
  readonly keys: SecretRecipe
}

/**
 * Applies a Secret and gives it random values for these keys, once. If they are lost later, the
 * task fails. A plain name means a Secret in the run's namespace.
 */
export function generateSecret(
  name: string,
  secret: string | ObjectRef | Manifest,
  keys: SecretRecipe,
  options: GenerateOptions = {},
): GenerateSecretTask {
  const given =
    typeof secret === "string" ? { apiVersion: "v1", kind: "Secret", name: secret } : secret
  return { _tag: "GenerateSecret", name, options, keys, ...copied([asManifest(given)]) }
}

function secretProblem(secret: KubeObject, keys: SecretRecipe): string | undefined {
  if (!isSecret(secret)) return `${describeRef(refOf(secret))} is not a Secret`
  const written = Object.keys(keys).find((key) =>
    ["data", "stringData"].some((map) => valueAt(secret, map, key) !== undefined),
  )
  return written && `the key "${written}" is to be generated, and also has a value in the manifest`
}

export const generateSecretKind: TaskKind<GenerateSecretTask> = {
  isDynamic: true,
  prunes: false,
  isCustom: false,
  runsOnceInFinalize: false,
  optionRules: GENERATE,
  problem: (task, { namespace, inSet }) =>
    task.problem ??
    recipeProblem(task.keys) ??
    task.objects.map((it) => secretProblem(it, task.keys)).find(Boolean) ??
    objectsProblem(task, namespace) ??
    (inSet ? undefined : "it needs a set or an owner, to remember that the Secret was generated"),
  revisionInput: ({ keys }) => Object.keys(keys),
  wants: () => [],
  switchesOn: () => [],
  drops: () => [],
  reliesOn: () => [],
  reads: ({ objects }) => ({ values: objects.map((it) => contentNode(refOf(it))) }),
  recordUse: () => "revision",
  names: ({ objects }) => objects,
  members: possibleMembers,
  rights: ({ objects, options }, needs) => applyRights(objects, options, needs),
  label: () => "generate a Secret",
  execute: (task, given) =>
    Effect.flatMap(opened(given), (scope) => generate(task, task.objects[0] as KubeObject, scope)),
}

const generate = Effect.fnUntraced(function* (
  { keys: recipe, options }: GenerateSecretTask,
  secret: KubeObject,
  scope: OpenScope,
): Effect.fn.Return<Outcome, KubeplanError> {
  const { inventory, reader, reporter, settings, values, progress } = scope
  const ref = { namespace: settings.namespace, ...refOf(secret) }
  const identity = identityOf(ref)
  const keys = Object.keys(recipe).sort()
  const lackingIn = (live: unknown): ReadonlyArray<string> =>
    keys.filter((key) => !stringAt(live, "data", key))
  const readContent = Effect.map(values.read(contentNode(ref)), (it) =>
    it._tag === "Known" ? it.value : undefined,
  )
  values.declare({ objects: [secret], role: "wants" })
  noteWanted(progress, [secret], settings.namespace)

  let live = yield* readContent
  if (lackingIn(live).length > 0) {
    // The record is read before the Secret. A key that it lists was stored earlier, so if the
    // Secret then lacks that key, it has been lost.
    yield* inventory.refresh
    const known = inventory.history.generatedKeys(identity)
    live = yield* reader.get(ref)
    const lost = lackingIn(live).filter((key) => known.includes(key))
    if (lost.length > 0)
      return yield* new ObjectFailed({ subject: ref, detail: lostDetail(live, lost) })
  }

  const randomBytes = yield* Entropy
  const data = Object.fromEntries(
    Object.entries(recipe).map(([key, how]) => [
      key,
      stringAt(live, "data", key) || toBase64(generated(how, randomBytes)),
    ]),
  )
  const written = { ...secret, data: { ...recordAt(secret, "data"), ...data } }
  reporter.hide([written])
  // An ignored key keeps its stored value, so of two replicas the one that creates the Secret wins.
  const ignored = settings.preview ? keys.filter((key) => !lackingIn(live).includes(key)) : keys
  const applying: ApplyOptions = {
    ...options,
    ignore: ignored.map((key) => `/data/${key}`),
    // A Secret that was restored by hand has none of our marks.
    ...(inventory.history.generatedKeys(identity).length > 0 && { onExisting: "join" }),
  }
  progress.applied = false
  const outcome = yield* applyObjects(scope, [written], applying)
  if (outcome._tag === "Waiting" || settings.preview) return outcome
  const stored = yield* readContent
  if (keys.some((key) => stringAt(stored, "data", key) !== data[key])) {
    if (lackingIn(stored).length > 0) yield* addKeys(scope, ref, data)
    // Another replica's values may have been stored instead of ours. Applying the stored ones
    // records them, so that the next pass sends nothing.
    const settled = yield* readContent
    const kept = keys.map((key) => [key, stringAt(settled, "data", key) || data[key]])
    progress.applied = false
    yield* applyObjects(
      scope,
      [{ ...written, data: { ...written.data, ...Object.fromEntries(kept) } }],
      applying,
    )
    yield* readContent
  }
  yield* inventory.history.recordGenerated(identity, keys)
  inventory.releaseAllBut(reporter.path, progress.wanted)
  return outcome
})

/** Gives a Secret that exists the keys that it lacks, unless someone has written to it meanwhile. */
const addKeys = Effect.fnUntraced(function* (
  { reader, writer, settings }: OpenScope,
  ref: ObjectRef,
  data: Readonly<Record<string, string>>,
): Effect.fn.Return<void, KubeplanError> {
  const live = yield* reader.get(ref)
  if (!live) return yield* new Conflict({ subject: ref, detail: "it has just been deleted" })
  const added = Object.entries(data).filter(([key]) => !stringAt(live, "data", key))
  const { resourceVersion } = live.metadata
  const body = { metadata: { resourceVersion }, data: Object.fromEntries(added) }
  yield* writer.cluster.patch(ref, { type: "merge", body }, { fieldManager: settings.fieldManager })
})

const lostDetail = (live: unknown, keys: ReadonlyArray<string>): string =>
  `${live ? "it has lost" : "it is gone, and with it"} the generated ${keys.map((it) => `"${it}"`).join(", ")}. ` +
  "No new value is made, since the old one may be in use. Restore it from a backup, or write a value of your own there"
