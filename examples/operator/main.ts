// Runs the operator on the cluster that kubectl would choose, or in its pod.
import { createEngine } from "kubeplan/promise"
import { operate } from "./operate.ts"

const engine = createEngine({
  fieldManager: "webapp-operator",
  watchCache: true,
  requestTimeoutMs: 10_000,
})

for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => void engine.close())

await operate(engine).finally(() => engine.close())
