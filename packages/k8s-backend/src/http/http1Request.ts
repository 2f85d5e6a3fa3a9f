import { type ClientRequest, request, type RequestOptions } from "node:http"
import { hostOf, portOf } from "../config/proxyChoice.ts"
import { credentialsFailure } from "../credentials/Credentials.ts"

/**
 * An HTTP/1.1 request over a socket that the options supply. It is refused in Bun, which ignores
 * that socket and would send the credentials over one of its own, without our TLS settings.
 */
export function http1Request(peer: URL, options: RequestOptions): ClientRequest {
  if (process.versions["bun"] !== undefined) {
    throw credentialsFailure(
      `this request to ${peer.origin} needs HTTP/1.1, which kubeplan cannot use in Bun: run the program with Node`,
    )
  }
  return request({ hostname: hostOf(peer), port: portOf(peer), ...options })
}
