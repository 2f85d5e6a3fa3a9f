import { describe } from "vitest"
import { COMPARED_SERVER } from "../differential/realServer.ts"
import { describeOnRealServer } from "../support/suites.ts"
import { celCases } from "./cel.ts"
import { comparisons } from "./Comparison.ts"
import { podCases } from "./pods.ts"
import { policyCases } from "./policies.ts"
import { webhookCases } from "./webhooks.ts"

describeOnRealServer("admission beside a real server", COMPARED_SERVER, (plane) => {
  const compare = comparisons(plane)
  describe("CEL and CRDs", () => celCases(compare))
  describe("Pods", () => podCases(compare))
  describe("policies and roles", () => policyCases(compare))
  describe("webhooks", () => webhookCases(compare))
})
