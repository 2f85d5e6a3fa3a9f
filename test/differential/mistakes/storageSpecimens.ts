import {
  claimSpec,
  nodeSelector,
  selector,
  sharedSources,
  type Specimen,
  specimen,
} from "./specimen.ts"

const STORAGE = "storage.k8s.io/v1"
const DEVICES = "resource.k8s.io/v1"
const accessModes = ["ReadWriteOnce"]
const csi = { driver: "disk.example", volumeHandle: "one" }

const volume = (spec: object, more: object = {}) =>
  specimen("v1", "PersistentVolume", {
    spec: { capacity: { storage: "1Gi" }, accessModes, ...spec },
    ...more,
  })

const attachment = (source: object) =>
  specimen(STORAGE, "VolumeAttachment", {
    spec: { attacher: "disk.example", nodeName: "node", source },
    status: { attached: true, attachError: { message: "late" } },
  })

const selectors = [{ cel: { expression: "device.driver == 'gpu.example'" } }]
const opaque = { driver: "gpu.example", parameters: { mode: "shared" } }
const tolerations = [{ key: "worn", operator: "Equal", value: "some", effect: "NoSchedule" }]
const devices = {
  requests: [
    {
      name: "one",
      exactly: {
        deviceClassName: "gpu",
        allocationMode: "ExactCount",
        count: 2,
        selectors,
        tolerations,
      },
    },
    {
      name: "two",
      firstAvailable: [{ name: "big", deviceClassName: "gpu", allocationMode: "All" }],
    },
  ],
  constraints: [{ requests: ["one", "two/big"], matchAttribute: "gpu.example/model" }],
  config: [{ requests: ["one"], opaque }],
}

export const storageSpecimens: ReadonlyArray<Specimen> = [
  specimen("v1", "PersistentVolumeClaim", {
    spec: {
      ...claimSpec,
      selector,
      storageClassName: "fast",
      volumeMode: "Block",
      volumeAttributesClassName: "gold",
    },
    status: {
      phase: "Bound",
      capacity: { storage: "1Gi" },
      allocatedResources: { storage: "1Gi" },
      allocatedResourceStatuses: { storage: "NodeResizePending" },
      currentVolumeAttributesClassName: "gold",
    },
  }),
  specimen("v1", "PersistentVolumeClaim", {
    spec: {
      ...claimSpec,
      dataSource: { apiGroup: "snapshot.storage.k8s.io", kind: "VolumeSnapshot", name: "a" },
    },
  }),
  specimen("v1", "PersistentVolumeClaim", {
    spec: { ...claimSpec, dataSourceRef: { kind: "PersistentVolumeClaim", name: "a" } },
  }),
  volume(
    { local: { path: "/disk" }, nodeAffinity: { required: nodeSelector } },
    { status: { phase: "Available" } },
  ),
  volume({
    csi: { ...csi, nodePublishSecretRef: { name: "a", namespace: "a" } },
    persistentVolumeReclaimPolicy: "Delete",
    storageClassName: "fast",
    volumeAttributesClassName: "gold",
    volumeMode: "Block",
  }),
  ...sharedSources.map((source) => volume(source)),
  specimen(STORAGE, "StorageClass", {
    provisioner: "example.com/disk",
    parameters: { type: "fast" },
    reclaimPolicy: "Retain",
    volumeBindingMode: "WaitForFirstConsumer",
    allowedTopologies: [{ matchLabelExpressions: [{ key: "zone", values: ["a"] }] }],
  }),
  specimen(STORAGE, "VolumeAttributesClass", {
    driverName: "disk.example",
    parameters: { iops: "100" },
  }),
  specimen(STORAGE, "CSIDriver", {
    spec: {
      attachRequired: false,
      podInfoOnMount: true,
      fsGroupPolicy: "File",
      volumeLifecycleModes: ["Ephemeral"],
      tokenRequests: [{ audience: "a", expirationSeconds: 600 }],
    },
  }),
  specimen(STORAGE, "CSINode", {
    spec: {
      drivers: [
        { name: "disk.example", nodeID: "a", topologyKeys: ["zone"], allocatable: { count: 1 } },
      ],
    },
  }),
  specimen(STORAGE, "CSIStorageCapacity", {
    storageClassName: "fast",
    capacity: "1Gi",
    nodeTopology: selector,
  }),
  attachment({ persistentVolumeName: "disk" }),
  attachment({ inlineVolumeSpec: { accessModes, csi } }),
  specimen(DEVICES, "DeviceClass", { spec: { selectors, config: [{ opaque }] } }),
  specimen(DEVICES, "ResourceClaim", {
    spec: { devices },
    status: {
      allocation: {
        devices: { results: [{ request: "one", driver: "gpu.example", pool: "a", device: "a" }] },
      },
      reservedFor: [{ resource: "pods", name: "a", uid: "one" }],
      devices: [
        {
          driver: "gpu.example",
          pool: "a",
          device: "a",
          networkData: { interfaceName: "eth1", ips: ["192.0.2.5/24"] },
        },
      ],
    },
  }),
  specimen(DEVICES, "ResourceClaimTemplate", {
    spec: {
      metadata: { labels: { a: "b" } },
      spec: { devices: { requests: devices.requests.slice(0, 1) } },
    },
  }),
  specimen(DEVICES, "ResourceSlice", {
    spec: {
      driver: "gpu.example",
      nodeName: "node",
      pool: { name: "a", generation: 1, resourceSliceCount: 1 },
      devices: [
        {
          name: "a",
          attributes: { model: { string: "big" }, firmware: { version: "1.0.0" } },
          capacity: { memory: { value: "1Gi" } },
        },
      ],
    },
  }),
]
