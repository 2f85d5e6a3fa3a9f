// The objects of a Database. They name no namespace, and so go to their owner's.
import type { Database } from "./database.ts"

type Role = "primary" | "standby"

const labelsOf = ({ metadata }: Database, role: Role) => ({
  "app.kubernetes.io/instance": metadata.name,
  "app.kubernetes.io/component": role,
})

export const passwordName = ({ metadata }: Database) => `${metadata.name}-password`
const tlsName = ({ metadata }: Database) => `${metadata.name}-tls`

/** The image stands for that of a real database. */
const container = (db: Database, command: string) => ({
  name: command,
  image: `example.com/database:${db.spec.version}`,
  args: [command, `--primary=${db.metadata.name}`],
  env: [
    { name: "PASSWORD", valueFrom: { secretKeyRef: { name: passwordName(db), key: "password" } } },
  ],
})

export const service = (db: Database) => ({
  apiVersion: "v1",
  kind: "Service",
  metadata: { name: db.metadata.name, labels: labelsOf(db, "primary") },
  spec: {
    selector: labelsOf(db, "primary"),
    ports: [
      { name: "sql", port: 5432 },
      { name: "metrics", port: 9187 },
    ],
  },
})

export const connection = (db: Database, host: string) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name: `${db.metadata.name}-connection` },
  data: { host, port: "5432", passwordSecret: passwordName(db) },
})

export function servers(db: Database, role: Role) {
  const { standbys, settingsSecret, issuer } = db.spec
  const labels = labelsOf(db, role)
  const secrets = Object.entries({ settings: settingsSecret, tls: issuer && tlsName(db) })
  const volumes = secrets.flatMap(([name, secretName]) =>
    secretName ? [{ name, secret: { secretName } }] : [],
  )
  const volumeMounts = [{ name: "data" }, ...volumes].map(({ name }) => ({
    name,
    mountPath: `/${name}`,
  }))
  const storage = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } }
  return {
    apiVersion: "apps/v1",
    kind: "StatefulSet",
    metadata: { name: `${db.metadata.name}-${role}` },
    spec: {
      serviceName: db.metadata.name,
      replicas: role === "primary" ? 1 : standbys,
      selector: { matchLabels: labels },
      template: {
        metadata: { labels },
        spec: { containers: [{ ...container(db, role), volumeMounts }], volumes },
      },
      volumeClaimTemplates: [{ metadata: { name: "data" }, spec: storage }],
    },
  }
}

const job = (name: string, pod: object) => ({
  apiVersion: "batch/v1",
  kind: "Job",
  metadata: { name },
  spec: { backoffLimit: 2, template: { spec: { restartPolicy: "Never", ...pod } } },
})

export const migration = (db: Database) =>
  job(`${db.metadata.name}-migrate-${db.spec.version}`, { containers: [container(db, "migrate")] })

export function backup(db: Database, claimName: string) {
  const main = container(db, "backup")
  const args = [...main.args, `--to=/backup/${db.metadata.uid}`]
  return job(`${db.metadata.name}-backup`, {
    containers: [{ ...main, args, volumeMounts: [{ name: "backup", mountPath: "/backup" }] }],
    volumes: [{ name: "backup", persistentVolumeClaim: { claimName } }],
  })
}

export const certificate = (db: Database) => ({
  apiVersion: "cert-manager.io/v1",
  kind: "Certificate",
  metadata: { name: db.metadata.name },
  spec: {
    secretName: tlsName(db),
    dnsNames: [db.metadata.name],
    issuerRef: { name: db.spec.issuer },
  },
})

export const monitor = (db: Database) => ({
  apiVersion: "monitoring.coreos.com/v1",
  kind: "ServiceMonitor",
  metadata: { name: db.metadata.name },
  spec: { selector: { matchLabels: labelsOf(db, "primary") }, endpoints: [{ port: "metrics" }] },
})
