// What the sibling packages share with the Promise API. Nothing here is exported to users.
export { type Awaitable, callBack } from "./bridge/callBack.ts"
export type { Abortable } from "./bridge/Calls.ts"
export { makeClusterClient } from "./cluster/makeClusterClient.ts"
export { ABORTABLE } from "./engine/callOptions.ts"
export { type Caller, callerOf } from "./engine/createEngine.ts"
export { ENGINE_OPTIONS } from "./engine/options.ts"
