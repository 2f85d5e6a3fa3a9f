// The annotations that the server reads on Pods and their templates.
import { child, ensure, items, metaOf, own, specOf, type Tree } from "../../tree.ts"
import { type Field, MAX_INT32 } from "../../validation/Field.ts"
import { type NameRule, relativePath } from "../../validation/names.ts"
import { containersOf } from "./defaults.ts"

const MIRROR = "kubernetes.io/config.mirror"
const DELETION_COST = "controller.kubernetes.io/pod-deletion-cost"
const POD_SECCOMP = "seccomp.security.alpha.kubernetes.io/pod"
const SECCOMP = "container.seccomp.security.alpha.kubernetes.io/"
const APP_ARMOR = "container.apparmor.security.beta.kubernetes.io/"
const LOCALHOST = "localhost/"

/** The field that an annotation's value stands for. */
function profileOf(value: string): Tree | undefined {
  if (value === "unconfined") return { type: "Unconfined" }
  if (value === "runtime/default") return { type: "RuntimeDefault" }
  if (!value.startsWith(LOCALHOST)) return undefined
  return { type: "Localhost", localhostProfile: value.slice(LOCALHOST.length) }
}

const seccompProfile: NameRule = (value) => {
  if (value.startsWith(LOCALHOST)) return relativePath(value.slice(LOCALHOST.length))
  return profileOf(value) || value === "docker/default" ? [] : ["must be a valid seccomp profile"]
}

export function validatePodAnnotations(annotations: Field, spec: Tree): void {
  for (const annotation of annotations.entries()) {
    const { name, text } = annotation
    if (name === MIRROR && !spec["nodeName"]) {
      annotation.invalid("must set spec.nodeName if mirror pod annotation is set")
    } else if (name === DELETION_COST) {
      const isInt32 =
        /^(0|-\d+|[1-9]\d*)$/.test(text) && Math.abs(Number(text) + 0.5) < MAX_INT32 + 1
      if (!isInt32) annotation.invalid("must be a 32bit integer")
    } else if (name === POD_SECCOMP || name.startsWith(SECCOMP)) {
      annotations.at(name).check(seccompProfile)
    } else if (name.startsWith(APP_ARMOR)) {
      const all = [...containersOf(spec), ...items(spec, "ephemeralContainers")]
      if (!all.some((one) => one["name"] === name.slice(APP_ARMOR.length)))
        annotation.invalid("container not found")
      if (text && !profileOf(text)) annotation.invalid("invalid AppArmor profile name")
    }
  }
}

/** Where an annotation and a field both name a profile, they must agree. */
export function validateProfilesMatch(annotations: Tree, spec: Field): void {
  function compare(key: string, field: Field): void {
    const value = own(annotations, key)
    const type = field.at("type")
    if (
      typeof value !== "string" ||
      !["Localhost", "RuntimeDefault", "Unconfined"].includes(type.text)
    )
      return
    const isOldDefault = value === "docker/default" && !key.startsWith(APP_ARMOR)
    const named = profileOf(isOldDefault ? "runtime/default" : value)
    if (named?.["type"] !== type.text) type.forbidden("type in annotation and field must match")
    else if (
      type.text === "Localhost" &&
      named["localhostProfile"] !== field.get("localhostProfile")
    )
      field.at("localhostProfile").forbidden("profile in annotation and field must match")
  }
  const ofPod = spec.at("securityContext")
  compare(POD_SECCOMP, ofPod.at("seccompProfile"))
  for (const container of [...spec.items("initContainers"), ...spec.items("containers")]) {
    const [name, context] = [container.at("name").text, container.at("securityContext")]
    compare(SECCOMP + name, context.at("seccompProfile"))
    if (spec.at("os").get("name") === "windows") continue
    const profile = context.at("appArmorProfile")
    compare(APP_ARMOR + name, profile.holding(profile.value ?? ofPod.get("appArmorProfile")))
  }
}

export function validateAnnotationsUpdate(annotations: Field, old: Tree): void {
  for (const key of Object.keys({ ...annotations.tree, ...old })) {
    if ((key === MIRROR || key.startsWith(APP_ARMOR)) && !annotations.entry(key).equals(old[key]))
      annotations.entry(key).forbidden("may not add, remove or update this annotation")
  }
}

/** A new Pod's AppArmor annotations are copied to the fields that have replaced them. */
export function adoptAppArmorAnnotations(pod: Tree): void {
  const [annotations, spec] = [child(metaOf(pod), "annotations"), specOf(pod)]
  if (child(spec, "os")["name"] === "windows") return
  const ofPod = child(child(spec, "securityContext"), "appArmorProfile")
  for (const container of containersOf(spec)) {
    const value = own(annotations, `${APP_ARMOR}${String(container["name"])}`)
    const profile = typeof value === "string" ? profileOf(value) : undefined
    const file = profile?.["localhostProfile"]
    if (!profile || (typeof file === "string" && (!file || file !== file.trim()))) continue
    if (profile["type"] !== ofPod["type"] || file !== ofPod["localhostProfile"])
      ensure(container, "securityContext")["appArmorProfile"] ??= profile
  }
}
