import type { Value } from "../runtime/value.ts"
import type { Source } from "../TemplateError.ts"

interface Located {
  /** Offset in the source. */
  readonly at: number
}

export type Expression = Located &
  (
    | { readonly type: "literal"; readonly value: Value }
    | { readonly type: "dot" }
    | { readonly type: "variable"; readonly name: string }
    | { readonly type: "function"; readonly name: string }
    | { readonly type: "group"; readonly pipeline: Pipeline }
    | { readonly type: "fields"; readonly of: Expression; readonly names: ReadonlyArray<string> }
  )

export type Command = readonly [head: Expression, ...args: Expression[]]

export interface Pipeline extends Located {
  readonly variables: ReadonlyArray<string>
  /** `=` rather than `:=`. */
  readonly assigns: boolean
  readonly commands: ReadonlyArray<Command>
}

export interface Block extends Located {
  readonly type: "if" | "with" | "range"
  readonly pipeline: Pipeline
  readonly body: ReadonlyArray<Node>
  readonly otherwise: ReadonlyArray<Node>
}

export type Node =
  | Block
  | (Located &
      (
        | { readonly type: "text"; readonly text: string }
        | { readonly type: "action"; readonly pipeline: Pipeline }
        | { readonly type: "template"; readonly name: string; readonly pipeline?: Pipeline }
        | { readonly type: "break" | "continue" }
      ))

export interface Tree {
  readonly source: Source
  readonly body: ReadonlyArray<Node>
  readonly definitions: ReadonlyMap<string, ReadonlyArray<Node>>
}
