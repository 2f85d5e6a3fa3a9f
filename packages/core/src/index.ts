export type { Backend } from "./cluster/Backend.ts"
export { Cluster } from "./cluster/Cluster.ts"
export type {
  ClusterService,
  DeleteOptions,
  ListQuery,
  ObjectList,
  Patch,
  Resolution,
  ServedKind,
  ServerVersion,
  WatchEvent,
  WriteOptions,
} from "./cluster/Cluster.ts"
export { PodExec } from "./cluster/PodExec.ts"
export type { ExecRequest, ExecResult } from "./cluster/PodExec.ts"
export * from "./errors/cluster.ts"
export type { KubeObject, Manifest, ObjectMeta } from "./object/KubeObject.ts"
export type { KindRef, ObjectRef } from "./object/ref.ts"
