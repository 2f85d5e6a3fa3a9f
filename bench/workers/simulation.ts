import { checkController, LawViolation } from "kubeplan/testing"
import { bugs } from "../../test/simulation/bugs/index.ts"
import { input } from "../input.ts"

const { name, isMended, seed } = input<{
  name: keyof typeof bugs
  isMended: boolean
  seed: number
}>()
const { make, options } = bugs[name]

const before = process.cpuUsage()
const law = await checkController(() => make(isMended), { ...options, seed }).then(
  () => undefined,
  (error: unknown) => {
    if (error instanceof LawViolation) return error.law
    throw error
  },
)
const { user, system } = process.cpuUsage(before)
const result = { law, cpuMs: (user + system) / 1000 }
export type CheckResult = typeof result
console.log(JSON.stringify(result))
