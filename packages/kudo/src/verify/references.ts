import type { Command, Expression, Node, Pipeline, Tree } from "../template/syntax/tree.ts"

/** A read of the template's data, such as `["Params", "SIZE"]`. */
export interface Reference {
  readonly path: ReadonlyArray<string>
  readonly at: number
  /** By field syntax, which fails on a missing key where `index` does not. */
  readonly strict: boolean
}

/** Where in the data an expression points, if that can be known without running it. */
type Path = ReadonlyArray<string> | undefined
/** One map for each open block, innermost last. */
type Variables = ReadonlyArray<Map<string, Path>>

/**
 * Follows `.` and variables through `with`, `range` and `template`. A value that is passed on whole,
 * as in `toYaml .Params`, is a reference to all of it.
 */
export function referencesIn(tree: Tree): ReadonlyArray<Reference> {
  const found: Reference[] = []
  const entered = new Set<string>()

  function use(path: Path, at: number, strict = true): undefined {
    if (path !== undefined) found.push({ path, at, strict })
  }

  function expression(node: Expression, dot: Path, variables: Variables): Path {
    if (node.type === "dot") return dot
    if (node.type === "variable")
      return variables.findLast((scope) => scope.has(node.name))?.get(node.name)
    if (node.type === "group") return pipeline(node.pipeline, dot, variables)
    if (node.type !== "fields") return undefined
    const base = expression(node.of, dot, variables)
    const path = base && [...base, ...node.names]
    return path?.length === 1 && path[0] === "Params" ? path : use(path, node.at)
  }

  function command([head, ...args]: Command, dot: Path, variables: Variables): Path {
    if (head.type !== "function") return expression(head, dot, variables)
    const key = ["index", "hasKey", "get"].includes(head.name) ? args[1] : undefined
    for (const [position, arg] of args.entries()) {
      const path = expression(arg, dot, variables)
      const named = position === 0 && key?.type === "literal" ? key.value : undefined
      use(path && typeof named === "string" ? [...path, named] : path, arg.at, false)
    }
    return undefined
  }

  function pipeline(node: Pipeline, dot: Path, variables: Variables): Path {
    let path: Path
    for (const stage of node.commands) {
      use(path, node.at)
      path = command(stage, dot, variables)
    }
    for (const name of node.variables) variables.at(-1)?.set(name, path)
    return path
  }

  function list(nodes: ReadonlyArray<Node>, dot: Path, variables: Variables): void {
    for (const node of nodes) {
      if (node.type === "action") {
        const path = pipeline(node.pipeline, dot, variables)
        if (node.pipeline.variables.length === 0) use(path, node.at)
      } else if (node.type === "template") {
        calls.push([node.name, node.pipeline && pipeline(node.pipeline, dot, variables)])
      } else if ("body" in node) {
        const inner = [...variables, new Map<string, Path>()]
        const path = pipeline(node.pipeline, dot, inner)
        if (node.type === "range") {
          use(path, node.at)
          for (const name of node.pipeline.variables) inner.at(-1)?.set(name, undefined)
        }
        list(node.body, { if: dot, with: path, range: undefined }[node.type], [...inner, new Map()])
        list(node.otherwise, dot, inner)
      }
    }
  }

  const calls: Array<[name: string, dot: Path]> = []
  list(tree.body, [], [new Map([["$", []]])])
  for (const [name, dot] of calls) {
    const visit = JSON.stringify([name, dot])
    if (entered.has(visit)) continue
    entered.add(visit)
    list(tree.definitions.get(name) ?? [], dot, [new Map([["$", dot]])])
  }
  return found
}
