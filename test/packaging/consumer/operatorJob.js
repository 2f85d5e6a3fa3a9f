// The example operator, compiled against the installed package, with its plan under the harness.
import { Controller } from "kubeplan/controller"
import { fakeCluster } from "kubeplan/fake"
import { checkPlan } from "kubeplan/testing"
import { webApps } from "./out/operator/operator.js"
import { deploy } from "./out/operator/plan.js"
import { webAppCrd } from "./out/operator/webApp.js"

const spec = { image: "shop:1", schemaVersion: 1, metrics: false }
const app = { ...webApps.for, metadata: { name: "shop" }, spec }
await checkPlan(deploy, { input: [app], laws: ["converges"], numRuns: 1 })

const cluster = fakeCluster({ crds: [webAppCrd], objects: [app] })
const running = await Controller.start(webApps, { cluster })
console.log(
  await cluster.until(
    () =>
      cluster
        .get(app)
        .status?.conditions.find(({ type, status }) => type === "Ready" && status === "True")
        ?.reason,
  ),
)
await running.close()
