import type { Json } from "../operations.ts"

/** A valid object, without a name. Its status is written after it has been created. */
export interface Specimen {
  readonly object: Json
  /** Gives a name from a unique word, for a kind whose names have a form of their own. */
  readonly name?: (unique: string, serial: number) => string
  /** Once stored, it would change how the real server behaves. */
  readonly isNeverStored?: boolean
}

export const specimen = (
  apiVersion: string,
  kind: string,
  body: object,
  more: Omit<Specimen, "object"> = {},
): Specimen => ({ object: { apiVersion, kind, metadata: {}, ...body }, ...more })

/** Stands for the specimen's own namespace. */
export const OWN_NAMESPACE = "own-namespace"

export const TIME = "2020-01-01T00:00:00Z"
export const LATER = "2020-01-02T00:00:00Z"

export const selector = {
  matchLabels: { app: "web" },
  matchExpressions: [{ key: "tier", operator: "NotIn", values: ["test"] }],
}

export const nodeSelector = {
  nodeSelectorTerms: [
    {
      matchExpressions: [
        { key: "zone", operator: "In", values: ["a"] },
        { key: "cores", operator: "Gt", values: ["2"] },
        { key: "disk", operator: "Exists" },
      ],
      matchFields: [{ key: "metadata.name", operator: "NotIn", values: ["node"] }],
    },
  ],
}

export const claimSpec = {
  accessModes: ["ReadWriteOnce"],
  resources: { requests: { storage: "1Gi" } },
}

export const condition = (type: string) => ({
  type,
  status: "True",
  reason: "Done",
  message: "done",
  lastTransitionTime: TIME,
})

/** The volume sources that Pods and PersistentVolumes spell alike. */
export const sharedSources = [
  { hostPath: { path: "/data", type: "Directory" } },
  { nfs: { server: "nfs.example", path: "/data" } },
  { gcePersistentDisk: { pdName: "disk", partition: 1 } },
  { awsElasticBlockStore: { volumeID: "vol-1", partition: 1 } },
  {
    iscsi: {
      targetPortal: "192.0.2.1:3260",
      iqn: "iqn.2020-01.example:disk",
      lun: 1,
      chapAuthSession: true,
      secretRef: { name: "chap" },
    },
  },
  { fc: { targetWWNs: ["500a0982991b8dc5"], lun: 1 } },
  { rbd: { monitors: ["ceph.example"], image: "disk" } },
  { flexVolume: { driver: "example/disk", options: { size: "big" } } },
  { azureFile: { secretName: "azure", shareName: "share" } },
  { azureDisk: { diskName: "disk", diskURI: "/subscriptions/a", kind: "Managed" } },
]
