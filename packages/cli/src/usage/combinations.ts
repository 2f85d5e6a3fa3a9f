import type { FlagName } from "./flags.ts"
import type { Invocation } from "./invocation.ts"
import { UsageError } from "./UsageError.ts"

const NAMESPACE = /^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/

type Rule = readonly [broken: boolean, message: string]

function rulesOf({ command, flags, packagePath }: Invocation): ReadonlyArray<Rule> {
  const has = (name: FlagName): boolean => Boolean(flags[name])
  const [files, pack, set] = [has("filename"), packagePath !== undefined, has("set")]
  const oneInput: Rule = [files && pack, "give manifests (-f) or a PACKAGE, not both"]
  const instance: Rule = [pack && !set, "a PACKAGE needs --set INSTANCE; manifests go after -f"]
  switch (command) {
    case "apply":
    case "diff":
      return [
        [!files, `${command} needs manifests: -f PATH`],
        [has("prune") && !set, "--prune needs --set NAME, to know which objects are its own"],
      ]
    case "delete":
      return [
        oneInput,
        instance,
        [!files && !set, "delete needs manifests (-f PATH) or a set (--set NAME)"],
        [has("recursive") && !files, "-R needs manifests: -f PATH"],
      ]
    case "status":
      return [[!set, "status needs --set NAME"]]
    case "run":
      return [[!pack, "run needs a PACKAGE"], instance]
    case "render":
      return [
        oneInput,
        instance,
        [!files && !pack, "render needs manifests (-f PATH) or a PACKAGE"],
        [
          files && (has("plan") || has("parameter") || has("map-version")),
          "--plan, -p and --map-version are for a PACKAGE",
        ],
      ]
    case "verify":
      return [[!pack, "verify needs a PACKAGE"]]
    case "fake serve":
      return [[!has("write-kubeconfig"), "fake serve needs --write-kubeconfig FILE"]]
    case "fake capture":
      return [[!has("out"), "fake capture needs --out FILE"]]
  }
}

/** Throws `UsageError` for options that are missing or do not go together. */
export function checkCombination(invocation: Invocation): void {
  const { command, flags } = invocation
  const rules: ReadonlyArray<Rule> = [
    ...rulesOf(invocation),
    [
      flags.snapshot !== undefined && !flags.fake && command !== "fake serve",
      "--snapshot needs --fake",
    ],
    [
      !NAMESPACE.test(flags.namespace ?? "default"),
      `-n needs up to 63 lower-case letters, digits and "-", not "${flags.namespace}"`,
    ],
    [
      invocation.packagePath === undefined && Boolean(flags["parameter-file"] ?? flags.packages),
      "--parameter-file and --packages are for a PACKAGE",
    ],
    [flags.output === "yaml" && command !== "render", "only render prints YAML; try -o json"],
  ]
  const broken = rules.find(([isBroken]) => isBroken)
  if (broken) throw new UsageError({ message: broken[1] })
}
