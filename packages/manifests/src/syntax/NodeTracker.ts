import type { EventType, State } from "js-yaml"
import { isRecord, setOwn, UNRENDERED_TEMPLATE } from "#core"
import { Refusal } from "./Document.ts"
import { MERGE_TAG } from "./scalars.ts"

/** What js-yaml makes of a mapping used as a key, which is how it reads `{{ .Values.x }}`. */
const MAPPING_AS_KEY = "[object Object]"

/** The entries of a list lie no deeper than this. */
const ITEM_DEPTH = 4

type ParserState = State & { readonly tag?: string | null; readonly anchor?: string | null }

interface OpenNode {
  readonly line: number
  readonly position: number
  awaitsMergeValue: boolean
  /** Merged entries that no later key has overridden. */
  merged: Map<string, unknown> | undefined
}

const FOLLOWED_BY_COLON = /[ \t]*:/y

function isKey({ input, position }: ParserState): boolean {
  FOLLOWED_BY_COLON.lastIndex = position
  return FOLLOWED_BY_COLON.test(input)
}

/** Follows js-yaml through the nodes of a text, for what its result does not tell. */
export class NodeTracker {
  /** Lines count from 0. */
  readonly documentLines: Array<number> = []
  readonly lineOf = new Map<unknown, number>()
  hasAnchors = false
  private readonly open: Array<OpenNode> = []
  private state: ParserState | undefined

  get currentLine(): number {
    return this.state?.line ?? 0
  }

  readonly listener = (event: EventType, state: ParserState): void => {
    this.state = state
    if (event === "close") return this.close(state)
    const { line, position } = state
    if (this.open.length === 0) this.documentLines.push(line)
    this.open.push({ line, position, awaitsMergeValue: false, merged: undefined })
  }

  private close(state: ParserState): void {
    const node = this.open.pop()
    const value: unknown = state.result
    if (typeof state.anchor === "string") this.hasAnchors = true
    if (Array.isArray(value) && isKey(state)) throw new Refusal("a list cannot be a key")
    if (node !== undefined && isRecord(value)) this.closeMapping(node, value, state)
    const parent = this.open.at(-1)
    if (parent !== undefined) followMerges(parent, state)
  }

  private closeMapping(node: OpenNode, mapping: Record<string, unknown>, state: ParserState): void {
    if (this.open.length <= ITEM_DEPTH) this.lineOf.set(mapping, node.line)
    if (node.merged) for (const [key, value] of node.merged) setOwn(mapping, key, value)
    if (!Object.hasOwn(mapping, MAPPING_AS_KEY) || state.kind !== "mapping") return
    const written = state.input.slice(node.position, state.position)
    if (!written.includes(MAPPING_AS_KEY)) throw new Refusal(UNRENDERED_TEMPLATE)
  }
}

/** For kubectl a merge overrides the keys written before it, where js-yaml would keep them. */
function followMerges(parent: OpenNode, state: ParserState): void {
  const value: unknown = state.result
  if (parent.awaitsMergeValue) {
    parent.awaitsMergeValue = false
    parent.merged ??= new Map()
    for (const source of [value].flat().filter(isRecord).toReversed()) {
      for (const key of Object.keys(source)) parent.merged.set(key, source[key])
    }
  } else if (state.tag === MERGE_TAG) {
    parent.awaitsMergeValue = isKey(state)
  } else if (parent.merged && isKey(state)) {
    parent.merged.delete(String(value))
  }
}
