import type { Socket } from "node:net"
import { loadOnDemand } from "../config/loadOnDemand.ts"
import { hostOf, portOf } from "../config/proxyChoice.ts"
import { basic, credentialsFailure } from "../credentials/Credentials.ts"
import { http1Request } from "./http1Request.ts"

const loginOf = (proxy: URL) => ({
  userId: decodeURIComponent(proxy.username),
  password: decodeURIComponent(proxy.password),
})

const refusedBy = (server: URL, answer: string): Error =>
  credentialsFailure(`no answer from ${server.origin}: ${answer}`)

function httpTunnel(socket: Socket, proxy: URL, server: URL): Promise<Socket> {
  const authority = `${server.hostname}:${portOf(server)}`
  const { userId, password } = loginOf(proxy)
  const headers = {
    host: authority,
    ...(userId && { "proxy-authorization": basic(`${userId}:${password}`) }),
  }
  return new Promise((resolve, reject) => {
    http1Request(proxy, {
      method: "CONNECT",
      path: authority,
      headers,
      createConnection: () => socket,
    })
      .on("connect", ({ statusCode }) => {
        if (statusCode === 200) return resolve(socket)
        const answer = `the proxy ${proxy.host} answered ${statusCode}`
        const isRefusal = statusCode === 401 || statusCode === 403 || statusCode === 407
        reject(isRefusal ? refusedBy(server, answer) : new Error(answer))
      })
      .on("error", reject)
      .end()
  })
}

async function socksTunnel(socket: Socket, proxy: URL, server: URL): Promise<Socket> {
  const { SocksClient } = await loadOnDemand("socks", import("socks"))
  const established = await SocksClient.createConnection({
    command: "connect",
    existing_socket: socket,
    proxy: { type: 5, host: hostOf(proxy), port: portOf(proxy), ...loginOf(proxy) },
    destination: { host: hostOf(server), port: portOf(server) },
  }).catch((error: Error) => {
    if (!/authentication|NotAllowed/i.test(error.message)) throw error
    throw refusedBy(server, `the proxy ${proxy.host} refused: ${error.message}`)
  })
  return established.socket
}

/** Turns a connection to a proxy into one to the server. */
export const tunnel = (socket: Socket, proxy: URL, server: URL): Promise<Socket> =>
  (proxy.protocol.startsWith("socks") ? socksTunnel : httpTunnel)(socket, proxy, server)
