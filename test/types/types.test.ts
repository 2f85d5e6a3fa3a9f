import { fileURLToPath } from "node:url"
import { expect, it } from "vitest"
import { runCommand } from "../support/command.ts"

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url))

it("the type assertions beside this file hold", async () => {
  const { exitCode, stdout } = await runCommand(path("../../node_modules/.bin/tsc"), [
    "-p",
    path("."),
  ])
  expect({ exitCode, stdout }).toEqual({ exitCode: 0, stdout: "" })
})
