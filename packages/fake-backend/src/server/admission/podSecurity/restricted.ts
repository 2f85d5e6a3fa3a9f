// The restricted level of the Pod Security Standards.
import { child, items, texts } from "../../tree.ts"
import { addsCapabilities, BASELINE } from "./baseline.ts"
import { type Check, contextOf, find, type Pod, plural, quoted, sorted, uses } from "./Pod.ts"

const VOLUME_FIELDS =
  /^(name|configMap|csi|downwardAPI|emptyDir|ephemeral|image|persistentVolumeClaim|projected|secret)$/

const onLinux =
  (check: Check): Check =>
  (pod) =>
    (pod.version < 25 || child(pod.spec, "os")["name"] !== "windows") && check(pod)

const privilegeEscalation: Check = (pod) => {
  const { who } = find(
    pod,
    "containers",
    (one) => contextOf(one)["allowPrivilegeEscalation"] !== false,
  )
  const detail = `${who} must set securityContext.allowPrivilegeEscalation=false`
  return who !== "" && ["allowPrivilegeEscalation != false", detail]
}

const capabilities: Check = (pod) => {
  const { who } = find(
    pod,
    "containers",
    (one) => !texts(child(contextOf(one), "capabilities"), "drop").includes("ALL"),
  )
  const added = addsCapabilities(["NET_BIND_SERVICE"])(pod)
  const details = [
    who && `${who} must set securityContext.capabilities.drop=["ALL"]`,
    added && added[1],
  ].filter(Boolean)
  return details.length > 0 && ["unrestricted capabilities", details.join("; ")]
}

const volumes: Check = ({ spec }) => {
  const typesOf = (volume: object): Array<string> =>
    Object.keys(volume).filter((key) => !VOLUME_FIELDS.test(key))
  const found = items(spec, "volumes").filter((volume) => typesOf(volume).length > 0)
  const types = sorted(found.flatMap(typesOf))
  const detail = `${uses("volume", found)} ${plural("restricted volume type", types)} ${quoted(types)}`
  return found.length > 0 && ["restricted volume types", detail]
}

/** The containers that neither set the field nor get it from the Pod. */
const lacking = (pod: Pod, key: string): string =>
  contextOf(pod.spec)[key]
    ? ""
    : find(pod, "containers", (one) => contextOf(one)[key] === undefined).who

const runAsNonRoot: Check = (pod) => {
  const reason = "runAsNonRoot != true"
  const { who } = find(pod, "pod", (one) => contextOf(one)["runAsNonRoot"] === false)
  if (who) return [reason, `${who} must not set securityContext.runAsNonRoot=false`]
  const silent = lacking(pod, "runAsNonRoot")
  return silent !== "" && [reason, `pod or ${silent} must set securityContext.runAsNonRoot=true`]
}

const runAsUser: Check = (pod) => {
  const { who } = find(pod, "pod", (one) => contextOf(one)["runAsUser"] === 0)
  return who !== "" && ["runAsUser=0", `${who} must not set runAsUser=0`]
}

const seccomp: Check = (pod) => {
  const silent = lacking(pod, "seccompProfile")
  const detail = `pod or ${silent} must set securityContext.seccompProfile.type to "RuntimeDefault" or "Localhost"`
  return BASELINE.seccomp(pod) || (silent !== "" && ["seccompProfile", detail])
}

/** Each check with the version that brought it, and the check of the baseline that it replaces. */
const RESTRICTED: ReadonlyArray<readonly [Check, since: number, replaces?: Check]> = [
  [onLinux(privilegeEscalation), 8],
  [onLinux(capabilities), 22, BASELINE.capabilities],
  [volumes, 0, BASELINE.hostPathVolumes],
  [runAsNonRoot, 0],
  [runAsUser, 23],
  [onLinux(seccomp), 19, BASELINE.seccomp],
]

export function restrictedChecks(version: number): ReadonlyArray<Check> {
  const added = RESTRICTED.filter(([, since]) => since <= version)
  const kept = Object.values(BASELINE).filter(
    (check) => !added.some(([, , replaces]) => replaces === check),
  )
  return [...kept, ...added.map(([check]) => check)]
}
