import * as Data from "effect/Data"

/** A controller, its CRD or the options that it is started with are malformed. */
export class InvalidController extends Data.TaggedError("InvalidController")<{
  readonly message: string
}> {}
