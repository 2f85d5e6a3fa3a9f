// Takes the same steps on both clusters, and lets both come to rest after each one.
import { setTimeout as sleep } from "node:timers/promises"
import { jsonEquals } from "#core"
import { seededRandom } from "../../packages/fake-backend/src/time/seeded.ts"
import { fakeSide } from "./sides.ts"
import { companions, create, KINDS, kubeletSteps, randomStep, workload } from "./steps.ts"

const QUIET_MS = 150
let namespaces = 0

class Difference extends Error {}

function differingFields(real, fake, path = "") {
  if (jsonEquals(real, fake)) return []
  if (typeof real !== "object" || typeof fake !== "object")
    return [`${path}: real ${JSON.stringify(real)}, fake ${JSON.stringify(fake)}`]
  return Object.keys({ ...real, ...fake }).flatMap((key) =>
    differingFields(real[key], fake[key], `${path}.${key}`),
  )
}

function explain(real, fake) {
  const only = (view, other) => {
    const rest = [...other.objects]
    const left = view.objects.filter(
      (one) => !rest.includes(one) || !rest.splice(rest.indexOf(one), 1),
    )
    const keyed = left.map((text) => JSON.parse(text))
    return Object.fromEntries(keyed.map((one) => [`${one.kind} ${one.metadata.name}`, one]))
  }
  const lines = differingFields(
    { objects: only(real, fake), deletions: real.deletions.join("; ") },
    { objects: only(fake, real), deletions: fake.deletions.join("; ") },
  )
  return lines.map((line) => line.slice(0, 400)).join("\n")
}

/** Runs `script`, and gives what was compared and the first difference, if there is one. */
export async function compare(sides, script, { patienceMs = 30_000 } = {}) {
  const namespace = `compared-${++namespaces}`
  const [real, fake] = [sides.open(namespace), fakeSide()]
  const outcome = { steps: [], deletions: 0, difference: undefined }

  async function agree() {
    if (fake.scene.list("Job").length > 0) await fake.passTime()
    const expected = fake.scene.view()
    const isQuiet = () => performance.now() - real.scene.changedAt > QUIET_MS
    const deadline = performance.now() + patienceMs
    let checkedAt = -1
    for (;;) {
      await sleep(30)
      if (isQuiet() && checkedAt !== real.scene.changedAt) {
        checkedAt = real.scene.changedAt
        if (jsonEquals(real.scene.view(), expected)) break
      }
      if (performance.now() > deadline) throw new Difference(explain(real.scene.view(), expected))
    }
    outcome.deletions += expected.deletions.length
  }

  /** False when no object is in the state that the step needs. */
  async function take(step, pick = (choices) => choices[0]) {
    const targets = (step.on ? fake.scene.list(step.kind).filter(step.on) : [undefined]).map(
      (object) => ({ object, text: object && fake.scene.describe(object) }),
    )
    if (targets.length === 0) return false
    const { object, text } = pick(targets.sort((left, right) => (left.text < right.text ? -1 : 1)))
    const twin =
      object && real.scene.list(step.kind).find((one) => real.scene.describe(one) === text)
    if (object && !twin) throw new Difference(explain(real.scene.view(), fake.scene.view()))
    outcome.steps.push(`${step.says} ${object?.metadata.name ?? ""}`)
    for (const side of [real, fake]) side.scene.nextStep()
    real.scene.changedAt = performance.now()
    const answers = [
      await real.send(step.request(namespace, twin)),
      await fake.send(step.request(namespace, object)),
    ]
    const refused = answers.find(({ status }) => status >= 300)
    if (refused) throw new Difference(`The step was refused: ${refused.body.message}`)
    await agree()
    return true
  }

  try {
    const body = { apiVersion: "v1", kind: "Namespace", metadata: { name: namespace } }
    const request = () => ({ method: "POST", path: "/api/v1/namespaces", body })
    await take({ says: "create the Namespace", request })
    await script(take, fake.scene)
  } catch (error) {
    if (!(error instanceof Difference)) throw error
    outcome.difference = `After\n  ${outcome.steps.join("\n  ")}\n${error.message}`
  }
  await sides.discard(namespace)
  return outcome
}

export const kindOfSeed = (seed) => KINDS[seed % KINDS.length]

export const randomScript = (seed, length) => async (take, scene) => {
  const random = seededRandom(String(seed), "steps")
  const pick = (choices) => choices[Math.floor(random() * choices.length)]
  const kind = kindOfSeed(seed)
  async function leaveToKubelets() {
    for (let moved = true; moved;) {
      moved = false
      for (const step of kubeletSteps(kind)) moved ||= await take(step, pick)
    }
  }
  for (const object of [...companions(pick), workload(kind, pick, "v1")]) await take(create(object))
  if (kind !== "Job" && random() < 0.7) await leaveToKubelets()
  for (let taken = 0, tries = 0; taken < length && tries < 10 * length; tries++) {
    if (await take(randomStep(kind, pick, scene), pick)) taken++
    if (random() < 0.08) await leaveToKubelets()
  }
  await leaveToKubelets()
}

/**
 * The real controllers read from caches that lag, so now and then they take another path. Such a
 * difference does not come back, and one of the fake's does.
 */
export async function compareRepeatedly(sides, script, options = {}, attempts = 3) {
  const earlier = []
  for (;;) {
    const outcome = await compare(sides, script, options)
    if (!outcome.difference || earlier.length + 1 === attempts) return { ...outcome, earlier }
    earlier.push(outcome.difference)
  }
}
