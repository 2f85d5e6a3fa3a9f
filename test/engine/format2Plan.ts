// `fixtures/format-2.json` holds what a run of this plan stored, so the plan must never change.
import { Plan, Task, Value } from "kubeplan/promise"

export const OWNER = { apiVersion: "v1", kind: "ConfigMap", namespace: "default", name: "owner" }

const object = (kind: string, name: string, fields: object = {}, apiVersion = "v1") => ({
  apiVersion,
  kind,
  metadata: { name },
  ...fields,
})

/** `ran` hears of each run of a custom task. "theirs" and "released" belonged to a Helm release. */
export function format2Plan(ran: (task: string) => void) {
  const registration = Task.compute("register", () => (ran("register"), { id: "r-17" }), {
    once: true,
  })
  const token = Task.compute("token", ({ input }) => (ran("token"), `${input}!`), {
    once: "t1",
    input: Value.secret("login", "password"),
  })
  const settings = Value.map(Value.resultOf(registration), (data) => [
    object("ConfigMap", "settings", { data }),
  ])
  const session = Value.map(Value.resultOf(token), (it) => [
    object("Secret", "session", { stringData: { it } }),
  ])
  return Plan.make("deploy", [
    Task.generateSecret("password", "login", { password: 16, pin: 4 }),
    Plan.serial("database", [Task.custom("migrate", () => ran("migrate"), { once: "schema-2" })]),
    registration,
    token,
    Task.apply("settings", settings),
    Task.apply("session", session),
    Task.apply("role", [object("ClusterRole", "shop", {}, "rbac.authorization.k8s.io/v1")]),
    Task.apply("borrowed", [object("ConfigMap", "theirs")]),
    Task.apply("adopted", [object("ConfigMap", "released")], { adopt: true }),
    Task.prune("leftovers"),
  ])
}
