import type { ClusterError } from "../../model/errors/cluster.ts"
import { arrayAt, stringAt } from "../../model/object/json.ts"
import { isCrd, kindDefinedBy } from "../../model/object/kinds.ts"
import type { KubeObject, Manifest } from "../../model/object/KubeObject.ts"
import { describeRef, refOf } from "../../model/object/ref.ts"
import { judge } from "../../model/readiness/judge.ts"
import * as Findings from "../../model/Findings.ts"
import type { Check } from "../model.ts"
import { checkEach } from "./objects.ts"

const unlessCrd = (object: KubeObject): string | undefined =>
  isCrd(object) ? undefined : `${describeRef(refOf(object))} is not a CustomResourceDefinition`

/** The CRDs are present and established, and serve every version that these manifests serve. */
export const crdsServed = (crds: ReadonlyArray<Manifest>): Check<ClusterError> =>
  checkEach(
    crds,
    ({ wanted, live, error, missing }) => {
      if (!live) return missing
      const verdict = judge(live, [], [])
      const { served } = kindDefinedBy(live)
      const lacking = kindDefinedBy(wanted).served.filter((version) => !served.includes(version))
      return Findings.merge([
        verdict.state === "Ready" ? Findings.none : error(verdict.reason),
        ...lacking.map((version) => error(`it does not serve ${version}`)),
      ])
    },
    unlessCrd,
  )

/** Applying these CRDs would drop no version in which objects may still be stored. */
export const storedVersionsKept = (crds: ReadonlyArray<Manifest>): Check<ClusterError> =>
  checkEach(
    crds,
    ({ wanted, live, error }) => {
      const kept = arrayAt(wanted, "spec", "versions").map((version) => stringAt(version, "name"))
      const stored = arrayAt(live, "status", "storedVersions").map(String)
      const remedy = "migrate them, then remove it from status.storedVersions"
      return Findings.merge(
        stored
          .filter((version) => !kept.includes(version))
          .map((version) =>
            error(`objects may be stored as ${version}, which the new definition drops; ${remedy}`),
          ),
      )
    },
    unlessCrd,
  )
