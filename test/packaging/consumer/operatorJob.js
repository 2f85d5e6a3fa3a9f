// The example operator, compiled against the installed package, with its plan under the harness.
import { fakeCluster } from "kubeplan/fake"
import { createEngine } from "kubeplan/promise"
import { checkPlan } from "kubeplan/testing"
import { operate } from "./out/operator/operate.js"
import { deploy } from "./out/operator/plan.js"
import { setup } from "./out/operator/setup.js"
import { WEB_APP } from "./out/operator/webApp.js"

const spec = { image: "shop:1", schemaVersion: 1, metrics: false }
await checkPlan((input) => deploy("shop", input), {
  input: [spec],
  laws: ["converges"],
  numRuns: 1,
})

const app = { ...WEB_APP, metadata: { name: "shop" }, spec }
const cluster = fakeCluster({ objects: [...setup, app] })
const engine = createEngine({ cluster, watchCache: true })
const running = operate(engine)
// A controller's connections keep its process alive. A fake has none.
const alive = setInterval(() => {}, 1000)
console.log(
  await cluster.until(
    () =>
      cluster
        .get(app)
        .status?.conditions.find(({ type, status }) => type === "Ready" && status === "True")
        ?.reason,
  ),
)
clearInterval(alive)
await engine.close()
await running
