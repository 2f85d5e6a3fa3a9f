import { parseArgs } from "node:util"
import { closest, distance } from "fastest-levenshtein"
import { type CommandName, COMMANDS, type CommandUsage, isCommandName } from "./commands.ts"
import { type Flag, type FlagName, FLAGS, type Flags, GLOBAL_FLAGS, isFlagName } from "./flags.ts"
import { UsageError } from "./UsageError.ts"

export interface Invocation {
  readonly command: CommandName
  readonly flags: Flags
  /** The PACKAGE argument. */
  readonly packagePath: string | undefined
}

interface WrittenFlag {
  readonly name: string
  readonly rawName: string
  readonly value: string | undefined
  readonly inline: boolean
}

/** A command line in pieces, not yet checked, so that even a wrong one gets its report in JSON. */
export interface CommandLine {
  readonly command: CommandName | undefined
  /** Arguments that belong to no flag, without the command's name. */
  readonly words: ReadonlyArray<string>
  readonly flags: ReadonlyArray<WrittenFlag>
  readonly wants: Readonly<Record<"help" | "version" | "json", boolean>>
}

const PARSER_OPTIONS = Object.fromEntries(
  Object.entries<Flag>(FLAGS).map(([name, { short, value }]) => [
    name,
    { type: value ? ("string" as const) : ("boolean" as const), ...(short && { short }) },
  ]),
)

export function splitCommandLine(args: ReadonlyArray<string>): CommandLine {
  const { tokens } = parseArgs({ args, options: PARSER_OPTIONS, strict: false, tokens: true })
  const flags: Array<WrittenFlag> = []
  const words: Array<string> = []
  let files: WrittenFlag | undefined
  for (const token of tokens) {
    if (token.kind === "option") {
      const { name, rawName, value, inlineValue: inline = false } = token
      // kubectl also takes -o=json.
      const bare = inline && !rawName.startsWith("--") ? value?.replace(/^=/, "") : value
      flags.push({ name, rawName, value: bare, inline })
      files = name === "filename" && words.length > 0 ? flags.at(-1) : undefined
    } else if (token.kind === "positional") {
      // A shell expands -f *.yaml to one flag and many paths.
      if (files) flags.push({ ...files, value: token.value, inline: true })
      else words.push(token.value)
    }
  }
  const askedForHelp = words[0] === "help"
  if (askedForHelp) words.shift()
  const command = [words[0] ?? "", words.slice(0, 2).join(" ")].find(isCommandName)
  const last = (name: FlagName): WrittenFlag | undefined => flags.findLast((f) => f.name === name)
  return {
    command,
    words: words.slice(command?.split(" ").length ?? 0),
    flags,
    wants: {
      help: askedForHelp || last("help") !== undefined,
      version: last("version") !== undefined || words[0] === "version",
      json: last("output")?.value === "json",
    },
  }
}

function suggestion(written: string, known: ReadonlyArray<string>): string {
  const nearest = closest(written, known)
  return distance(written, nearest) <= 2 ? `; did you mean ${nearest}?` : ""
}

function unknownCommand([first, second]: ReadonlyArray<string>): UsageError {
  if (first === undefined) return new UsageError({ message: "a command is missing" })
  if (first === "fake" && second === undefined) {
    return new UsageError({ message: '"fake" must be followed by serve or capture' })
  }
  const written = first === "fake" ? `${first} ${second}` : first
  const message = `"${written}" is not a command${suggestion(written, Object.keys(COMMANDS))}`
  return new UsageError({ message })
}

function valueOf({ rawName, value, inline }: WrittenFlag, flag: Flag): string | boolean {
  if (flag.value === undefined) {
    if (value === undefined || value === "true" || value === "false") return value !== "false"
    throw new UsageError({ message: `${rawName} takes no value but true or false` })
  }
  // An empty value is usually an unset shell variable, and must not select a default.
  if (!value || (!inline && /^-./.test(value))) {
    throw new UsageError({ message: `${rawName} needs a value: ${flag.value}` })
  }
  if (flag.choices && !flag.choices.includes(value)) {
    throw new UsageError({ message: `${rawName} is ${flag.choices.join(" or ")}, not "${value}"` })
  }
  return value
}

/** Throws `UsageError`. */
export function toInvocation(line: CommandLine): Invocation {
  const { command, words } = line
  if (command === undefined) throw unknownCommand(words)
  const usage: CommandUsage = COMMANDS[command]
  const allowed = [...usage.flags, ...GLOBAL_FLAGS]
  const flags: Record<string, string | boolean | Array<string | boolean>> = {}
  for (const written of line.flags) {
    const { name, rawName } = written
    if (!isFlagName(name) || !allowed.includes(name)) {
      const known = allowed.map((flag) => `--${flag}`)
      const hint = isFlagName(name) ? "" : suggestion(rawName, known)
      throw new UsageError({ message: `${command} has no option ${rawName}${hint}` })
    }
    const flag: Flag = FLAGS[name]
    const value = valueOf(written, flag)
    flags[name] = flag.repeats ? [flags[name] ?? [], value].flat() : value
  }
  if (words.length > (usage.takesPackage ? 1 : 0)) {
    // The stray word is not quoted: it may be the rest of a password given to -p.
    const takes = usage.takesPackage ? "only one PACKAGE" : "no arguments besides its options"
    const hint = usage.flags.includes("filename") ? "; manifests go after -f" : ""
    throw new UsageError({ message: `${command} takes ${takes}${hint}` })
  }
  return { command, flags: flags as Flags, packagePath: words[0] }
}
