import { messageOf, Rule } from "#core"
import { InvalidController } from "../model/InvalidController.ts"
import { nested } from "../model/options.ts"
import { type Health, healthHandler } from "./health.ts"

export interface HealthAddress {
  readonly port: number
  /** Default: all addresses, since the kubelet probes the pod's own. */
  readonly host?: string | undefined
}

const isPort = (it: unknown): boolean =>
  Number.isInteger(it) && Number(it) > 0 && Number(it) < 65_536

const ADDRESS: Rule.Rules<HealthAddress> = {
  port: Rule.rule("a whole number from 1 to 65535", isPort),
  host: Rule.rule("text that is not empty", (it) => Rule.isText(it) && it !== ""),
}

export const healthAddress: Rule.Rule = (value) =>
  nested(ADDRESS)(value) ?? (isPort((value as HealthAddress).port) ? undefined : 'needs a "port"')

/** Answers probes until the function that it gives is called. */
export async function serveHealth(
  { port, host }: HealthAddress,
  health: () => Health,
): Promise<() => Promise<void>> {
  // Nothing else in this package needs Node.
  const { createServer } = await import("node:http")
  const server = createServer(healthHandler(health))
  await new Promise<void>((resolve, reject) => {
    server.on("error", (error) => {
      const message = `the port ${port} cannot be opened for probes: ${messageOf(error)}`
      reject(new InvalidController({ message }))
    })
    server.listen({ port, host }, resolve)
  })
  return () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections())
}
