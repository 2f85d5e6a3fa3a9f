import { messageOf } from "#core"
import { credentialsFailure } from "../credentials/Credentials.ts"

/** Reports a library that cannot be loaded as a lasting failure, since a retry would not help. */
export const loadOnDemand = <Module>(name: string, loading: Promise<Module>): Promise<Module> =>
  loading.catch((error: unknown) => {
    const remedy = `if the program is bundled, mark that package as external`
    throw credentialsFailure(
      `this connection needs ${name}, which did not load (${messageOf(error)}): ${remedy}`,
    )
  })
