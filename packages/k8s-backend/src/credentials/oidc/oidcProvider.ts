import { base64urlnopad } from "@scure/base"
import { numberAt, utf8Text } from "#core"
import type { Environment } from "../../config/ClusterConfig.ts"
import { Entry } from "../../config/Entry.ts"
import { bearer, type CredentialSource } from "../Credentials.ts"
import { refreshTokens } from "./issuer.ts"
import { configOf, storedConfig, storeTokens } from "./storedTokens.ts"

/** A token this close to its end could expire on its way to the server. */
const EXPIRY_MARGIN_MS = 10_000

/** When to stop using the ID token. A token that is missing, or is not a JWT, counts as expired. */
function expiryOf(config: Entry): number {
  const payload = config.text("id-token")?.split(".")[1] ?? ""
  try {
    const claims: unknown = JSON.parse(utf8Text(base64urlnopad.decode(payload.replace(/=+$/, ""))))
    return (numberAt(claims, "exp") ?? 0) * 1000 - EXPIRY_MARGIN_MS
  } catch {
    return 0
  }
}

const tokensOf = (config: Entry): string =>
  `${config.text("id-token")} ${config.text("refresh-token")}`

/** Adds the ID token of `auth-provider: oidc`, and refreshes it when it has expired. */
export function oidcProvider(
  user: Entry,
  environment: Environment,
  base: CredentialSource,
): CredentialSource {
  const first = configOf(user)
  if (!first) throw user.error("the auth-provider has no config")
  let config = first
  let lastStored = tokensOf(first)
  return async (request) => {
    const { headers, tls, expiresAt } = await base(request)
    if (request.wasRejected || Date.now() >= expiryOf(config)) {
      // A file that has not changed may be older than the tokens in memory.
      const stored = storedConfig(user)
      if (stored && tokensOf(stored) !== lastStored)
        [config, lastStored] = [stored, tokensOf(stored)]
    }
    if (Date.now() >= expiryOf(config)) {
      const tokens = await refreshTokens({ config, environment, signal: request.signal })
      storeTokens(user, config, tokens)
      lastStored = tokensOf(storedConfig(user) ?? config)
      config = new Entry(config.file, config.label, { ...config.fields, ...tokens })
    }
    return {
      headers: { ...headers, ...bearer(config.text("id-token") ?? "") },
      tls,
      expiresAt: Math.min(expiresAt, expiryOf(config)),
    }
  }
}
