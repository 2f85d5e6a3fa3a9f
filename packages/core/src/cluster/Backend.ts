import type * as Layer from "effect/Layer"
import type { Cluster } from "./Cluster.ts"

/** Something to run plans on, such as a fake cluster. Effect users provide its `layer`. */
export interface Backend {
  readonly layer: Layer.Layer<Cluster>
}
