import type { FlagName } from "./flags.ts"

export interface CommandUsage {
  readonly summary: string
  readonly forms: ReadonlyArray<string>
  readonly details: string
  readonly flags: ReadonlyArray<FlagName>
  readonly takesPackage?: true
  readonly example: string
}

const APPLY_FLAGS: ReadonlyArray<FlagName> = [
  "filename",
  "recursive",
  "set",
  "prune",
  "allow-empty",
  "prune-data",
  "adopt",
  "on-conflict",
  "on-existing",
  "recreate",
  "no-wait",
  "wait-for-kinds",
  "last-applied",
  "always-apply",
  "dry-run",
  "snapshot",
]

export const COMMANDS = {
  apply: {
    summary: "Apply manifests and wait until they are ready",
    forms: ["-f PATH... [--set NAME [--prune]]"],
    details: "CRDs and Namespaces go first, so one run installs them with their objects.",
    flags: APPLY_FLAGS,
    example: "-R -f deploy/ --set shop --prune",
  },
  diff: {
    summary: "Show what apply would change, writing nothing",
    forms: ["-f PATH... [--set NAME [--prune]]"],
    details: "Exits 0 for no changes, 1 for changes and 2 for any error. Secret values are hidden.",
    flags: APPLY_FLAGS,
    example: "-R -f deploy/ --set shop --prune",
  },
  delete: {
    summary: "Delete the objects of manifests or of a set, and wait until they are gone",
    forms: ["-f PATH... [--set NAME]", "[PACKAGE] --set NAME"],
    details:
      "Deleting a set spares its Namespaces, CRDs and claims unless --prune-data is given.\n" +
      "With a PACKAGE, its cleanup plan runs first.",
    flags: [
      "filename",
      "recursive",
      "set",
      "skip-unknown-kinds",
      "packages",
      "map-version",
      "prune-data",
      "no-wait",
      "snapshot",
    ],
    takesPackage: true,
    example: "--set shop",
  },
  status: {
    summary: "Show a set's objects and whether they are ready",
    forms: ["--set NAME"],
    details: "For an instance of a package, it also shows the last plan as a tree.",
    flags: ["set", "snapshot"],
    example: "--set shop -n web",
  },
  run: {
    summary: "Install, update or upgrade an instance of a KUDO package",
    forms: ["PACKAGE --set INSTANCE"],
    details: "PACKAGE is a folder or a .tgz. A plan that failed or did not finish is resumed.",
    flags: [
      "set",
      "plan",
      "parameter",
      "parameter-file",
      "packages",
      "map-version",
      "create-namespace",
      "force",
      "adopt",
      "recreate",
      "prune-data",
      "wait-for-kinds",
      "no-wait",
      "dry-run",
      "snapshot",
    ],
    takesPackage: true,
    example: "./cassandra --set db -p NODE_COUNT=3",
  },
  render: {
    summary: "Print the objects that would be applied; needs no cluster",
    forms: ["-f PATH...", "PACKAGE --set INSTANCE"],
    details: "Prints YAML, or with -o json a v1 List. Secrets are printed as they are written.",
    flags: [
      "filename",
      "recursive",
      "allow-empty",
      "set",
      "plan",
      "parameter",
      "parameter-file",
      "packages",
      "map-version",
    ],
    takesPackage: true,
    example: "-R -f deploy/ -o json",
  },
  verify: {
    summary: "Check a KUDO package for mistakes",
    forms: ["PACKAGE"],
    details: "Reports every finding. Errors make it exit 1; warnings do not.",
    flags: ["packages", "param-checks"],
    takesPackage: true,
    example: "./cassandra",
  },
  "fake serve": {
    summary: "Serve an in-memory cluster on loopback, for kubectl and controllers",
    forms: ["--write-kubeconfig FILE"],
    details: "The kubeconfig appears once the server listens. It serves until it is interrupted.",
    flags: ["write-kubeconfig", "call-webhooks", "snapshot", "workloads", "pods"],
    example: "--write-kubeconfig fake.kubeconfig --workloads ready",
  },
  "fake capture": {
    summary: "Save a cluster's kinds and schemas, to rehearse against with --snapshot",
    forms: ["--out FILE"],
    details: "It only reads from the cluster.",
    flags: ["out", "objects"],
    example: "--context staging --out staging.json",
  },
} as const satisfies Record<string, CommandUsage>

export type CommandName = keyof typeof COMMANDS

export const isCommandName = (name: string): name is CommandName => Object.hasOwn(COMMANDS, name)
