export { type ContractCase, contractCases } from "./contract/cases.ts"
