import * as Data from "effect/Data"
import { printable } from "#core"

/** There is no current kubeconfig context, and the process does not run in a pod. */
export class NoClusterConfigured extends Data.TaggedError("NoClusterConfigured")<{
  /** Where a current context was looked for. */
  readonly searched: ReadonlyArray<string>
}> {
  override get message(): string {
    return `no cluster is configured: found no current context in ${this.searched.join(", ")}`
  }
}

/** A kubeconfig cannot be read, or does not describe a usable connection. */
export class KubeconfigError extends Data.TaggedError("KubeconfigError")<{
  readonly file: string
  /** Never quotes the file, which holds credentials. */
  readonly detail: string
}> {
  override get message(): string {
    return printable(`${this.file}: ${this.detail}`)
  }
}
