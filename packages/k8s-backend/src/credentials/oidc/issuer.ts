import { json } from "node:stream/consumers"
import { DEFAULT_REQUEST_TIMEOUT_MS, messageOf, stringAt } from "#core"
import type { Environment } from "../../config/ClusterConfig.ts"
import type { Entry } from "../../config/Entry.ts"
import { chooseProxy } from "../../config/proxyChoice.ts"
import { systemAuthorities } from "../../config/systemAuthorities.ts"
import { Dialer } from "../../http/Dialer.ts"
import { Exchange, type HttpRequest } from "../../http/Exchange.ts"
import { Http1Agent } from "../../http/Http1Agent.ts"
import { basic, credentialsFailure } from "../Credentials.ts"
import { pemAt } from "../pem.ts"

export interface Tokens {
  readonly "id-token": string
  readonly "refresh-token": string
}

interface Refresh {
  /** The provider's `config`. */
  readonly config: Entry
  readonly environment: Environment
  readonly signal: AbortSignal
}

interface Reply {
  readonly status: number
  readonly body: unknown
}

async function ask(
  { config, environment, signal }: Refresh,
  server: URL,
  request: Omit<HttpRequest, "path">,
): Promise<Reply> {
  signal.throwIfAborted()
  const route = {
    server,
    proxy: chooseProxy(config, server, environment),
    systemAuthorities: () => systemAuthorities(environment),
  }
  const tls = { ca: pemAt(config, "idp-certificate-authority"), insecure: false }
  const dialer = new Dialer(route, DEFAULT_REQUEST_TIMEOUT_MS)
  const close = (): void => dialer.close()
  const timer = setTimeout(close, DEFAULT_REQUEST_TIMEOUT_MS)
  signal.addEventListener("abort", close)
  try {
    const agent = new Http1Agent(server, () => dialer.dial(tls, ["http/1.1"]))
    const path = server.pathname + server.search
    const { status, body } = await agent.send({ ...request, path }, new Exchange())
    return { status, body: await json(body).catch(() => undefined) }
  } finally {
    clearTimeout(timer)
    signal.removeEventListener("abort", close)
    close()
  }
}

function required(config: Entry, key: string): string {
  const value = config.text(key)
  if (value === undefined) throw new Error(`the kubeconfig has no ${key}`)
  return value
}

async function tokenEndpoint(refresh: Refresh): Promise<URL> {
  const issuer = required(refresh.config, "idp-issuer-url").replace(/\/$/, "")
  if (!/^https?:/.test(issuer) || !URL.canParse(issuer)) {
    throw new Error("idp-issuer-url must be an https or http URL")
  }
  const url = new URL(`${issuer}/.well-known/openid-configuration`)
  const { status, body } = await ask(refresh, url, { method: "GET", headers: {}, body: undefined })
  const named = stringAt(body, "token_endpoint") ?? ""
  if (status !== 200 || !URL.canParse(named)) {
    throw new Error(`${url.origin}${url.pathname} answered ${status}, with no token_endpoint`)
  }
  const endpoint = new URL(named)
  if (endpoint.protocol === "https:" || endpoint.protocol === url.protocol) return endpoint
  throw new Error("the issuer's token_endpoint is not an https URL")
}

async function exchangeTokens(refresh: Refresh): Promise<Tokens> {
  const refreshToken = required(refresh.config, "refresh-token")
  const id = required(refresh.config, "client-id")
  const secret = refresh.config.text("client-secret") ?? ""
  const endpoint = await tokenEndpoint(refresh)
  const post = (headers: HttpRequest["headers"], fields: Record<string, string>): Promise<Reply> =>
    ask(refresh, endpoint, {
      method: "POST",
      headers: { ...headers, "content-type": "application/x-www-form-urlencoded" },
      body: String(
        new URLSearchParams({
          grant_type: "refresh_token",
          refresh_token: refreshToken,
          ...fields,
        }),
      ),
    })

  // Issuers take the client's name either in a header or in the form, and do not reliably say which.
  const login = `${encodeURIComponent(id)}:${encodeURIComponent(secret)}`
  let reply = await post({ authorization: basic(login) }, {})
  if (reply.status !== 200) {
    reply = await post({}, { client_id: id, ...(secret && { client_secret: secret }) })
  }
  if (reply.status !== 200) {
    // Only OAuth's error code is quoted, since a description may repeat the token.
    const code = /^[a-z]+(?:_[a-z]+)+$/.exec(stringAt(reply.body, "error") ?? "")
    throw new Error(`${endpoint.origin} answered ${reply.status}${code ? ` (${code[0]})` : ""}`)
  }
  const idToken = stringAt(reply.body, "id_token")
  if (!idToken) throw new Error(`${endpoint.origin} gave no id_token`)
  return {
    "id-token": idToken,
    "refresh-token": stringAt(reply.body, "refresh_token") || refreshToken,
  }
}

/** Asks the issuer for a new ID token. It may replace the refresh token too. */
export const refreshTokens = (refresh: Refresh): Promise<Tokens> =>
  exchangeTokens(refresh).catch((error: unknown) => {
    const cause = messageOf(error)
    throw credentialsFailure(`the OIDC id-token has expired, and cannot be refreshed: ${cause}`)
  })
