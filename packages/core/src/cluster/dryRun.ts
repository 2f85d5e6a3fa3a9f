import type { ClusterService } from "./Cluster.ts"

/** The same cluster, on which every write is a dry run, whatever its options say. */
export const dryRunCluster = (cluster: ClusterService): ClusterService => ({
  ...cluster,
  apply: (object, options) => cluster.apply(object, { ...options, dryRun: true }),
  create: (object, options) => cluster.create(object, { ...options, dryRun: true }),
  update: (object, options) => cluster.update(object, { ...options, dryRun: true }),
  patch: (ref, patch, options) => cluster.patch(ref, patch, { ...options, dryRun: true }),
  delete: (ref, options) => cluster.delete(ref, { ...options, dryRun: true }),
})
