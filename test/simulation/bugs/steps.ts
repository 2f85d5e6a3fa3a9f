// Work that several of the controllers share.
import { CLAIM, claim, ordinalOf, ordinals, POD, pod, sizeOf, storingSet } from "./objects.ts"
import { isTerminating } from "./Pass.ts"

export async function growClaims(pass) {
  for (const live of await pass.list(CLAIM)) {
    if (sizeOf(live) >= pass.spec.gibibytes) continue
    const resources = { requests: { storage: `${pass.spec.gibibytes}Gi` } }
    await pass.write({ spec: { ...live.spec, resources } }, live)
  }
}

/** Clears the claims of former members and then scales, so that no new Pod gets an old claim. */
export async function scaleSet(pass, mayClear = () => true) {
  const wanted = storingSet(pass, pass.spec)
  // In this order, a claim that has just been made for a new member cannot look old.
  const claims = await pass.list(CLAIM)
  const live = await pass.get(wanted)
  if (live && mayClear(live)) {
    for (const each of claims) if (ordinalOf(each) >= live.spec.replicas) await pass.delete(each)
  }
  await pass.write(wanted, live)
}

/** Keeps numbered Pods, each with a claim that is made after it. `isSpent` picks claims to delete. */
export async function keepMembers(pass, isSpent) {
  const claims = await pass.list(CLAIM)
  const pods = await pass.list(POD)
  const at = (objects, ordinal) => objects.find((object) => ordinalOf(object) === ordinal)
  const spent = claims.filter((each) => isSpent(each, at(pods, ordinalOf(each))))
  for (const each of spent) await pass.delete(each)
  for (const each of pods) if (ordinalOf(each) >= pass.spec.replicas) await pass.delete(each)

  for (const ordinal of ordinals(pass.spec.replicas)) {
    const [livePod, liveClaim] = [at(pods, ordinal), at(claims, ordinal)]
    if (at(spent, ordinal) || [livePod, liveClaim].some((it) => it && isTerminating(it))) continue
    const data = claim(pass, ordinal)
    const volumes = [{ name: "data", persistentVolumeClaim: { claimName: data.metadata.name } }]
    if (!livePod) await pass.create(pod(pass, ordinal, { volumes }))
    if (!liveClaim) await pass.create(data)
  }
}
