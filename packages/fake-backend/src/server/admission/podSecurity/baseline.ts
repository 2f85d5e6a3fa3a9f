// The baseline level of the Pod Security Standards.
import { child, items, optional, text, texts, type Tree } from "../../tree.ts"
import { type Check, contextOf, find, named, plural, quoted, sorted, uses } from "./Pod.ts"

const CAPABILITIES =
  "AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE SETFCAP SETGID SETPCAP SETUID SYS_CHROOT".split(
    " ",
  )
/** The safe sysctls, each with the minor version of the standard that first allowed it. */
const SYSCTLS = new Map([
  ["kernel.shm_rmid_forced", 0],
  ...Object.entries({
    ip_local_port_range: 0,
    tcp_syncookies: 0,
    ping_group_range: 0,
    ip_unprivileged_port_start: 0,
    ip_local_reserved_ports: 27,
    tcp_keepalive_time: 29,
    tcp_fin_timeout: 29,
    tcp_keepalive_intvl: 29,
    tcp_keepalive_probes: 29,
    tcp_rmem: 32,
    tcp_wmem: 32,
  }).map(([name, version]) => [`net.ipv4.${name}`, version] as const),
])

const unconfined = (key: string) => (holder: Tree) => {
  const profile = optional(contextOf(holder), key)
  const type = text(profile, "type")
  return profile && type !== "RuntimeDefault" && type !== "Localhost" ? [type] : []
}

const annotated = (
  annotations: Tree,
  keys: ReadonlyArray<string>,
  allowed: RegExp,
): ReadonlyArray<string> =>
  sorted(
    keys
      .filter((key) => key in annotations && !allowed.test(text(annotations, key)))
      .map((key) => `${key}=${JSON.stringify(annotations[key])}`),
  )

const appArmor: Check = (pod) => {
  const { who, values } = find(pod, "pod", unconfined("appArmorProfile"))
  const keys = Object.keys(pod.annotations).filter((key) =>
    key.startsWith("container.apparmor.security.beta.kubernetes.io/"),
  )
  const annotations = annotated(pod.annotations, keys, /^($|runtime\/default$|localhost\/)/)
  const setters = [who, annotations.length > 0 && plural("annotation", annotations)].filter(Boolean)
  const all = [...values, ...annotations]
  const detail = `${setters.join(" and ")} must not set AppArmor profile type to ${quoted(all)}`
  return all.length > 0 && [plural("forbidden AppArmor profile", all), detail]
}

export const addsCapabilities =
  (allowed: ReadonlyArray<string>): Check =>
  (pod) => {
    const { who, values } = find(pod, "containers", (one) =>
      texts(child(contextOf(one), "capabilities"), "add").filter((name) => !allowed.includes(name)),
    )
    const detail = `${who} must not include ${quoted(values)} in securityContext.capabilities.add`
    return who !== "" && ["non-default capabilities", detail]
  }

const hostNamespaces: Check = ({ spec }) => {
  const shared = ["hostNetwork", "hostPID", "hostIPC"].filter((key) => spec[key])
  return shared.length > 0 && ["host namespaces", shared.map((key) => `${key}=true`).join(", ")]
}

const hostPathVolumes: Check = ({ spec }) => {
  const volumes = items(spec, "volumes").filter((volume) => volume["hostPath"])
  return volumes.length > 0 && ["hostPath volumes", named("volume", volumes)]
}

const hostPorts: Check = (pod) => {
  const { containers, values } = find(pod, "containers", (one) =>
    items(one, "ports").flatMap(({ hostPort }) => (hostPort ? JSON.stringify(hostPort) : [])),
  )
  const detail = `${uses("container", containers)} ${plural("hostPort", values)} ${values.join(", ")}`
  return values.length > 0 && ["hostPort", detail]
}

const probeHosts: Check = (pod) => {
  const { containers, values } = find(pod, "containers", (one) =>
    [
      ...["livenessProbe", "readinessProbe", "startupProbe"].map((key) => child(one, key)),
      ...["postStart", "preStop"].map((key) => child(child(one, "lifecycle"), key)),
    ].flatMap((handler) =>
      ["httpGet", "tcpSocket"].flatMap((key) => text(child(handler, key), "host") || []),
    ),
  )
  const reason = "probe or lifecycle host"
  const byName = containers.toSorted((a, b) => (text(a, "name") < text(b, "name") ? -1 : 1))
  const detail = `${uses("container", byName)} ${plural(reason, values)} ${quoted(values)}`
  return pod.version >= 34 && values.length > 0 && [reason, detail]
}

const privileged: Check = (pod) => {
  const { who } = find(pod, "containers", (one) => contextOf(one)["privileged"] === true)
  return who !== "" && ["privileged", `${who} must not set securityContext.privileged=true`]
}

const procMount: Check = (pod) => {
  const { who, values } = find(pod, "containers", (one) => {
    const { procMount: type = "Default" } = contextOf(one)
    return type !== "Default" && [type as string]
  })
  return (
    who !== "" && [
      "procMount",
      `${who} must not set securityContext.procMount to ${quoted(values)}`,
    ]
  )
}

const seLinux: Check = (pod) => {
  const allowed = ["", "container_t", "container_init_t", "container_kvm_t"]
  if (pod.version >= 31) allowed.push("container_engine_t")
  const option = (holder: Tree, key: string): string =>
    text(child(contextOf(holder), "seLinuxOptions"), key)
  const typeOf = (one: Tree): Array<string> =>
    [option(one, "type")].filter((type) => !allowed.includes(type))
  const { who } = find(
    pod,
    "pod",
    (one) => typeOf(one).length > 0 || !!(option(one, "user") || option(one, "role")),
  )
  const types = find(pod, "pod", typeOf).values
  const parts = [
    ...(types.length > 0 ? [`${plural("type", types)} ${quoted(types)}`] : []),
    ...["user", "role"]
      .filter((key) => find(pod, "pod", (one) => option(one, key) !== "").who)
      .map((key) => `${key} may not be set`),
  ]
  return (
    who !== "" && [
      "seLinuxOptions",
      `${who} set forbidden securityContext.seLinuxOptions: ${parts.join("; ")}`,
    ]
  )
}

const seccomp: Check = (pod) => {
  if (pod.version < 19) {
    const keys = pod.containers.map(
      (one) => `container.seccomp.security.alpha.kubernetes.io/${text(one, "name")}`,
    )
    const allowed = /^((runtime|docker)\/default$|localhost\/)/
    const found = annotated(
      pod.annotations,
      ["seccomp.security.alpha.kubernetes.io/pod", ...keys],
      allowed,
    )
    return (
      found.length > 0 && [
        "seccompProfile",
        `forbidden ${plural("annotation", found)} ${found.join(", ")}`,
      ]
    )
  }
  const { who, values } = find(pod, "pod", unconfined("seccompProfile"))
  const detail = `${who} must not set securityContext.seccompProfile.type to ${quoted(values)}`
  return who !== "" && ["seccompProfile", detail]
}

const sysctls: Check = ({ spec, version }) => {
  const names = items(contextOf(spec), "sysctls")
    .map((one) => text(one, "name"))
    .filter((name) => (SYSCTLS.get(name) ?? Infinity) > version)
  return names.length > 0 && ["forbidden sysctls", names.join(", ")]
}

const hostProcess: Check = (pod) => {
  const { who } = find(
    pod,
    "pod",
    (one) => child(contextOf(one), "windowsOptions")["hostProcess"] === true,
  )
  return (
    who !== "" && [
      "hostProcess",
      `${who} must not set securityContext.windowsOptions.hostProcess=true`,
    ]
  )
}

/** The checks are listed in the order in which violations are reported. */
export const BASELINE = {
  appArmor,
  capabilities: addsCapabilities(CAPABILITIES),
  hostNamespaces,
  hostPathVolumes,
  hostPorts,
  probeHosts,
  privileged,
  procMount,
  seLinux,
  seccomp,
  sysctls,
  hostProcess,
}
