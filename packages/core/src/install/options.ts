import { callback, flagOr, oneOf, type Rules, strictFlag } from "../model/options/rules.ts"
import { duration, PRUNE, READ_ONLY, RUN, TASK } from "../model/options/table.ts"
import type { InstallOptions, VerifyOptions } from "./run.ts"

export const INSTALL: Rules<InstallOptions> = {
  ...RUN,
  mode: oneOf("install", "upgrade"),
  ignoreErrors: strictFlag,
  verify: strictFlag,
  verifyTimeout: duration,
  prune: flagOr({ ...PRUNE, ...TASK }),
  onFindings: callback,
}

/** It writes nothing, and takes the options of the install that it verifies. */
export const VERIFY: Rules<VerifyOptions> = {
  ...INSTALL,
  ...READ_ONLY,
  when: oneOf("beforeInstall", "beforeUpgrade", "after"),
}
