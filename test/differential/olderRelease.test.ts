import { expect, it } from "vitest"
import { buildCatalogue, makeApiServer } from "../../packages/fake-backend/src/server/index.ts"
import { LEGACY_VERSION } from "../support/binaries.ts"
import { describeOnRealServer } from "../support/suites.ts"
import { apply } from "./Pair.ts"
import { catalogueDocuments, connect } from "./realServer.ts"
import { AGGREGATED, get, template } from "./scenarios/scenario.ts"

describeOnRealServer(
  "a fake with an older release's catalogue",
  { version: LEGACY_VERSION },
  (plane) => {
    it("has that release's discovery, kinds and fields", async () => {
      const real = connect(plane())
      const catalogue = buildCatalogue(await catalogueDocuments(real))
      const fake = makeApiServer({ now: Date.now, random: Math.random, catalogue })
      for (const path of ["/version", "/apis", "/api/v1", "/apis/policy/v1beta1"]) {
        const request = get(path, {}, `${AGGREGATED},application/json`)
        expect(fake.handle(request).body).toEqual((await real.send(request)).body)
      }
      const write = (name: string, spec: object) =>
        apply(`/apis/batch/v1beta1/namespaces/default/cronjobs/${name}`, {
          apiVersion: "batch/v1beta1",
          kind: "CronJob",
          metadata: { name },
          spec: {
            schedule: "@daily",
            jobTemplate: {
              spec: { template: { spec: { ...template.spec, restartPolicy: "Never", ...spec } } },
            },
          },
        })
      const requests = [
        write("old", {}),
        write("new", { schedulingGates: [{ name: "a" }] }),
        get("/apis/batch/v1/namespaces/default/cronjobs/old"),
        get("/apis", {}, AGGREGATED),
      ]
      const codes: Array<number> = []
      for (const request of requests) codes.push((await real.send(request)).status)
      real.close()
      expect(codes).toEqual([201, 500, 200, 406])
      expect(requests.map((request) => fake.handle(request).status)).toEqual(codes)
    })
  },
)
