import { Effect } from "effect"
import { fakeCluster, type FakeClusterOptions } from "kubeplan/fake"
import { diffPackage, inspectInstance, runPackage, uninstallPackage } from "kubeplan/kudo"
import { crd } from "../../support/objects.ts"

export const MONITOR_CRD = crd("Monitor", { group: "monitoring.example.com" })

/** A run's writes and skips, as `action Kind/name`. */
export const writesOf = ({ changes }) =>
  changes
    .filter(({ action }) => action !== "unchanged" && action !== "absent")
    .map(({ action, kind, name }) => `${action} ${kind}/${name}`)

/** The operations on the instance `db`, as promises. Each call is like a new process. */
export function operationsOn(backend, defaults = {}) {
  const call = (effect) => Effect.runPromise(Effect.provide(effect, backend.layer))
  const warnings: string[] = []
  const onEvent = (event) => event.type === "Warning" && warnings.push(event.message)
  const base = { instance: "db", onEvent, ...defaults }
  return {
    warnings,
    run: (operator, parameters = {}, options = {}) =>
      call(runPackage(operator, { ...base, parameters, ...options })),
    diff: (operator, parameters = {}, options = {}) =>
      call(diffPackage(operator, { ...base, parameters, ...options })),
    uninstall: (options = {}) => call(uninstallPackage({ ...base, ...options })),
    inspect: (instance = "db") => call(inspectInstance({ ...base, instance })),
  }
}

export function onFake(options: FakeClusterOptions = {}) {
  const cluster = fakeCluster(options)
  const identities = () => cluster.objects().map(({ kind, metadata }) => `${kind}/${metadata.name}`)
  const initial = new Set(identities())
  return {
    cluster,
    ...operationsOn(cluster),
    get: (kind, name) => cluster.get({ kind, name }),
    /** All that was not there at the start. */
    added: () =>
      identities()
        .filter((identity) => !initial.has(identity))
        .sort(),
  }
}
