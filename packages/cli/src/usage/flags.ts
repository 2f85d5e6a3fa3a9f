export interface Flag {
  readonly short?: string
  /** What its value is called. A flag without one is a switch. */
  readonly value?: string
  readonly repeats?: true
  readonly choices?: ReadonlyArray<string>
  readonly help: string
}

export const FLAGS = {
  filename: {
    short: "f",
    value: "PATH",
    repeats: true,
    help: "Manifest files or folders; - is standard input",
  },
  recursive: { short: "R", help: "Also read the folders inside a folder" },
  set: { value: "NAME", help: "The set that owns the objects and keeps a record of them" },
  prune: { help: "Delete the set's objects that the input no longer holds" },
  "allow-empty": { help: "Accept input with no objects; with --prune, that empties the set" },
  "prune-data": { help: "Also delete a set's Namespaces, CRDs, claims and volumes" },
  adopt: { help: "Take over objects and fields that another tool or set manages" },
  "on-conflict": {
    value: "MODE",
    choices: ["force", "fail"],
    help: "When someone changed a field of the set: force (default) or fail",
  },
  "on-existing": {
    value: "MODE",
    choices: ["join", "fail"],
    help: "When an object exists and is not the set's: join (default) or fail",
  },
  recreate: { help: "Delete and create an object whose immutable field changed" },
  "no-wait": { help: "Do not wait until objects are ready, or gone" },
  "wait-for-kinds": { help: "Wait for a kind that is not installed, until the timeout" },
  "last-applied": { help: "Also write kubectl's last-applied annotation (never on a Secret)" },
  "always-apply": { help: "Send every object, also those that look unchanged" },
  "dry-run": { help: "Report what would change, and write nothing" },
  "skip-unknown-kinds": { help: "Skip objects whose kind is not installed" },
  plan: { value: "NAME", help: "The package's plan (default: the one that the change calls for)" },
  parameter: { short: "p", value: "KEY=VALUE", repeats: true, help: "A parameter of the package" },
  "parameter-file": {
    short: "P",
    value: "FILE",
    repeats: true,
    help: "A YAML map of parameters; -p overrides it",
  },
  packages: { value: "DIR", help: "A folder in which to find child packages by name" },
  "create-namespace": { help: "On install, create the namespace if it is absent" },
  force: { help: "Abandon a plan that has not finished, to start another" },
  "param-checks": {
    value: "CHECK",
    repeats: true,
    choices: ["display", "hint", "desc", "type", "hasgroup", "groups", "all"],
    help: "Also check parameters' display, hint, desc, type, hasgroup, groups, or all",
  },
  "map-version": {
    value: "FROM=TO",
    repeats: true,
    help: "Send the package's objects of one apiVersion as another",
  },
  "write-kubeconfig": { value: "FILE", help: "Where to write a kubeconfig for the server" },
  "call-webhooks": { help: "Call admission and conversion webhooks whose URL is on loopback" },
  snapshot: { value: "FILE", help: "Start the fake cluster from what `fake capture` saved" },
  workloads: {
    value: "MODE",
    choices: ["manual", "ready"],
    help: "manual (default without --pods) writes no status; ready does so at once",
  },
  pods: { help: "Workloads make their ReplicaSets, Pods and claims" },
  out: { value: "FILE", help: "Where to write the snapshot" },
  objects: { help: "Also save the cluster's objects (never a Secret's values)" },
  kubeconfig: { value: "FILE", help: "Default: $KUBECONFIG, ~/.kube/config, the pod's account" },
  context: { value: "NAME", help: "The kubeconfig context to use" },
  namespace: { short: "n", value: "NAME", help: "For the set, and objects that name none" },
  fake: { help: "Use a new in-memory cluster, whose workloads are ready at once" },
  timeout: { value: "DURATION", help: "Give up after this long, such as 90s or 1h (default: 5m)" },
  output: {
    short: "o",
    value: "FORMAT",
    choices: ["text", "yaml", "json"],
    help: "json prints one object on standard output, on failure too",
  },
  help: { short: "h", help: "Show help" },
  version: { help: "Show the version" },
} as const satisfies Record<string, Flag>

export type FlagName = keyof typeof FLAGS

type ValueOf<F> = F extends { repeats: true }
  ? ReadonlyArray<F extends { choices: ReadonlyArray<infer Choice> } ? Choice : string>
  : F extends { choices: ReadonlyArray<infer Choice> }
    ? Choice
    : F extends { value: string }
      ? string
      : boolean

export type Flags = { readonly [Name in FlagName]?: ValueOf<(typeof FLAGS)[Name]> }

export const GLOBAL_FLAGS: ReadonlyArray<FlagName> = [
  "kubeconfig",
  "context",
  "namespace",
  "fake",
  "timeout",
  "output",
  "help",
]

export const isFlagName = (name: string): name is FlagName => Object.hasOwn(FLAGS, name)
