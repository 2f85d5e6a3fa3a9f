import { Context, Data, Effect } from "effect"
import {
  Cluster,
  type Conflict,
  type InvalidPlan,
  type InvalidStatus,
  type KubeplanError,
  type Pass,
  Plan,
  Task,
} from "kubeplan"
import { expectTypeOf, it } from "vitest"

class Database extends Context.Service<
  Database,
  { readonly migrate: Effect.Effect<void, Locked> }
>()("Database") {}
class Mailer extends Context.Service<Mailer, { readonly send: Effect.Effect<void, Bounced> }>()(
  "Mailer",
) {}
class Locked extends Data.TaggedError("Locked") {}
class Bounced extends Data.TaggedError("Bounced") {}

const migrate = Task.custom(
  "migrate",
  Database.use((database) => database.migrate),
)
const notify = Task.custom("notify", () => Mailer.use((mailer) => mailer.send))
const builtIn = [
  Task.apply("a", []),
  Task.toggle("b", false, []),
  Task.delete("c", []),
  Task.prune("d"),
]

it("built-in tasks need only a cluster", () => {
  const plan = Plan.make("plan", builtIn)
  expectTypeOf(plan).toEqualTypeOf<Plan.Plan<never, never>>()
  expectTypeOf(Plan.make("empty", [])).toEqualTypeOf<Plan.Plan<never, never>>()
  expectTypeOf<
    Effect.Services<ReturnType<typeof Plan.run<never, never>>>
  >().toEqualTypeOf<Cluster>()
})

it("a plan's type is the union of its custom tasks', at any depth", () => {
  const plan = Plan.make("plan", [
    ...builtIn,
    migrate,
    Plan.parallel("phase", [Plan.serial("step", [notify])]),
  ])
  expectTypeOf(plan).toEqualTypeOf<Plan.Plan<Locked | Bounced, Database | Mailer>>()
  const run = Plan.run(plan)
  expectTypeOf<Effect.Error<typeof run>>().toEqualTypeOf<Locked | Bounced | KubeplanError>()
  expectTypeOf<Effect.Services<typeof run>>().toEqualTypeOf<Cluster | Database | Mailer>()
})

it("reconcile returns a task's error instead of failing with it", () => {
  expectTypeOf(Plan.reconcile(Plan.make("plan", [migrate]))).toEqualTypeOf<
    Effect.Effect<Pass<Locked>, InvalidPlan | InvalidStatus | Conflict, Cluster | Database>
  >()
})

it("using the cluster adds no requirement", () => {
  const task = Task.custom(
    "version",
    Cluster.use((cluster) => Effect.asVoid(Effect.orDie(cluster.serverVersion))),
  )
  expectTypeOf(Plan.make("plan", [task])).toEqualTypeOf<Plan.Plan<never, never>>()
})

it("a missing service does not compile", () => {
  const provided = Effect.provideService(
    Plan.run(Plan.make("plan", [migrate])),
    Cluster,
    {} as never,
  )
  expectTypeOf(provided).not.toExtend<Effect.Effect<unknown, unknown, never>>()
})
