/** Where one package's files come from: a folder, or a folder inside an archive. */
export interface PackageFiles {
  readonly location: string
  /** Equal for two ways of reaching one package. */
  readonly identity: string
  /** Paths under `templates/`, relative to it. */
  readonly listTemplates: () => Promise<ReadonlyArray<string>>
  /** `undefined` when there is no such file. */
  readonly read: (path: string) => Promise<Uint8Array | undefined>
  /** The package that a child's path leads to. */
  readonly open: (path: string) => Promise<PackageFiles>
}
