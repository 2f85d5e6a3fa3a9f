import { setTimeout as sleep } from "node:timers/promises"
import type { KubeObject } from "kubeplan"
import { inStages, stageOf } from "../../packages/core/src/model/object/order.ts"
import { configMap, secret, withMetadata } from "../../test/support/objects.ts"
import type { Arena } from "../Arena.ts"
import { BareClient, sideBySide } from "../BareClient.ts"
import {
  atMost,
  median,
  milliseconds,
  percentile,
  type Row,
  seconds,
  timed,
  times,
  untilQuiet,
} from "../measure.ts"
import { app, appCrd, OBJECTS_PER_OWNER, workload } from "../owners.ts"
import type { ControllerResult } from "../workers/controller.ts"
import { mixedObjects, namespaceOf } from "../workload.ts"

const NEW_OWNERS = 200
const DELETIONS = 300
const SETTLE_MS = 30
const FLEET = 5000
const BYSTANDERS = 20_000
const HEAP_LIMIT = "--max-old-space-size=256"

async function withClient<A>(arena: Arena, use: (bare: BareClient) => Promise<A>): Promise<A> {
  await arena.plane.kubectl(["apply", "-f", "-"], { input: appCrd })
  await arena.plane.kubectl(["wait", "--for=condition=Established", `crd/${appCrd.metadata.name}`])
  const bare = new BareClient(arena.server)
  return use(bare).finally(() => bare.close())
}

async function createOwners(bare: BareClient, namespace: string, count: number): Promise<void> {
  await bare.apply(namespaceOf(namespace))
  await bare.applyAll(Array.from({ length: count }, (_, index) => app(namespace, index)))
}

async function runController(
  arena: Arena,
  bare: BareClient,
  options: { readonly namespace: string; readonly idleMs: number },
  nodeFlags?: ReadonlyArray<string>,
): Promise<ControllerResult> {
  await untilQuiet()
  const result = await arena.runWorker<ControllerResult>("controller", options, nodeFlags)
  const owners = await bare.list(app(options.namespace))
  if (!owners.every((it) => JSON.stringify(it["status"] ?? "").includes('"state":"Complete"')))
    throw new Error(`Some owners in ${options.namespace} are not complete`)
  return result
}

/**
 * The finalizer, the record, the objects, the record and the status, with the controller's own
 * bodies. With `reads`, it also makes the controller's reads, and so shows what those alone cost.
 */
async function writeLikeController(
  bare: BareClient,
  namespace: string,
  { reads }: { readonly reads: boolean },
): Promise<number> {
  const model = "ours-0"
  const [{ status, metadata: { finalizers } } = app(model)] = await bare.list(app(model), "limit=1")
  const records = withMetadata(secret("any"), { namespace: model })
  const [{ data } = records] = await bare.list(
    records,
    "fieldSelector=type=kubeplan.dev/set&limit=1",
  )
  const owners = await bare.list(app(namespace))
  await untilQuiet()
  const write = async ({ metadata: { name, uid } }: KubeObject): Promise<void> => {
    const { apiVersion, kind } = app(namespace)
    const owner = { apiVersion, kind, metadata: { name, namespace }, spec: {} }
    const ownerReferences = [{ apiVersion, kind, name, uid }]
    const owned = (object: KubeObject) => withMetadata(object, { namespace, ownerReferences })
    const record = (step: string) => owned({ ...secret(name), data, stringData: { step } })
    const read = (objects: ReadonlyArray<KubeObject>) =>
      sideBySide(reads ? objects : [], (it) => bare.get(it))
    const members = mixedObjects(OBJECTS_PER_OWNER, namespace, name).map(owned)
    await bare.apply(withMetadata(owner, { finalizers }))
    await read([record("intended")])
    await read(members)
    await read([owner])
    await bare.apply(record("intended"))
    for (const stage of reads ? inStages(members, stageOf) : [members]) {
      await read([owner])
      await bare.applyAll(stage)
    }
    await bare.apply(record("applied"))
    await bare.apply({ ...owner, status }, "/status")
  }
  return timed(() => sideBySide(owners, write))
}

async function newOwners(arena: Arena, bare: BareClient): Promise<Array<Row>> {
  const ours: Array<ControllerResult> = []
  const theirs: Array<number> = []
  const withReads: Array<number> = []
  for (let round = 0; round < arena.rounds; round++) {
    const [namespace, writing, reading] = [`ours-${round}`, `bare-${round}`, `reading-${round}`]
    for (const it of [namespace, writing, reading]) await createOwners(bare, it, NEW_OWNERS)
    const runBare = async (): Promise<void> => {
      theirs.push(await writeLikeController(bare, writing, { reads: false }))
      withReads.push(await writeLikeController(bare, reading, { reads: true }))
    }
    // They take turns at going first, since the server slows as it fills.
    if (round % 2) await runBare()
    ours.push(await runController(arena, bare, { namespace, idleMs: 1000 }))
    if (round % 2 === 0) await runBare()
  }
  const each = (count: "writes" | "gets"): number =>
    median(ours.map((it) => it[count])) / NEW_OWNERS
  const extra = each("writes") - OBJECTS_PER_OWNER
  const work = "Controller, new owners of 10"
  const oursMs = median(ours.map(({ lastRequestMs }) => lastRequestMs))
  return [
    atMost(1.2, { work, than: "the bare client" }, [oursMs, median(theirs)]),
    {
      work,
      goal: "none",
      measured: `${times(oursMs / median(withReads))} the bare client with the same reads`,
    },
    {
      work,
      goal: "≤ 5 writes each beyond the objects",
      measured: `${extra.toFixed(1)} writes, and ${each("gets").toFixed(1)} reads`,
      isMet: extra <= 5,
    },
  ]
}

/** Each sample has an owner of its own, so that neither controller's rate limit plays a part. */
async function recreation(arena: Arena, bare: BareClient): Promise<Array<Row>> {
  const [ours, theirs] = ["recreate-ours", "recreate-theirs"]
  const owners = 60
  await createOwners(bare, ours, owners)
  await bare.apply(namespaceOf(theirs))
  await bare.applyAll(
    Array.from({ length: owners }, (_, index) => workload("Deployment", `app-${index}`, theirs)),
  )
  const options = { namespace: ours, makesReplicaSet: true }
  await runController(arena, bare, { ...options, idleMs: 1000 })
  const running = arena.runWorker("controller", { ...options, idleMs: 15_000 })
  await untilQuiet()
  const sample = async (namespace: string, index: number): Promise<number> => {
    const query = `labelSelector=app=app-${index % owners}`
    const [old] = await bare.list(workload("ReplicaSet", "any", namespace), query)
    if (!old) throw new Error(`${namespace} has no ReplicaSet for ${query}`)
    const isBack = bare.watchUntil(
      old,
      ({ metadata }) => metadata.name === old.metadata.name && metadata.uid !== old.metadata.uid,
    )
    await sleep(SETTLE_MS)
    const elapsed = await timed(() => Promise.all([bare.delete(old), isBack]))
    await sleep(SETTLE_MS)
    return elapsed
  }
  const samples = { [ours]: [] as Array<number>, [theirs]: [] as Array<number> }
  for (let index = 0; index < owners + DELETIONS; index++) {
    for (const namespace of [ours, theirs]) {
      const elapsed = await sample(namespace, index)
      // The first round warms both up.
      if (index >= owners) samples[namespace]?.push(elapsed)
    }
  }
  await running
  return [50, 99].map((percent) =>
    atMost(
      1,
      { work: `Controller, re-creation, ${percent}th percentile`, than: "kube-controller-manager" },
      [percentile(samples[ours] ?? [], percent), percentile(samples[theirs] ?? [], percent)],
      milliseconds,
    ),
  )
}

export const controller = (arena: Arena): Promise<Array<Row>> =>
  withClient(arena, async (bare) => [
    ...(await recreation(arena, bare)),
    ...(await newOwners(arena, bare)),
  ])

export const fleet = (arena: Arena): Promise<Array<Row>> =>
  withClient(arena, async (bare) => {
    const namespace = "fleet"
    const options = { namespace, idleMs: 25_000 }
    await createOwners(bare, namespace, FLEET)
    const first = await runController(arena, bare, options)
    const again = await runController(arena, bare, options)
    const limited = await runController(arena, bare, options, [HEAP_LIMIT])
    const data = { key: "x".repeat(1000) }
    await bare.applyAll(
      Array.from({ length: BYSTANDERS }, (_, index) =>
        withMetadata((index % 2 ? secret : configMap)(`other-${index}`, data), { namespace }),
      ),
    )
    const crowded = await runController(arena, bare, options)
    const work = "Controller, 5,000 owners of 10"
    return [
      {
        work,
        goal: "< 500 MB",
        measured: `${first.peakMegabytes} MB while creating, ${again.peakMegabytes} MB after a restart`,
        isMet: Math.max(first.peakMegabytes, again.peakMegabytes) < 500,
      },
      {
        work: `${work}, restart with ${HEAP_LIMIT}`,
        goal: "< 500 MB",
        measured: `${limited.peakMegabytes} MB; idle after ${seconds(limited.idleAfterMs)}`,
        isMet: limited.peakMegabytes < 500,
      },
      {
        work: `${work}, restart`,
        goal: "lists alone, then no request",
        measured: `${again.lists} lists, ${again.gets} gets, ${again.writes} writes; idle after ${seconds(again.idleAfterMs)}`,
        isMet: again.gets + again.writes === 0,
      },
      atMost(
        1.1,
        { work: `${work}, beside 20,000 others`, than: "its memory without them" },
        [crowded.peakMegabytes, again.peakMegabytes],
        (value) => `${value} MB`,
      ),
    ]
  })
