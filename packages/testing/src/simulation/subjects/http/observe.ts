import { createHook } from "node:async_hooks"
import { subscribe, unsubscribe } from "node:diagnostics_channel"
import type { ServerResponse } from "node:http"
import type { Socket } from "node:net"
import type { Connections } from "./Connections.ts"
import { divertGlobals } from "./globals.ts"
import { currentProcess } from "./Process.ts"

/** The connections of every replica that is running, by the port of its server. */
export const served = new Map<number | undefined, Connections>()

interface Message {
  readonly socket: Socket
  readonly response: ServerResponse
}

const CHANNELS: Readonly<Record<string, (message: Message) => void>> = {
  "net.client.socket": ({ socket }) =>
    currentProcess.getStore()?.surroundings.connections.onOpened(socket),
  "net.server.socket": ({ socket }) => served.get(socket.localPort)?.onAccepted(socket),
  "http.server.request.start": ({ socket, response }) =>
    served.get(socket.localPort)?.onRequest(socket, response),
}

function begin(): () => void {
  const restoreGlobals = divertGlobals()
  const hook = createHook({
    init(id, type, _, resource) {
      if (type !== "PROMISE") currentProcess.getStore()?.onResource(id, type, resource)
    },
    before: (id) => currentProcess.getStore()?.onCallback(id),
  }).enable()
  const channels = Object.entries(CHANNELS) as Array<[string, (message: unknown) => void]>
  for (const [name, listener] of channels) subscribe(name, listener)
  return () => {
    for (const [name, listener] of channels) unsubscribe(name, listener)
    hook.disable()
    currentProcess.disable()
    restoreGlobals()
  }
}

let checks = 0
let end: (() => void) | undefined

/** Follows what replicas do, for as long as any check runs. Checks may overlap. */
export async function whileObserving<Value>(check: () => Promise<Value>): Promise<Value> {
  if (checks === 0) end = begin()
  checks++
  try {
    return await check()
  } finally {
    if (--checks === 0) end?.()
  }
}
