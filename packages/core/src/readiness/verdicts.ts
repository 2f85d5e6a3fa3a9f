import type { Readiness } from "./Readiness.ts"

export const ready: Readiness = { state: "Ready" }
export const inProgress = (reason: string): Readiness => ({ state: "InProgress", reason })
export const failed = (reason: string): Readiness => ({ state: "Failed", reason })
