import { stringAt } from "../model/object/json.ts"
import { identityOf, type ObjectRef, refOf, type Target } from "../model/object/ref.ts"
import type { PlanEvent } from "../model/options.ts"
import { mentionsOf, MIN_REDACTED_LENGTH, redact } from "../model/secret/redact.ts"
import { redactError } from "../model/secret/redactError.ts"
import {
  derivedValues,
  quotedValues,
  secretValues,
  secretValuesInBody,
} from "../model/secret/values.ts"
import { type Action, type Change, isWrite } from "../model/task/Change.ts"
import type { Reporter } from "../model/task/Reporter.ts"
import type { Settings, TaskSummary } from "../model/task/Settings.ts"

/** What a run did to each object, over all its passes, in the order of the plan. */
export class ChangeLog {
  readonly emit: (event: PlanEvent) => void
  /** The custom tasks that `diff` could not run. */
  readonly uncheckedTasks: Array<string> = []
  /** Why, for those among them that need a value which is not yet known. */
  readonly notYetKnown: Array<{ readonly task: string; readonly reason: string }> = []
  readonly #tasks: ReadonlyArray<TaskSummary>
  readonly #namespace: string
  readonly #byTask: Map<string, Map<string, Change | undefined>>
  readonly #writes = new Map<string, number>()
  /** The values of Secrets that custom tasks applied or read. */
  readonly #secrets = new Set<string>()
  /** By task path, what it has read from a Secret or made of that. These are hidden at any length. */
  readonly #derived = new Map<string, Set<string>>()
  /** The tasks whose objects were made from a Secret's values. */
  readonly #secretMakers = new Set<string>()
  /** The objects that custom tasks named, by identity. */
  readonly #dynamicRefs = new Map<string, ObjectRef>()

  constructor({ tasks, namespace }: Settings, emit: (event: PlanEvent) => void) {
    this.#namespace = namespace
    this.#tasks = tasks
    this.#byTask = new Map(tasks.map(({ path }) => [path, new Map()]))
    this.emit = emit
  }

  reporterFor(path: string): Reporter {
    const changes = this.#byTask.get(path)
    return {
      path,
      expect: (targets) => {
        for (const { identity } of targets)
          if (!changes?.has(identity)) changes?.set(identity, undefined)
      },
      has: (identity) => changes?.has(identity) ?? false,
      report: (target, action, reason) =>
        this.#report(path, target, action, reason && this.withoutDerived(path, reason)),
      warn: (message) =>
        this.emit({ type: "Warning", message: this.withoutDerived(path, message) }),
      hide: (objects) => {
        for (const value of objects.flatMap(secretValues)) this.#secrets.add(value)
        for (const ref of objects.map(refOf)) this.#dynamicRefs.set(identityOf(ref), ref)
      },
      hideDerived: (objects) => {
        this.#secretMakers.add(path)
        this.#addDerived(path, objects.flatMap(quotedValues))
      },
      makesFromSecrets: () => this.makesFromSecrets(path),
      unchecked: (reason) => {
        this.uncheckedTasks.push(path)
        if (reason !== undefined) this.notYetKnown.push({ task: path, reason })
      },
    }
  }

  /** How many writes of objects the task has reported so far. */
  writesBy(path: string): number {
    return this.#writes.get(path) ?? 0
  }

  /** For a Secret that a custom task has read or written. Our own records hold mostly names. */
  hideSecret(secret: unknown): void {
    if (stringAt(secret, "type")?.startsWith("kubeplan.dev/")) return
    for (const value of secretValuesInBody(secret)) this.#secrets.add(value)
  }

  /** For a value that a task has read from a Secret. */
  hideValue(path: string, value: unknown): void {
    this.#addDerived(path, derivedValues(value))
  }

  /** Whether a task has read or made a Secret, whose values any other may then come across. */
  get hasSeenSecrets(): boolean {
    return this.#secrets.size > 0
  }

  makesFromSecrets(path: string): boolean {
    return this.#secretMakers.has(path)
  }

  /** Costs nothing for a task that has read no Secret. */
  withoutDerived(path: string, message: string): string {
    return this.#derived.has(path) ? this.withoutSecrets(message, path) : message
  }

  #addDerived(path: string, texts: ReadonlyArray<string>): void {
    const derived = this.#derived.get(path) ?? new Set()
    for (const text of texts) derived.add(text)
    this.#derived.set(path, derived)
  }

  /** A custom task or an admission webhook may quote what it was given. */
  withoutSecrets<Quoting>(messageOrError: Quoting, path?: string): Quoting {
    const named = this.#tasks.flatMap(({ names }) => names)
    const values = [...named.flatMap(secretValues), ...this.#secrets]
      .filter((value) => value.length >= MIN_REDACTED_LENGTH)
      .concat([...(this.#derived.get(path ?? "") ?? [])])
    if (values.length === 0) return messageOrError
    const publicPhrases = (): ReadonlyArray<string> => [
      ...this.#tasks.map(({ path }) => `task "${path}"`),
      ...[...named.map(refOf), ...this.#dynamicRefs.values()].flatMap((ref) =>
        mentionsOf({ namespace: this.#namespace, ...ref }),
      ),
    ]
    return redactError(messageOrError, (text) => redact(text, values, publicPhrases))
  }

  #report(task: string, { ref, identity }: Target, latest: Action, reason?: string): void {
    if (isWrite(latest)) this.#writes.set(task, this.writesBy(task) + 1)
    const changes = this.#byTask.get(task)
    const action = actionAfter(changes?.get(identity)?.action, latest)
    if (!action) return
    const { apiVersion, kind, namespace, name } = ref
    const change: Change = {
      action,
      apiVersion,
      kind,
      ...(namespace ? { namespace } : {}),
      name,
      ...(reason ? { reason } : {}),
    }
    changes?.set(identity, change)
    this.emit({ type: "Change", task, change })
  }

  *entries(): Generator<{
    readonly task: string
    readonly identity: string
    readonly change: Change
  }> {
    for (const [task, changes] of this.#byTask) {
      for (const [identity, change] of changes) if (change) yield { task, identity, change }
    }
  }

  get changes(): Array<Change> {
    return Array.from(this.entries(), ({ change }) => change)
  }
}

/**
 * What an object's report becomes; `undefined` if it stays. The first write stands, so an object
 * that one pass creates is not `unchanged` after the next. But the report must tell if it exists.
 */
function actionAfter(earlier: Action | undefined, latest: Action): Action | undefined {
  if (earlier === undefined) return latest
  if (!isWrite(latest) || latest === earlier) return undefined
  if (earlier === "deleted") return "replaced"
  return latest === "deleted" || !isWrite(earlier) ? latest : undefined
}
