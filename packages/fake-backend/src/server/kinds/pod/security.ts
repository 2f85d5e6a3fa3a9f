import { type Field, MAX_INT32, repeats } from "../../validation/Field.ts"
import { dnsSubdomain, type NameRule, relativePath } from "../../validation/names.ts"

const PROFILE_TYPES = ["Localhost", "RuntimeDefault", "Unconfined"]

function validateProfiles(context: Field): void {
  for (const key of ["seccompProfile", "appArmorProfile"]) {
    const profile = context.given(key)
    if (!profile) continue
    const [type, file] = [profile.at("type"), profile.at("localhostProfile")]
    const isSeccomp = key === "seccompProfile"
    type.requiredOneOf(PROFILE_TYPES)
    if (type.value !== "Localhost") {
      if (file.isSet && (isSeccomp || PROFILE_TYPES.includes(type.text)))
        file.invalid("can only be set when type is Localhost")
    } else if (isSeccomp ? !file.isSet : !file.text)
      file.required("must be set when type is Localhost")
    else if (isSeccomp) file.check(relativePath)
    else {
      if (file.text !== file.text.trim()) file.invalid("must not be padded with whitespace")
      file.maxLength(4095)
    }
  }
}

const NET_BIOS = /^[^\\/:*?"<>|.][^\\/:*?"<>|]{0,14}$/

const windowsUser: NameRule = (name) => {
  const [user = "", domain, excess] = name.split("\\").reverse()
  const isSoundDomain =
    domain === undefined || NET_BIOS.test(domain) || dnsSubdomain(domain.toLowerCase()).length === 0
  const isSoundUser = user.length <= 104 && !/^[. ]*$|["/:;|=,+*?<>@[\]]/.test(user)
  return excess === undefined && isSoundDomain && isSoundUser && !/\p{Cc}/u.test(name)
    ? []
    : ["runAsUserName must be a Windows user, with an optional domain and backslash before it"]
}

function validateCommon(context: Field): void {
  for (const id of ["runAsUser", "runAsGroup", "fsGroup"]) context.given(id)?.between(0, MAX_INT32)
  validateProfiles(context)
  const windows = context.given("windowsOptions")
  windows?.given("gmsaCredentialSpecName")?.check(dnsSubdomain)
  windows?.given("runAsUserName")?.check(windowsUser)
  windows
    ?.given("gmsaCredentialSpec")
    ?.check(({ length }) => (length > 0 && length <= 65_536 ? [] : ["must be of 1 byte to 64 KiB"]))
}

export function validateContainerSecurity(context: Field, spec: Field): void {
  validateCommon(context)
  const mount = context.given("procMount")
  mount?.oneOf(["Default", "Unmasked"])
  if (mount?.value === "Unmasked" && spec.get("hostUsers") !== false)
    mount.invalid("`hostUsers` must be false to use `Unmasked`")
  if (context.get("allowPrivilegeEscalation") !== false) return
  if (context.get("privileged"))
    context.invalid("cannot set `allowPrivilegeEscalation` to false and `privileged` to true")
  if (
    context
      .at("capabilities")
      .items("add")
      .some(({ text }) => text === "CAP_SYS_ADMIN")
  )
    context.invalid(
      "cannot set `allowPrivilegeEscalation` to false and `capabilities.Add` CAP_SYS_ADMIN",
    )
}

const SYSCTL = /^([a-z\d]([-\w]*[a-z\d])?[./])*[a-z\d]([-\w]*[a-z\d])?$/
const IPC_SYSCTL =
  /^(kernel[./](sem|shm(all|max|mni|_rmid_forced)?|msg(max|mnb|mni)?)$|fs[./]mqueue[./])/

const sysctlName: NameRule = (name) =>
  name.length <= 253 && name === name.toLowerCase() && SYSCTL.test(name)
    ? []
    : ["must have at most 253 characters, in lower-case words between dots or slashes"]

function validateSysctls(names: ReadonlyArray<Field>, spec: Field): void {
  for (const name of names) {
    name.requiredAs(sysctlName)
    if (spec.get("hostNetwork") && /^net[./]/.test(name.text))
      name.invalid("may not be specified when 'hostNetwork' is true")
    if (spec.get("hostIPC") && IPC_SYSCTL.test(name.text))
      name.invalid("may not be specified when 'hostIPC' is true")
  }
  for (const name of repeats(names)) if (sysctlName(name.text).length === 0) name.duplicate()
}

function validateHostProcess(spec: Field, containers: ReadonlyArray<Field>): void {
  const flagOf = (holder: Field): Field | undefined =>
    holder.given("securityContext")?.given("windowsOptions")?.given("hostProcess")
  const ofPod = flagOf(spec)?.value
  const flags = containers.map(flagOf)
  for (const flag of flags) {
    if (flag && ofPod !== undefined && flag.value !== ofPod)
      flag.invalid("pod hostProcess value must be identical if both are specified")
  }
  const count = flags.filter((flag) => flag?.value ?? ofPod).length
  if (count === 0) return
  if (count < containers.length)
    spec
      .holding("")
      .invalid(
        "If pod contains any hostProcess containers then all containers must be HostProcess containers",
      )
  if (!spec.get("hostNetwork"))
    spec
      .at("hostNetwork")
      .invalid("hostNetwork must be true if pod contains any hostProcess containers")
}

const LINUX_ONLY = [
  "allowPrivilegeEscalation",
  "appArmorProfile",
  "capabilities",
  "fsGroup",
  "fsGroupChangePolicy",
  "privileged",
  "procMount",
  "readOnlyRootFilesystem",
  "runAsGroup",
  "runAsUser",
  "seLinuxChangePolicy",
  "seLinuxOptions",
  "seccompProfile",
  "supplementalGroups",
  "supplementalGroupsPolicy",
  "sysctls",
]

function validateSystem(spec: Field, containers: ReadonlyArray<Field>): void {
  const name = spec.at("os").at("name")
  if (!name.text) return name.required("cannot be empty")
  const contexts = [spec, ...containers].map((holder) => holder.at("securityContext"))
  const detail = `cannot be set for a ${name.text} pod`
  if (name.text === "linux")
    for (const context of contexts) context.forbid(["windowsOptions"], detail)
  else if (name.text === "windows") {
    spec.forbid(["hostUsers", "hostPID", "hostIPC", "shareProcessNamespace"], detail)
    for (const context of contexts) context.forbid(LINUX_ONLY, detail)
  } else spec.at("os").holding(name.text).unsupported(["linux", "windows"])
}

/** The flags that share a namespace with the host, and the names under which they are reported. */
const HOST_FLAGS = { hostNetwork: "hostNetwork", hostPID: "HostPID", hostIPC: "HostIPC" }

export function validatePodSecurity(spec: Field, containers: ReadonlyArray<Field>): void {
  const context = spec.at("securityContext")
  validateCommon(context)
  for (const group of context.items("supplementalGroups")) group.between(0, MAX_INT32)
  context.given("fsGroupChangePolicy")?.oneOf(["Always", "OnRootMismatch"])
  context.given("supplementalGroupsPolicy")?.oneOf(["Merge", "Strict"])
  context.given("seLinuxChangePolicy")?.oneOf(["Recursive"])
  validateSysctls(
    context.items("sysctls").map((sysctl) => sysctl.at("name")),
    spec,
  )
  if (spec.get("shareProcessNamespace") && spec.get("hostPID"))
    context
      .at("shareProcessNamespace")
      .holding(true)
      .invalid("ShareProcessNamespace and HostPID cannot both be enabled")
  validateHostProcess(spec, containers)
  if (spec.has("os")) validateSystem(spec, containers)
  if (spec.get("hostUsers") !== false) return
  const detail = "when `hostUsers` is false"
  for (const [key, reported] of Object.entries(HOST_FLAGS))
    if (spec.get(key)) spec.at(reported).forbidden(detail)
  for (const container of containers) container.forbid(["volumeDevices"], detail)
}
