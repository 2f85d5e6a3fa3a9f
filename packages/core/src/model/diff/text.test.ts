import { expect, it } from "vitest"
import { fieldChanges } from "./fields.ts"
import { formatDiff } from "./text.ts"

const diffOf = (before, after) => ({
  hasChanges: true,
  uncheckedTasks: [],
  changes: [
    {
      action: "configured" as const,
      apiVersion: "v1",
      kind: "ConfigMap",
      name: "a",
      fields: fieldChanges(before, after),
    },
  ],
})

it("shows only the changed stretch of a long text", () => {
  expect(
    formatDiff(diffOf({ data: { "a.conf": "1\n2\n3\n" } }, { data: { "a.conf": "1\ntwo\n3\n" } })),
  ).toBe(
    ["~ ConfigMap a configured", '    ~ data["a.conf"]:', "      - 2", "      + two", ""].join(
      "\n",
    ),
  )
})

it("tells a falsy value from a missing one, and sees a reordered list", () => {
  expect(fieldChanges({}, { on: false })).toEqual([{ path: "on", after: false }])
  expect(
    fieldChanges({ env: [{ name: "a" }, { name: "b" }] }, { env: [{ name: "b" }, { name: "a" }] }),
  ).toMatchObject([{ path: "env" }])
})

it("lets no escape sequence through but its own colours", () => {
  const hostile = diffOf({}, { text: "a\n\u001b[2J\u009b" })
  expect(formatDiff(hostile)).not.toMatch(/[^\n -~]/)
  expect(formatDiff(hostile, { color: true })).toContain("\u001b[32m")
})

it("shows two edits in a long text as two edits", () => {
  const lines = Array.from({ length: 200 }, (_, index) => `line ${index}`)
  const edited = lines.with(1, "first").with(198, "second")
  const text = formatDiff(diffOf({ conf: lines.join("\n") }, { conf: edited.join("\n") }))
  expect(
    text
      .split("\n")
      .slice(2, -1)
      .map((line) => line.trim()),
  ).toEqual(["- line 1", "+ first", "~ ...", "- line 198", "+ second"])
})
