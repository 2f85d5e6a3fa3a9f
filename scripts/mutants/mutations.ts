/** A file in test/properties, and part of a property's name. */
export type Property = readonly [file: string, name: string]

/** A plausible mistake in the engine, and the properties that have to notice it. */
export interface Mutation {
  readonly name: string
  /** Below packages/core/src. */
  readonly file: string
  /** Must occur exactly once. */
  readonly find: string
  readonly replace: string
  /** The likeliest first. They are tried until one fails. */
  readonly caughtBy: ReadonlyArray<Property>
}

const KIND_TABLE = ["unknownKinds", "holds in every cell"] as const
const OWNERSHIP_TABLE = ["ownership", "holds in every cell"] as const
const CRASHES = ["sets", "holds exactly what is wanted"] as const
const TWO_RUNS = ["overlap", "of one plan"] as const
const DRIFT = ["drift", "without a cache"] as const

export const MUTATIONS: ReadonlyArray<Mutation> = [
  {
    name: "a discovery outage counts as absence",
    file: "cluster/rest/discovery/Discovery.ts",
    find: "Effect.mapError(lookUp(subject, fresh), unavailable)",
    replace: 'Effect.orElseSucceed(lookUp(subject, fresh), () => ({ _tag: "NotInstalled" }))',
    caughtBy: [["unknownKinds", "never yields success"]],
  },
  {
    name: "a starting server is believed",
    file: "cluster/rest/discovery/Discovery.ts",
    find: "Effect.result(reader.readiness())",
    replace: 'Effect.result(Effect.succeed("ready"))',
    caughtBy: [KIND_TABLE],
  },
  {
    name: "a 403 on an object counts as absence",
    file: "cluster/rest/objects.ts",
    find: '"NamespaceNotFound"], () => Effect.succeed(undefined))',
    replace: '"NamespaceNotFound", "Forbidden"], () => Effect.succeed(undefined))',
    caughtBy: [["unknownKinds", "never yields success"]],
  },
  {
    name: "a kind served at other versions counts as not installed",
    file: "live/kinds.ts",
    find: "? resolution.served[0]",
    replace: "? undefined",
    caughtBy: [KIND_TABLE],
  },
  {
    name: "an unserved version is rewritten",
    file: "tasks/apply/desired.ts",
    find: "for (const written of objects) {",
    replace: `for (let written of objects) {
      const answer = crdOf(written) ? undefined : resolutionOf(written)
      if (answer?._tag === "OtherVersions") {
        written = { ...written, apiVersion: answer.served[0].apiVersion }
        desired.set("", (yield* locateDesired({ reader, settings }, [written], options))[0])
        continue
      }`,
    caughtBy: [KIND_TABLE],
  },
  {
    name: "falsy values are dropped",
    file: "model/apply/body.ts",
    find: "let body = rewritten(placed)",
    replace: "let body = JSON.parse(JSON.stringify(rewritten(placed), (_, it) => it || undefined))",
    caughtBy: [["fidelity", "any JSON object"]],
  },
  {
    name: "the record is written after the objects",
    file: "tasks/apply/applyObjects.ts",
    find: "inventory.recordIntent(reporter.path, desired, facts)",
    replace: "inventory.recordIntent(reporter.path, [])",
    caughtBy: [CRASHES],
  },
  {
    name: "one plan prunes what another applied",
    file: "tasks/prune/unwanted.ts",
    find: "const { plan, index, speaksForSet } = settings",
    replace: `settings.speaksForSet = true
      const { plan, index, speaksForSet } = settings`,
    caughtBy: [CRASHES],
  },
  {
    name: "a copied label makes a member",
    file: "model/decisions/ownership.ts",
    find: "(weWroteLabel || isSameObject)",
    replace: "true",
    caughtBy: [OWNERSHIP_TABLE],
  },
  {
    name: "data is pruned without being told to",
    file: "model/decisions/delete.ts",
    find: "holdsData(ref) && options.pruneData !== true",
    replace: "false",
    caughtBy: [OWNERSHIP_TABLE],
  },
  {
    name: "deletes carry no preconditions",
    file: "writer/clusterWriter.ts",
    find: "{ propagation, uid, resourceVersion }",
    replace: "{ propagation }",
    caughtBy: [["ownership", "changes hands"]],
  },
  {
    name: "a superseded run goes on pruning",
    file: "inventory/SetInventory.ts",
    find: "owner.isStale(draft) : isBehind(this.#parts, draft)",
    replace: "owner.isStale(draft) : false",
    caughtBy: [TWO_RUNS],
  },
  {
    name: "an object that is wanted during its pending delete is not written",
    file: "inventory/SetRecord.ts",
    find: "(member.cancelledDeletes ?? 0) + 1",
    replace: "member.cancelledDeletes",
    caughtBy: [TWO_RUNS],
  },
  {
    name: "the record is written without compare-and-swap",
    file: "inventory/RecordStore.ts",
    find: "withPrecondition(guarded, draft.resourceVersion)",
    replace: "secret",
    caughtBy: [TWO_RUNS],
  },
  {
    name: "the diff really applies",
    file: "cluster/dryRun.ts",
    find: "cluster.apply(object, { ...options, dryRun: true })",
    replace: 'cluster.apply(object, { ...options, dryRun: object.type === "kubeplan.dev/set" })',
    caughtBy: [["sets", "as the diff said"]],
  },
  {
    name: "the applied mark is a plain hash",
    file: "inventory/SetInventory.ts",
    find: "keyedDigest(key)",
    replace: "keyedDigest(new Uint8Array(32))",
    caughtBy: [["secrets", "leave no trace"]],
  },
  {
    name: "the revision hashes a Secret's values",
    file: "plan/revision.ts",
    find: "if (!isSecret(object)) return",
    replace: "return",
    caughtBy: [["secrets", "leave no trace"]],
  },
  {
    name: "an unchanged manifest is skipped, whatever happened to the object",
    file: "model/decisions/write.ts",
    find: "matchesFingerprint(member?.fingerprint, live, fieldManager)",
    replace: "true",
    caughtBy: [DRIFT],
  },
  {
    name: "a reordered list goes unnoticed",
    file: "model/set/fingerprint.ts",
    find: "uid, version, order, fields]",
    replace: "uid, version, fields]",
    caughtBy: [DRIFT],
  },
  {
    name: "the cache hides this process's own record writes",
    file: "engine/Execution.ts",
    find: "reader.wrote(secret, SET_ID)",
    replace: "undefined",
    caughtBy: [["watchCache", "however far it lags"]],
  },
  {
    name: "deletions are decided from the cache, with no precondition to fail",
    file: "writer/gate/planDeletes.ts",
    find: "const live = yield* readCandidates(view, targets, request, decide)",
    replace: `const reader = { ...view.reader, fresh: view.reader.recent }
      const cached = yield* readCandidates({ ...view, reader }, targets, request, decide)
      const live = new Map([...cached].map(([identity, it]) =>
        [identity, { ...it, metadata: { ...it.metadata, resourceVersion: undefined } }]))`,
    caughtBy: [["watchCache", "however far it lags"]],
  },
  {
    name: "a resumed task that was waiting counts as done",
    file: "model/status/transitions.ts",
    find: "if (!options.startOver) return status",
    replace: `if (!options.startOver)
      return status.state === "Waiting" && !status.applied ? { ...status, state: "Done" } : status`,
    caughtBy: [["resume", "after a stop"]],
  },
  {
    name: "every pass stamps the status",
    file: "model/status/transitions.ts",
    find: "previous && previous.state !== state",
    replace: "previous",
    caughtBy: [["resume", "an idle pass"]],
  },
]
