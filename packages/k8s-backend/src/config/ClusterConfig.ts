import type { CredentialSource } from "../credentials/Credentials.ts"

/** Where an API server is, and how to be let in. */
export interface ClusterConfig {
  /** May have a path, which then comes before every request's. */
  readonly server: URL
  readonly proxy: URL | undefined
  /** The authorities to trust, in PEM, if the credentials name none. */
  readonly systemAuthorities: () => Array<string>
  readonly namespace: string
  readonly compress: boolean
  readonly credentials: CredentialSource
}

/** What the choice of a cluster depends on, beside the options. */
export interface Environment {
  readonly variables: Readonly<Record<string, string | undefined>>
  readonly home: string
  readonly serviceAccountDir: string
}
