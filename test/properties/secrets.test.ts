import { inspect } from "node:util"
import { Effect } from "effect"
import fc from "fast-check"
import { formatDiff, Plan, Task } from "kubeplan"
import { fakeCluster } from "kubeplan/fake"
import { describe, expect } from "vitest"
import { Entropy } from "#core"
import { secret, withMetadata } from "../support/objects.ts"
import { base64, isRecordSecret } from "./support/objects.ts"
import { inNewProcess } from "./support/process.ts"
import { pick, property, record } from "./support/property.ts"

const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"

const FORMS = {
  stringData: (value) => secret("it", { password: value }),
  data: (value) => ({ ...secret("it", {}), data: { password: base64(value) } }),
  "copied into an annotation": (value) =>
    withMetadata(secret("it", { password: value }), { annotations: { copy: base64(value) } }),
  immutable: (value) => ({ ...secret("it", { password: value }), immutable: true }),
  "of the wrong type": (value) => secret("it", { password: [value] }),
  "not base64": (value) => ({ ...secret("it", {}), data: { password: `${value}!` } }),
}

const stories = record({
  set: pick(undefined, "ours", "ours"),
  startsFromKubectl: fc.boolean(),
  steps: fc.array(
    record({
      form: pick(...Object.keys(FORMS)),
      via: pick("apply", "apply", "custom", "custom that throws", "toggle off"),
      webhookQuotesIt: pick(false, false, false, true),
      options: record({ adopt: fc.boolean(), lastApplied: fc.boolean(), recreate: fc.boolean() }),
    }),
    { minLength: 1, maxLength: 3 },
  ),
})

function taskOf({ form, via, options }, value) {
  const objects = [FORMS[form](value)]
  if (via === "apply") return Task.apply("it", objects, options)
  if (via === "toggle off") return Task.toggle("it", false, objects)
  return Task.custom(
    "it",
    (context) =>
      Effect.map(context.apply(objects, options), (outcome) => {
        if (via === "custom") return outcome
        throw new Error(`cannot log in with ${value}`)
      }),
    { preview: true },
  )
}

/** As a log would show it. A thrown error's `cause` is the caller's own, and is handed back as it is. */
const printed = (error) =>
  inspect(
    { ...error, message: error.message, cause: undefined },
    { depth: 9, maxStringLength: null },
  )

/** Plays a story, and returns all that someone who may not read the Secret gets to see. */
async function onlookersView({ set, startsFromKubectl, steps }, password, entropy) {
  const fake = fakeCluster()
  const seen: Array<unknown> = []
  const perform = (work) =>
    inNewProcess(
      fake,
      work.pipe(
        Effect.provideService(Entropy, (length) => new Uint8Array(length).fill(entropy)),
        Effect.catch((error) => Effect.sync(() => void seen.push(printed(error)))),
      ),
    )
  if (startsFromKubectl) {
    const original = FORMS.stringData(`${password}-first`)
    const annotations = { [LAST_APPLIED]: JSON.stringify(original) }
    fake.create(withMetadata(original, { annotations }), {
      fieldManager: "kubectl-client-side-apply",
    })
  }
  let status
  for (const [index, step] of steps.entries()) {
    const value = `${password}-${index}`
    if (step.webhookQuotesIt) {
      const quoted = step.form === "not base64" ? `${value}!` : value
      const message = `admission webhook "policy.example.com" denied the request: ${quoted} is weak`
      fake.fail({ verb: "apply", name: "it", as: { status: 400, message } })
    }
    const plan = Plan.make("main", [taskOf(step, value)])
    const options = { set, status, repair: true, onEvent: (event) => seen.push(event) }
    const diff = await perform(Plan.diff(plan, options))
    const pass = await perform(Plan.reconcile(plan, options))
    fake.clearFaults()
    status = pass.status
    seen.push(diff, diff && formatDiff(diff), status, pass.changes)
    seen.push(pass.errors.map(({ error }) => printed(error)))
    for (const object of fake.list("Secret")) {
      const { copy: _, [LAST_APPLIED]: copy, ...annotations } = object.metadata.annotations ?? {}
      seen.push({ ...object.metadata, annotations }, copy?.includes("-first") ? "theirs" : copy)
      if (isRecordSecret(object)) seen.push(JSON.parse(atob(object.data.record)))
    }
  }
  return JSON.stringify(seen)
}

const wordsOf = (text) => new Set(text.match(/[\w+/-]+/g))
const passwords = fc.stringMatching(/^[a-z]{10}["\\ é<]?[A-Z]{10}$/)

describe("a Secret's values", () => {
  // Whatever changes with the password could be used to test a guess, unless it also changes with
  // the set's random key. That catches the value itself, any encoding, and any unkeyed hash.
  property(
    "leave no trace in status, record, marks, diff, events or errors that lets a guess be tested",
    { cases: 80, reaches: ["a keyed mark", "a redacted message", "a hidden change"] },
    record({ story: stories, pair: fc.uniqueArray(passwords, { minLength: 2, maxLength: 2 }) }),
    async ({ story, pair: [password, otherPassword] }, reach) => {
      const view = await onlookersView(story, password, 1)
      const withOtherPassword = wordsOf(await onlookersView(story, otherPassword, 1))
      const withOtherKey = wordsOf(await onlookersView(story, password, 2))
      const dependent = [...wordsOf(view)].filter((word) => !withOtherPassword.has(word))
      expect(dependent.filter((word) => withOtherKey.has(word))).toEqual([])
      for (const part of [password.slice(0, 10), password.slice(-10), base64(password.slice(0, 9))])
        expect(view).not.toContain(part)
      if (dependent.length > 0) reach("a keyed mark")
      if (view.includes("[redacted]")) reach("a redacted message")
      if (view.includes("hidden, changed")) reach("a hidden change")
    },
  )
})
