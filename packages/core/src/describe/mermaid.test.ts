import { readFileSync } from "node:fs"
import { createRequire } from "node:module"
import { createContext, runInContext } from "node:vm"
import { Effect } from "effect"
import fc from "fast-check"
import { describe, expect, it } from "vitest"
import { make, parallel, serial } from "../plan/build.ts"
import { printable } from "../model/runtime/printable.ts"
import * as Task from "../api/Task.ts"
import { toMermaid } from "./mermaid.ts"

const sandbox = createContext({ console, structuredClone, setTimeout })
// Without a DOM, Mermaid's sanitiser is a bare function. Labels must be safe without it anyway.
runInContext("Object.assign(Function.prototype, { addHook() {}, sanitize: (it) => it })", sandbox)
runInContext(
  readFileSync(createRequire(import.meta.url).resolve("@mermaid-js/tiny"), "utf8"),
  sandbox,
)

/** What Mermaid's own parser makes of a chart. It keeps entities behind these placeholders. */
async function parse(text: string) {
  await sandbox["mermaid"].parse(text)
  const { db } = await sandbox["mermaid"].mermaidAPI.getDiagramFromText(text)
  const lines = (label: string) =>
    label
      .split("<br>")
      .map((line) => line.replaceAll(/ﬂ°°(\d+)¶ß/g, (_, code) => String.fromCodePoint(+code)))
  const labels = new Map<string, Array<string>>()
  for (const { id, text: label } of db.getVertices().values()) labels.set(id, lines(label))
  for (const { id, title } of db.getSubGraphs()) labels.set(id, lines(title))
  const edges = Array.from<{ start: string; end: string }>(db.getEdges())
  return {
    labels: [...labels].sort(([a], [b]) => +a.slice(1) - +b.slice(1)).map(([, label]) => label),
    edges: edges.map(({ start, end }) => `${labels.get(start)![0]} -> ${labels.get(end)![0]}`),
    classesOf: (id: string) => [...db.getVertices().get(id).classes],
  }
}

const secret = { apiVersion: "v1", kind: "Secret", metadata: { name: "s" }, stringData: { k: "v" } }
const custom = (name: string) => Task.custom(name, Effect.void)
const statusOf = (plan: string, tasks: Array<object>) => {
  const since = { Running: 0, Complete: 0, Failed: 0 }
  return { format: 1, plan, revision: "r", state: "Running", since, tasks }
}

const deploy = make("deploy", [
  Task.prune("leftovers"),
  Task.apply("config", [secret], { once: true }),
  parallel("apps", [Task.toggle("metrics", false, []), custom("end")]),
])

describe("a plan as a Mermaid chart", () => {
  it("links serial items only, and puts a prune last", async () => {
    expect(await parse(toMermaid(deploy))).toMatchObject({
      labels: [
        ["deploy (serial)"],
        ["config", "apply, 1 object, once"],
        ["apps (parallel)"],
        ["metrics", "toggle off, 0 objects"],
        ["end", "custom"],
        ["leftovers", "prune"],
      ],
      edges: ["config -> apps (parallel)", "apps (parallel) -> leftovers"],
    })
  })

  it("has a prune follow every item of a parallel plan", async () => {
    const items = [custom("a"), serial("empty", [Task.prune("p")])]
    const { edges } = await parse(toMermaid(make("all", items, { strategy: "parallel" })))
    expect(edges).toEqual(["a -> p", "empty (serial) -> p"])
  })

  it("shows states and messages, and counts a task that the status lacks as pending", async () => {
    const status = statusOf("deploy", [
      { name: "config", state: "Done" },
      { name: "end", groups: ["apps"], state: "Failed", message: "x".repeat(500) },
    ])
    const { labels, classesOf } = await parse(toMermaid(deploy, status))
    expect(labels[2]).toEqual(["apps (parallel, Failed)"])
    expect(labels[4]).toEqual(["end", "custom", "Failed", `${"x".repeat(160)}…`])
    expect(["n1", "n3", "n4"].flatMap(classesOf)).toEqual(["Done", "Pending", "Failed"])
    expect(toMermaid(deploy, { ...status, plan: "other" })).not.toContain("Done")
  })

  it("carries any name and message through the parser as plain text", async () => {
    const syntax = ['"', "]", "<br>", "<b>", "`", "**", "_", "%%", "\n", "#35;", "&amp;", "$$", " "]
    const words = ["end", "direction LR", "-->", "%%{init: {}}%%", "style x:#f;", "fa:fa-x", "1. "]
    const piece = fc.oneof(fc.constantFrom(...syntax, ...words), fc.string({ unit: "grapheme" }))
    const text = fc
      .array(piece, { minLength: 1, maxLength: 5 })
      .map((pieces) => pieces.join(""))
      .filter((it) => it.trim() !== "" && it.length < 140)
    const shown = (it: string) => printable(it.replaceAll(/\s+/g, " ").trim())
    const property = fc.asyncProperty(text, text, text, async (group, name, message) => {
      const status = statusOf("p", [{ name, groups: [group], state: "Waiting", message }])
      const chart = toMermaid(make("p", [serial(group, [custom(name)])]), status)
      expect((await parse(chart)).labels.slice(1)).toEqual([
        [shown(`${group} (serial, Waiting)`)],
        [shown(name), "custom", "Waiting", shown(message)],
      ])
      expect(chart.replaceAll("<br>", "")).not.toMatch(/[<`*_&$%]/)
    })
    await fc.assert(property, { seed: 1, numRuns: 50 })
  })

  it("is checked by a parser that does refuse a bare quote", async () => {
    await expect(parse('flowchart TD\n  n0["a "b" c"]\n')).rejects.toThrow(/Parse error/)
  })

  it("refuses what is not a plan, and a damaged status", () => {
    expect(() => toMermaid({} as never)).toThrow(/not a plan/)
    expect(() => toMermaid(deploy, { format: 1 })).toThrow(/status cannot be read/)
  })
})
