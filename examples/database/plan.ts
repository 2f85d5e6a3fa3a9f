import { Plan, Task, Value } from "kubeplan/promise"
import type { Database } from "./database.ts"
import * as Objects from "./objects.ts"

export function deploy(db: Database) {
  const { version, settingsSecret, issuer } = db.spec
  const service = Objects.service(db)
  const monitor = Objects.monitor(db)
  const host = Value.from(service, (live) => live.spec.clusterIP)
  const connection = Value.map(host, (it) => [Objects.connection(db, it)])
  const restartOn = settingsSecret
    ? [{ apiVersion: "v1", kind: "Secret", name: settingsSecret }]
    : []

  return Plan.make("deploy", [
    // The claims outlive the Database, so the password that opens their data must too.
    Task.generateSecret("password", Objects.passwordName(db), { password: 32 }, { keep: true }),
    Task.apply("service", [service]),
    Task.apply("connection", connection),
    // Whoever asks for TLS must not go without it, so this waits for cert-manager.
    Task.toggle("certificate", issuer !== undefined, [Objects.certificate(db)]),
    // The primary is touched only once every standby runs the new version or settings.
    // A standby must therefore become ready without its primary.
    Task.apply("standbys", [Objects.servers(db, "standby")], { restartOn }),
    Task.apply("primary", [Objects.servers(db, "primary")], { restartOn }),
    Task.apply("migrate", [Objects.migration(db)], { once: `${version}` }),
    Task.toggle("metrics", Value.served(monitor), [monitor]),
    Task.prune("leftovers"),
  ])
}

/** A backup that fails holds the Database. Taking `backupClaim` out of its spec lets it go. */
export function lastBackup(db: Database) {
  const { backupClaim } = db.spec
  const jobs = backupClaim ? [Objects.backup(db, backupClaim)] : []
  // A former namesake's finished Job holds another UID, so it is replaced and not taken for ours.
  return Plan.make("last-backup", [Task.apply("backup", jobs, { recreate: true })])
}
