import { expect, it, onTestFinished, vi } from "vitest"

it("toggles a ServiceMonitor off and on, without its CRD and with it", async () => {
  const log = vi.spyOn(console, "log").mockImplementation(() => {})
  onTestFinished(() => log.mockRestore())
  await import("./quickstart.ts")
  const lines = log.mock.calls.map(([line]) => line.trim().replaceAll(/ +/g, " "))
  expect(lines).toEqual([
    "Metrics off, no CRD:",
    "created ConfigMap shop",
    expect.stringMatching(/^skipped ServiceMonitor shop .*not installed/),
    "Metrics on, no CRD:",
    "unchanged ConfigMap shop",
    expect.stringMatching(/^UnknownKind: ServiceMonitor shop: .*not installed/),
    "Metrics on, CRD installed:",
    "unchanged ConfigMap shop",
    "created ServiceMonitor shop",
    "Metrics off, CRD installed:",
    "unchanged ConfigMap shop",
    "deleted ServiceMonitor shop",
  ])
})
