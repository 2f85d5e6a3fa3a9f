import type { Server } from "./BareClient.ts"

/** What `Arena.runWorker` passes to a worker. */
export const input = <A = object>(): A & { server: Server; rounds: number } =>
  JSON.parse(process.argv[2] ?? "")
