import { deleteCases } from "./deleteCases.ts"
import { brokenGroupCase, discoveryCases } from "./discoveryCases.ts"
import { readCases } from "./readCases.ts"
import { refusalCases } from "./refusalCases.ts"
import type { ContractCase } from "./Sandbox.ts"
import { writeCases } from "./writeCases.ts"

export type { ContractCase }

/**
 * What kubeplan expects of a backend, for any test runner. The cases need full rights on a
 * throw-away cluster that collects garbage. They may share it: each works in a namespace and an
 * API group of its own.
 */
export const contractCases: ReadonlyArray<ContractCase> = [
  ...deleteCases,
  ...writeCases,
  ...refusalCases,
  ...readCases,
  ...discoveryCases,
  // Last, because namespaces cannot be deleted while a group is broken.
  brokenGroupCase,
]
