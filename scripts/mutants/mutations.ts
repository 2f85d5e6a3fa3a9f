/** A plausible mistake in the engine, and the property that has to notice it. */
export interface Mutation {
  readonly name: string
  /** Below packages/core/src. */
  readonly file: string
  /** Must occur exactly once. */
  readonly find: string
  readonly replace: string
  /** A file in test/properties, and part of a property's name. */
  readonly caughtBy: readonly [file: string, property: string]
}

const KIND_TABLE = ["unknownKinds", "holds in every cell"] as const
const OWNERSHIP_TABLE = ["ownership", "holds in every cell"] as const
const CRASHES = ["sets", "holds exactly what is wanted"] as const
const TWO_RUNS = ["overlap", "of one plan"] as const
const DRIFT = ["drift", "without a cache"] as const

export const MUTATIONS: ReadonlyArray<Mutation> = [
  {
    name: "a discovery outage counts as absence",
    file: "rest/discovery/Discovery.ts",
    find: "Effect.mapError(lookUp(subject, fresh), unavailable)",
    replace: 'Effect.orElseSucceed(lookUp(subject, fresh), () => ({ _tag: "NotInstalled" }))',
    caughtBy: ["unknownKinds", "never yields success"],
  },
  {
    name: "a starting server is believed",
    file: "rest/discovery/Discovery.ts",
    find: "Effect.result(reader.readiness())",
    replace: 'Effect.result(Effect.succeed("ready"))',
    caughtBy: KIND_TABLE,
  },
  {
    name: "a 403 on an object counts as absence",
    file: "rest/objects.ts",
    find: '"NamespaceNotFound"], () => Effect.succeed(undefined))',
    replace: '"NamespaceNotFound", "Forbidden"], () => Effect.succeed(undefined))',
    caughtBy: ["unknownKinds", "never yields success"],
  },
  {
    name: "a kind served at other versions counts as not installed",
    file: "engine/kinds.ts",
    find: "? resolution.served[0]",
    replace: "? undefined",
    caughtBy: KIND_TABLE,
  },
  {
    name: "an unserved version is rewritten",
    file: "apply/desired.ts",
    find: "for (const written of objects) {",
    replace: `for (let written of objects) {
      const answer = crdOf(written) ? undefined : resolutionOf(written)
      if (answer?._tag === "OtherVersions") {
        written = { ...written, apiVersion: answer.served[0].apiVersion }
        desired.set("", (yield* locateDesired(session, [written], options))[0])
        continue
      }`,
    caughtBy: KIND_TABLE,
  },
  {
    name: "falsy values are dropped",
    file: "apply/body.ts",
    find: "let body = rewritten(placed)",
    replace: "let body = JSON.parse(JSON.stringify(rewritten(placed), (_, it) => it || undefined))",
    caughtBy: ["fidelity", "any JSON object"],
  },
  {
    name: "the record is written after the objects",
    file: "apply/applyObjects.ts",
    find: "if (session.store) yield* record(run, session.store, desired)",
    replace: "if (session.store) yield* record(run, session.store, [])",
    caughtBy: CRASHES,
  },
  {
    name: "one plan prunes what another applied",
    file: "remove/tasks.ts",
    find: "claims.some((it) => it.plan !== plan.name)",
    replace: "false",
    caughtBy: CRASHES,
  },
  {
    name: "a copied label makes a member",
    file: "set/standing.ts",
    find: "return weWroteIt ||",
    replace: "return true ||",
    caughtBy: OWNERSHIP_TABLE,
  },
  {
    name: "data is pruned without being told to",
    file: "remove/verdict.ts",
    find: "holdsData(ref) && !options.pruneData",
    replace: "false",
    caughtBy: OWNERSHIP_TABLE,
  },
  {
    name: "deletes carry no preconditions",
    file: "remove/removeObjects.ts",
    find: "{ propagation, uid, resourceVersion }",
    replace: "{ propagation }",
    caughtBy: ["ownership", "changes hands"],
  },
  {
    name: "an overtaken run goes on pruning",
    file: "remove/doom.ts",
    find: 'mode !== "teardown" && isOvertaken(session, draft)',
    replace: "false",
    caughtBy: TWO_RUNS,
  },
  {
    name: "an object that is wanted again while doomed is not written",
    file: "set/SetRecord.ts",
    find: "revivals: (member.revivals ?? 0) + 1",
    replace: "revivals: member.revivals",
    caughtBy: TWO_RUNS,
  },
  {
    name: "the record is written without compare-and-swap",
    file: "set/RecordStore.ts",
    find: "withPrecondition(secret, draft.resourceVersion)",
    replace: "secret",
    caughtBy: TWO_RUNS,
  },
  {
    name: "the diff really applies",
    file: "diff/previewApply.ts",
    find: "force: decision.force, dryRun: true",
    replace: "force: decision.force",
    caughtBy: ["sets", "as the diff said"],
  },
  {
    name: "the applied mark is a plain hash",
    file: "apply/body.ts",
    find: "keyedDigest(record.key)",
    replace: "keyedDigest(new Uint8Array(32))",
    caughtBy: ["secrets", "leave no trace"],
  },
  {
    name: "the revision hashes a Secret's values",
    file: "plan/revision.ts",
    find: "if (!isSecret(object)) return",
    replace: "return",
    caughtBy: ["secrets", "leave no trace"],
  },
  {
    name: "an unchanged manifest is skipped, whatever happened to the object",
    file: "apply/decide.ts",
    find: "member.seal === sealOf(live, session.fieldManager)",
    replace: "true",
    caughtBy: DRIFT,
  },
  {
    name: "a reordered list goes unnoticed",
    file: "set/seal.ts",
    find: "uid, version, order, fields]",
    replace: "uid, version, fields]",
    caughtBy: DRIFT,
  },
  {
    name: "the cache hides this process's own record writes",
    file: "engine/openSession.ts",
    find: "cache?.offer(secret, SET_ID)",
    replace: "undefined",
    caughtBy: ["watchCache", "however far it lags"],
  },
  {
    name: "deletions are decided from the cache, with no precondition to fail",
    file: "remove/survey.ts",
    find: "const live = yield* readFresh(session, targets, () => false)",
    replace: `const { readCached } = yield* Effect.promise(() => import("../live/readMembers.ts"))
      const cached = yield* readCached(session, targets, () => false)
      const live = new Map([...cached].map(([identity, it]) =>
        [identity, { ...it, metadata: { ...it.metadata, resourceVersion: undefined } }]))`,
    caughtBy: ["watchCache", "however far it lags"],
  },
  {
    name: "a resumed task that was waiting counts as done",
    file: "status/transitions.ts",
    find: "if (!options.startOver) return status",
    replace: `if (!options.startOver)
      return status.state === "Waiting" && !status.applied ? { ...status, state: "Done" } : status`,
    caughtBy: ["resume", "after a stop"],
  },
  {
    name: "every pass stamps the status",
    file: "status/transitions.ts",
    find: "previous && previous.state !== state",
    replace: "previous",
    caughtBy: ["resume", "an idle pass"],
  },
]
