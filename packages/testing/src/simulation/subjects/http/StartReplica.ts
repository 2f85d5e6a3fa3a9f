/** What one replica of a controller is started with. */
export interface ReplicaContext {
  /** The text of a kubeconfig. Within the replica, `process.env.KUBECONFIG` names a file with it. */
  readonly kubeconfig: string
  /** Is aborted once the replica has been cut off, so that it can free what it holds. */
  readonly signal: AbortSignal
  /** Keeps the replica from counting as idle until some work outside the cluster has ended. */
  readonly waitFor: <Value>(work: PromiseLike<Value>) => Promise<Value>
}

/** Starts one replica, with clients and caches of its own. Its promise need not resolve. */
export type StartReplica = (context: ReplicaContext) => unknown
