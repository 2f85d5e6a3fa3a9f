import { join } from "node:path"
import { expect, it } from "vitest"
import { describeOnRealServer, describeWithCorpus } from "../support/suites.ts"
import { compareInstaller } from "./installers.ts"
import { Pair } from "./Pair.ts"
import { COMPARED_SERVER, connect } from "./realServer.ts"

/** Those with webhooks come last: the real server would call them for later objects. */
const INSTALLERS = ["online-boutique", "argo-cd", "kube-prometheus", "metallb", "ingress-nginx"]

describeWithCorpus("public installers", (corpus) => {
  describeOnRealServer("on the fake and on a real server", COMPARED_SERVER, (plane) => {
    it.for(INSTALLERS)("%s is stored alike", { timeout: 300_000 }, async (name) => {
      const real = connect(plane())
      const exchanges = await compareInstaller(
        new Pair(real),
        join(corpus, "manifests", name),
      ).finally(real.close)
      const faults = exchanges.flatMap(({ request, real, differences }) =>
        [
          ...differences,
          ...(real.status === 200 || real.status === 201 ? [] : [JSON.stringify(real.body)]),
        ].map((line) => `${request.path} ${line.slice(0, 300)}`),
      )
      expect(faults).toEqual([])
      expect(exchanges.filter(({ real }) => real.status === 201).length).toBeGreaterThan(15)
    })
  })
})
