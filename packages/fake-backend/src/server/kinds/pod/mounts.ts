// Validates how a container uses the Pod's volumes, as mounts and as block devices.
import { type Field, repeats } from "../../validation/Field.ts"
import { relativePath, withoutBacksteps } from "../../validation/names.ts"
import type { Volumes } from "./volumes.ts"

function validateMountOptions(list: Field, mount: Field, container: Field): void {
  for (const key of ["subPath", "subPathExpr"])
    if (mount.has(key)) list.at(key).holding(mount.get(key)).check(relativePath)
  if (mount.has("subPath"))
    mount.given("subPathExpr")?.invalid("subPathExpr and subPath are mutually exclusive")
  const propagation = list.at("mountPropagation").holding(mount.get("mountPropagation") ?? "None")
  propagation.oneOf(["Bidirectional", "HostToContainer", "None"])
  if (propagation.value === "Bidirectional" && !container.at("securityContext").get("privileged"))
    propagation.forbidden(
      "Bidirectional mount propagation is available only to privileged containers",
    )
  if (!mount.has("recursiveReadOnly")) return
  const recursive = list.at("recursiveReadOnly").holding(mount.get("recursiveReadOnly"))
  recursive.oneOf(["Disabled", "Enabled", "IfPossible"])
  if (recursive.value !== "Enabled" && recursive.value !== "IfPossible") return
  if (!mount.get("readOnly")) recursive.forbidden("may only be specified when readOnly is true")
  if (propagation.value !== "None")
    recursive.forbidden("may only be specified when mountPropagation is None or not specified")
}

/**
 * Checks mounts against devices, or the reverse. Each must name a declared volume, and the two
 * lists may not share a volume or a path.
 */
function validateUses(container: Field, volumes: Volumes, own: Use, other: Use): void {
  const uses = container.items(own.list)
  if (uses.length === 0) return
  const taken = new Map(
    container.items(other.list).map((one) => [one.get("name"), one.get(other.place)]),
  )
  const places = new Set(taken.values())
  for (const use of uses) {
    const [name, place] = [use.at("name"), use.at(own.place)]
    use.require("name", own.place)
    if (!volumes.has(name.text)) name.notFound()
    if (taken.has(name.value)) name.invalid(`must not already exist in ${other.list}`)
    if (places.has(place.value)) place.invalid(`must not already exist as a path in ${other.list}`)
  }
  for (const use of repeats(uses, (one) => one.get(own.place)))
    use.at(own.place).invalid("must be unique")
}

interface Use {
  readonly list: string
  readonly place: string
}

const MOUNTS: Use = { list: "volumeMounts", place: "mountPath" }
const DEVICES: Use = { list: "volumeDevices", place: "devicePath" }

export function validateMounts(container: Field, volumes: Volumes): void {
  if (!container.has(MOUNTS.list) && !container.has(DEVICES.list)) return
  validateUses(container, volumes, MOUNTS, DEVICES)
  validateUses(container, volumes, DEVICES, MOUNTS)
  for (const mount of container.items(MOUNTS.list))
    validateMountOptions(container.at(MOUNTS.list), mount, container)
  const devices = container.items(DEVICES.list)
  for (const name of repeats(devices.flatMap((device) => device.filled("name") ?? [])))
    name.invalid("must be unique")
  for (const device of devices) {
    device.at(DEVICES.place).check(withoutBacksteps)
    const volume = volumes.get(device.at("name").text)
    if (volume && !volume.has("persistentVolumeClaim") && !volume.has("ephemeral"))
      device
        .at("name")
        .invalid(
          "can only use volume source type of PersistentVolumeClaim or Ephemeral for block mode",
        )
  }
}
