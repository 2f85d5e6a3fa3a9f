// A project that emits declarations must be able to name whatever these are inferred to be.
import { fakeCluster } from "kubeplan/fake"
import { createEngine, Findings, Install, Plan, Status, Task } from "kubeplan/promise"

export const tasks = [
  Task.apply("a", []),
  Task.delete("b", []),
  Task.toggle("c", true, []),
  Task.waitFor("d", []),
  Task.prune("e"),
  Task.custom("f", () => {}),
]
export const outcomes = [Task.done, Task.waiting("g")]
export const group = Plan.parallel("h", tasks)
export const plan = Plan.make("i", [group])
export const check = Install.check(() => Findings.none)
export const steps = [Install.Steps.namespace("j"), Install.step("k", { after: [check] })]
export const schema = Status.schema
export const engine = createEngine({ cluster: fakeCluster() })
export const results = () =>
  Promise.all([engine.reconcile(plan), engine.run(plan), engine.diff(plan)])
export const installs = () => Promise.all([engine.install("l", steps), engine.verify(steps)])
export const findings = Findings.error("m")
