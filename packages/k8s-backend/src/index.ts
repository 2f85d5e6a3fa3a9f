export { KubeconfigError, NoClusterConfigured } from "./config/errors.ts"
export type { KubeConfigLike } from "./credentials/clientNode.ts"
export { realCluster } from "./realCluster.ts"
export type { RealCluster, RealClusterOptions } from "./realCluster.ts"
