import { request } from "node:http"
import type { Socket } from "node:net"
import { hostOf, portOf } from "../config/proxyChoice.ts"
import { basic } from "../credentials/Credentials.ts"

const loginOf = (proxy: URL) => ({
  userId: decodeURIComponent(proxy.username),
  password: decodeURIComponent(proxy.password),
})

function httpTunnel(socket: Socket, proxy: URL, server: URL): Promise<Socket> {
  const authority = `${server.hostname}:${portOf(server)}`
  const { userId, password } = loginOf(proxy)
  const headers = {
    host: authority,
    ...(userId && { "proxy-authorization": basic(`${userId}:${password}`) }),
  }
  return new Promise((resolve, reject) => {
    request({ method: "CONNECT", path: authority, headers, createConnection: () => socket })
      .on("connect", ({ statusCode }) => {
        if (statusCode === 200) resolve(socket)
        else reject(new Error(`the proxy ${proxy.host} answered ${statusCode}`))
      })
      .on("error", reject)
      .end()
  })
}

async function socksTunnel(socket: Socket, proxy: URL, server: URL): Promise<Socket> {
  const { SocksClient } = await import("socks")
  const established = await SocksClient.createConnection({
    command: "connect",
    existing_socket: socket,
    proxy: { type: 5, host: hostOf(proxy), port: portOf(proxy), ...loginOf(proxy) },
    destination: { host: hostOf(server), port: portOf(server) },
  })
  return established.socket
}

/** Turns a connection to a proxy into one to the server. */
export const tunnel = (socket: Socket, proxy: URL, server: URL): Promise<Socket> =>
  (proxy.protocol.startsWith("socks") ? socksTunnel : httpTunnel)(socket, proxy, server)
