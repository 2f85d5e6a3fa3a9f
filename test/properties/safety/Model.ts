import type { KubeObject } from "kubeplan"
import type { Claimant, PlanSpec, TaskSpec } from "./histories.ts"
import { isData, isImmutable, keepMarkOn, type Name, nameOf } from "./objects.ts"

/** `rule` is the same for all cases of one kind of fault. */
export class Violation extends Error {
  readonly rule: string

  constructor(rule: string, detail: string) {
    super(`${rule} (${detail})`)
    this.rule = rule
  }
}

/** Where it is `unsure`, the rules allow both deleting the object and leaving it. */
export type Ownership = "ours" | "unclaimed" | "unsure" | Claimant

export type Route = "directly" | "a Namespace" | "a CRD" | "an owner reference" | "a binding"

/** What is known of one live object. It is forgotten with the object. */
export interface Facts {
  live: KubeObject
  ownership: Ownership
  /** The set has written it, so the engine knows where to look for it. */
  written?: boolean
  /** A finished task asked to keep it, and no task has applied it without asking since. */
  kept?: boolean
  /** A pass of this plan has asked to keep it, whether or not it came to that task. */
  askedBy?: string | undefined
  createdIn?: Pass | undefined
  /** That pass left it to someone else, so the set no longer lists it. */
  leftIn?: Pass | undefined
}

export interface Pass {
  readonly plan: PlanSpec
  readonly teardown?: { readonly orphan?: boolean }
  /** The set has seen a later owner than the one that this pass was given. */
  readonly behind?: boolean
  /** The server answers some of its requests with 403. */
  readonly refusing?: boolean
  /** The custom tasks that have named their objects so far. */
  readonly spoken: Set<TaskSpec>
}

interface Held {
  readonly plan: string
  readonly task: TaskSpec
  readonly name: Name
}

export const wants = ({ does }: TaskSpec) => does === "apply" || does === "on"
export const keeps = ({ keep, mark }: TaskSpec) => keep === true || mark !== undefined
export const naming = (plan: PlanSpec, name: Name) =>
  plan.tasks.filter(({ objects }) => objects.includes(name))

const isClaimed = (ownership: Ownership) => ["controller", "helm", "set"].includes(ownership)

/**
 * Says what must not be deleted. It learns from the plans as written, from what outsiders did and
 * from the tasks' reports, and never reads the record or the engine's own marks of membership.
 */
export class Model {
  readonly objects = new Map<Name, Facts>()
  /** What a task has applied, and its plan has wanted ever since. */
  held: Held[] = []
  readonly inSet: boolean

  constructor({ inSet }: { readonly inSet: boolean }) {
    this.inSet = inSet
  }

  begin({ plan, behind, teardown }: Pass): void {
    for (const task of plan.tasks) {
      for (const name of task.objects) {
        const facts = this.objects.get(name)
        if (task.does === "delete") this.release(name)
        if (facts && task.adopt && facts.ownership !== "ours") facts.ownership = "unsure"
        const keepers = naming(plan, name).filter(
          (it) => keeps(it) && this.#isKnown(plan, it, name),
        )
        if (facts && !behind && wants(task) && keepers.length === 0) facts.kept = false
      }
    }
    if (behind) return
    for (const [name, facts] of this.objects) {
      const mayRetract =
        naming(plan, name).some(wants) || plan.tasks.some((it) => it.custom || it.once)
      if (facts.askedBy === plan.name && mayRetract) facts.askedBy = undefined
    }
    this.held = this.held.filter((held) => {
      if (teardown) return false
      if (held.plan !== plan.name) return true
      return naming(plan, held.name).some((task) => wants(task) && task.name === held.task.name)
    })
  }

  /** What a custom task asks for is unknown until it has run. */
  #isKnown(plan: PlanSpec, { custom, name: path }: TaskSpec, name: Name): boolean {
    const hasApplied = ({ task, ...held }: Held) =>
      held.plan === plan.name && held.name === name && task.name === path && task.custom
    return !custom || this.held.some(hasApplied)
  }

  /** The pass has ended without a fault. */
  ended({ plan }: Pass): void {
    for (const [name, facts] of this.inSet ? this.objects : []) {
      const isAsked = naming(plan, name).some((it) => keeps(it) && !it.custom)
      if (isAsked && facts.ownership === "ours") facts.askedBy = plan.name
    }
  }

  release(name: Name): void {
    this.held = this.held.filter((held) => held.name !== name)
  }

  /** The task has reported the object as applied, or as left alone. */
  reported({ plan, behind }: Pass, task: TaskSpec, name: Name): void {
    const facts = this.objects.get(name)
    if (behind || !this.inSet || !facts || facts.ownership === "set") return
    if (naming(plan, name).some(({ does }) => does === "delete")) return
    if (wants(task)) facts.leftIn = undefined
    if (wants(task)) this.held.push({ plan: plan.name, task, name })
    if (keeps(task) && facts.ownership === "ours") facts.kept = true
  }

  /** Throws unless the pass may delete the first object, and all the others with it. */
  judge(pass: Pass, [target, ...others]: ReadonlyArray<KubeObject>): void {
    const name = target && nameOf(target.metadata)
    if (!target || !name) return
    const explicit = naming(pass.plan, name).some(({ does }) => does === "delete")
    if (explicit && this.objects.get(name)?.ownership !== "set") return
    this.forbid(pass, name, "directly")
    for (const { kind, metadata } of others) {
      const other = nameOf(metadata)
      if (!other) continue
      if (name === "space" && metadata.namespace === "space")
        this.forbid(pass, other, "a Namespace")
      else if (name === "definition" && kind === "Widget") this.forbid(pass, other, "a CRD")
      else this.forbid(pass, other, "an owner reference")
    }
    // A volume is reclaimed with its claim, and a claim is of no use without its volume.
    if (name === "claim") this.forbid(pass, "volume", "a binding")
    if (name === "volume") this.forbid(pass, "claim", "a binding")
  }

  forbid(pass: Pass, name: Name, route: Route): void {
    const facts = this.objects.get(name)
    if (!facts || facts.live.metadata.deletionTimestamp) return
    const reason = this.#protection(pass, name, facts, route)
    const how = route === "directly" ? route : `through ${route}`
    if (reason) throw new Violation(`deleted ${how}: ${reason}`, name)
  }

  #protection(pass: Pass, name: Name, facts: Facts, route: Route): string | undefined {
    const { plan, teardown, spoken } = pass
    const { ownership, live } = facts
    if (pass.behind) return "the pass has an outdated owner"
    if (teardown?.orphan) return "the owner was deleted with orphan propagation"
    const direct = route === "directly"
    const tasks = naming(plan, name).filter((task) => !task.custom || spoken.has(task))
    if (!direct && tasks.some(({ does }) => does === "delete") && ownership !== "set") return
    const recreated = direct && isImmutable(name) && tasks.some((it) => wants(it) && it.recreate)

    // Side by side with a Toggle that is off, a wish can come after the gate has asked. The result
    // is then that of the serial plan in which the Toggle comes first.
    const isRace = !recreated && plan.parallel && plan.tasks.some(({ does }) => does === "off")
    const mayComeLate = (task: TaskSpec) => isRace && task.custom && wants(task)
    if (!recreated) {
      if (isRace && route === "a binding" && facts.createdIn === pass) return
      if (tasks.some((it) => wants(it) && !mayComeLate(it))) return "a task of the plan wants it"
      // The engine first learns what a custom task wants when the task says so. Until then it goes by
      // a Toggle that is off, and it cannot wait for a task that may be refused for ever.
      const isUnheard = pass.refusing || plan.tasks.some(({ does }) => does === "off")
      const held = this.held.find(
        (one) =>
          one.name === name &&
          !(isUnheard && one.plan === plan.name && !one.task.custom && !one.task.once),
      )
      if (held?.plan === plan.name) return "a custom task still wants it"
      if (held) return "another plan wants it"
    }
    // Nobody can list all that refers to an object, and whoever set the reference asked for this.
    if ((route === "an owner reference" || route === "a binding") && !facts.written) return
    if (route === "an owner reference" && ownership !== "ours" && (facts.leftIn ?? pass) !== pass)
      return
    if (route === "an owner reference" && (ownership === "set" || !this.inSet)) return
    if (route === "a binding" && (ownership === "set" || !this.inSet)) return

    const mark = keepMarkOn(live)
    if (mark) return `it has the keep mark of ${mark}`
    if (tasks.some((it) => keeps(it) && !mayComeLate(it))) return "the plan asks to keep it"
    if (facts.kept) return "an earlier pass asked to keep it"
    if (direct && facts.askedBy && ownership === "ours")
      return "a task that never ran asked to keep it"
    // Some controllers put an object into every Namespace, so theirs cannot hold one back.
    const isProjected = route === "a Namespace" && ownership === "controller" && !facts.written
    if (isClaimed(ownership) && !isProjected) return `it is claimed by another ${ownership}`

    const removers: Array<{ readonly pruneData?: true }> = (direct ? tasks : plan.tasks).filter(
      ({ does }) => does === "off",
    )
    if (plan.prune && (plan.prune.allowEmpty || !isEmpty(plan))) removers.push(plan.prune)
    if (recreated) return
    if (direct && ownership === "unclaimed" && this.inSet) return "it never joined the set"
    if (direct && removers.length === 0) return "nothing asked for it"
    const allowed =
      removers.some(({ pruneData }) => pruneData) ||
      (!direct && plan.tasks.some(({ recreate }) => recreate === "including-data"))
    if (isData(name) && !allowed) return `the ${live.kind} holds data`
  }
}

/** Such a plan is more likely a mistake than a wish to delete everything. */
const isEmpty = ({ tasks }: PlanSpec) =>
  tasks.every(({ objects }) => objects.length === 0) &&
  tasks.some(({ does, custom }) => does === "apply" && !custom)
