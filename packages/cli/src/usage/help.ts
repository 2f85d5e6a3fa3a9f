import { type CommandName, COMMANDS } from "./commands.ts"
import { type Flag, type FlagName, FLAGS, GLOBAL_FLAGS } from "./flags.ts"

function section(title: string, rows: ReadonlyArray<readonly [string, string]>): Array<string> {
  if (rows.length === 0) return []
  const width = Math.max(...rows.map(([name]) => name.length))
  return ["", `${title}:`, ...rows.map(([name, help]) => `  ${name.padEnd(width)}  ${help}`)]
}

function flagRow(name: FlagName): readonly [string, string] {
  const { short, value, help }: Flag = FLAGS[name]
  return [`${short ? `-${short},` : "   "} --${name}${value ? ` ${value}` : ""}`, help]
}

const globalFlags = (): Array<string> => section("For every command", GLOBAL_FLAGS.map(flagRow))

export const overview = (): Array<string> => [
  "kubeplan applies, prunes and awaits Kubernetes objects, on a real cluster or an in-memory one.",
  "",
  "Usage: kubeplan COMMAND [OPTIONS]",
  ...section(
    "Commands",
    Object.entries(COMMANDS).map(([name, { summary }]) => [name, summary]),
  ),
  ...globalFlags(),
  "",
  "Exit codes: 0 success, 1 a failed run, 2 bad usage or unreadable input.",
  "Try it without a cluster: kubeplan apply --fake -f app.yaml",
  "More on a command: kubeplan COMMAND --help",
]

export function helpFor(name: CommandName): Array<string> {
  const { summary, forms, details, flags, example } = COMMANDS[name]
  return [
    `${summary}.`,
    "",
    ...forms.map(
      (form, index) => `${index ? "      " : "Usage:"} kubeplan ${name} ${form} [OPTIONS]`,
    ),
    "",
    ...details.split("\n"),
    ...section("Options", flags.map(flagRow)),
    ...globalFlags(),
    "",
    `Example: kubeplan ${name} ${example}`,
  ]
}
