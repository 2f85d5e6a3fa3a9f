/** What one package may hold. docs/packages.md states these. */
export const LIMITS = {
  /** Bytes read from a folder, or in an archive once unpacked. */
  bytes: 32 * 1024 * 1024,
  files: 5000,
  /** Uses of tasks in one plan. */
  tasks: 2000,
  /** Child packages under one another. */
  childDepth: 10,
  /** Child packages in all. */
  children: 100,
} as const

export const TOO_LARGE = `the package is larger than the limit of ${LIMITS.bytes / 1024 / 1024} MiB`
export const TOO_MANY_FILES = `the package has more than the limit of ${LIMITS.files} files`
