// What the sibling packages share with the controller. Nothing here is exported to users.
export { definitionsOf } from "./model/define.ts"
export type { Controller, Definition } from "./model/Definition.ts"
export { CurrentPass, type ObservedPass, PassObserver } from "./model/PassObserver.ts"
export { start } from "./runtime/start.ts"
