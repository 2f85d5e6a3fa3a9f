import { child, items, optional, text, texts, type Tree } from "../../server/tree.ts"
import {
  annotationOf,
  isTerminating,
  NONE,
  orElse,
  pluck,
  type Rows,
  type Subject,
  UNSET,
} from "./Printer.ts"

const ACCESS_MODES = {
  ReadWriteOnce: "RWO",
  ReadOnlyMany: "ROX",
  ReadWriteMany: "RWX",
  ReadWriteOncePod: "RWOP",
}

const accessModesOf = (holder: Tree): string =>
  Object.entries(ACCESS_MODES)
    .flatMap(([mode, short]) => (texts(holder, "accessModes").includes(mode) ? short : []))
    .join(",")

const capacityOf = (holder: Tree): string => orElse(child(holder, "capacity")["storage"], "0")

const phaseOf = ({ object, status }: Subject): string =>
  isTerminating(object) ? "Terminating" : text(status, "phase")

const classesOf = ({ object, spec }: Subject): ReadonlyArray<string> => [
  annotationOf(object, "volume.beta.kubernetes.io/storage-class") || text(spec, "storageClassName"),
  text(spec, "volumeAttributesClassName") || UNSET,
]

const isDefault = (storageClass: Tree): boolean =>
  ["storageclass", "storageclass.beta"].some(
    (prefix) => annotationOf(storageClass, `${prefix}.kubernetes.io/is-default-class`) === "true",
  )

export const STORAGE_ROWS: Rows = {
  persistentvolumeclaims: (subject) => {
    const { name, spec, status, age } = subject
    const volume = text(spec, "volumeName")
    return [
      name,
      phaseOf(subject),
      volume,
      volume && capacityOf(status),
      volume && accessModesOf(status),
      ...classesOf(subject),
      age,
      text(spec, "volumeMode") || UNSET,
    ]
  },
  persistentvolumes: (subject) => {
    const { name, spec, status, age } = subject
    const claim = optional(spec, "claimRef")
    return [
      name,
      capacityOf(spec),
      accessModesOf(spec),
      text(spec, "persistentVolumeReclaimPolicy"),
      phaseOf(subject),
      claim ? `${text(claim, "namespace")}/${text(claim, "name")}` : "",
      ...classesOf(subject),
      text(status, "reason"),
      age,
      text(spec, "volumeMode") || UNSET,
    ]
  },
  storageclasses: ({ object, name, age }) => [
    isDefault(object) ? `${name} (default)` : name,
    text(object, "provisioner"),
    text(object, "reclaimPolicy"),
    text(object, "volumeBindingMode"),
    object["allowVolumeExpansion"] === true,
    age,
  ],
  volumeattributesclasses: ({ object, name, age }) => [name, text(object, "driverName"), age],
  volumeattachments: ({ name, spec, status, age }) => [
    name,
    text(spec, "attacher"),
    text(child(spec, "source"), "persistentVolumeName"),
    text(spec, "nodeName"),
    status["attached"] === true,
    age,
  ],
  csidrivers: ({ name, spec, age }) => [
    name,
    spec["attachRequired"] !== false,
    spec["podInfoOnMount"] === true,
    spec["storageCapacity"] === true,
    spec["tokenRequests"] ? pluck(items(spec, "tokenRequests"), "audience").join(",") : UNSET,
    spec["requiresRepublish"] === true,
    texts(spec, "volumeLifecycleModes").join(",") || NONE,
    age,
  ],
  csinodes: ({ name, spec, age }) => [name, items(spec, "drivers").length, age],
}
