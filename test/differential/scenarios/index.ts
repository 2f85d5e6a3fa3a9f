import { Pair } from "../Pair.ts"
import type { RealServer } from "../realServer.ts"
import { definitionScenarios } from "./definitions.ts"
import { discoveryScenarios } from "./discovery.ts"
import { kindScenarios } from "./kinds.ts"
import { ordinaryMistakeScenarios } from "./ordinaryMistakes.ts"
import { Script } from "./scenario.ts"
import { validationScenarios } from "./validation.ts"
import { writeScenarios } from "./writes.ts"

export const scenarios = {
  ...discoveryScenarios,
  ...writeScenarios,
  ...kindScenarios,
  ...validationScenarios,
  ...ordinaryMistakeScenarios,
  ...definitionScenarios,
}

/** Gives the differences. */
export async function runScenario(
  real: RealServer,
  name: string,
  id: string,
): Promise<Array<string>> {
  const script = new Script(new Pair(real), id)
  await script.pair.createNamespace(id)
  await scenarios[name]!(script)
  return script.differences
}
