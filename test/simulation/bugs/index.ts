import * as crashes from "./crashes.ts"
import * as fromUsers from "./fromUsers.ts"
import * as specChanges from "./specChanges.ts"
import * as staleViews from "./staleViews.ts"
import * as unseenStates from "./unseenStates.ts"

/**
 * Published bugs of other operators, each re-enacted from its report. `make(false)` gives the
 * controller with the bug, and `make(true)` its twin, which differs only by the mend.
 */
export const bugs = { ...crashes, ...staleViews, ...unseenStates, ...specChanges, ...fromUsers }
