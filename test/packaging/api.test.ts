import { readFileSync } from "node:fs"
import { expect, it } from "vitest"
import { apiReport, REPORT_FILE } from "./apiReport.ts"

it("has the public API of the committed report; `pnpm api` rewrites that", async () => {
  expect(await apiReport()).toBe(readFileSync(REPORT_FILE, "utf8"))
})
