// Rules that take more than one change to a specimen, or whose answer is a warning.
import { deepStrictEqual } from "node:assert"
import { mergePatch, post, remove, type Scenarios, template } from "./scenario.ts"

const [main] = template.spec.containers
const DRY = { dryRun: "All" }

export const validationScenarios: Scenarios = {
  "warns of flaws in a pod spec": async (script) => {
    const spec = {
      hostAliases: [{ ip: "192.0.2.1" }, { ip: "192.0.2.1" }],
      imagePullSecrets: [{ name: "a" }, { name: "a" }, {}],
      containers: [
        {
          ...main,
          env: [
            { name: "A", value: "1" },
            { name: "A", value: "$(A)2" },
            { name: "A", value: "3" },
          ],
          resources: { requests: { memory: "100m" } },
        },
      ],
    }
    const metadata = { name: "a" }
    const deployments = `/apis/apps/v1/namespaces/${script.id}/deployments`
    const selector = { matchLabels: template.metadata.labels }
    const warned = { warnings: true }
    await script.same(201, post(`/api/v1/namespaces/${script.id}/pods`, { metadata, spec }), warned)
    await script.same(
      201,
      post(deployments, { metadata, spec: { selector, template: { ...template, spec } } }),
      warned,
    )
    for (const patch of [{ metadata: { labels: { a: "b" } } }, { spec: { paused: true } }])
      await script.same(200, mergePatch(`${deployments}/a`, patch), warned)
  },

  "drops a container's restart policy, unless it makes a sidecar": async (script) => {
    const initContainers = ["always", "Never", "Always"].map((restartPolicy, index) => ({
      ...main,
      name: `init-${index}`,
      restartPolicy,
    }))
    const pod = { metadata: { name: "a" }, spec: { ...template.spec, initContainers } }
    const { spec } = await script.same(201, post(`/api/v1/namespaces/${script.id}/pods`, pod))
    deepStrictEqual(
      spec.initContainers.map((one) => one.restartPolicy),
      [undefined, undefined, "Always"],
    )
  },

  "reads a container's empty default limits as none": async (script) => {
    const all = `/api/v1/namespaces/${script.id}/limitranges`
    const limited = (more: object) => ({ spec: { limits: [{ type: "Container", ...more }] } })
    await script.same(201, post(all, { metadata: { name: "a" }, ...limited({}) }))
    const other = { fieldManager: "other" }
    await script.same(200, mergePatch(`${all}/a`, limited({ default: {} }), other))
  },

  "ignores the host name in a StatefulSet's template": async (script) => {
    const spec = {
      selector: { matchLabels: template.metadata.labels },
      template: { ...template, spec: { ...template.spec, hostname: "A", subdomain: "A" } },
    }
    const create = (plural: string) =>
      post(`/apis/apps/v1/namespaces/${script.id}/${plural}`, { metadata: { name: "a" }, spec })
    await script.same(201, create("statefulsets"))
    await script.same(422, create("deployments"))
  },

  "protects a VolumeAttributesClass": async (script) => {
    const all = "/apis/storage.k8s.io/v1/volumeattributesclasses"
    const object = { metadata: { name: script.id }, driverName: "a", parameters: { a: "b" } }
    const { metadata } = await script.same(201, post(all, object))
    deepStrictEqual(metadata.finalizers, ["kubernetes.io/vac-protection"])
    await script.same(200, remove(`${all}/${script.id}`))
  },

  "refuses a Service address outside the cluster's range": async (script) => {
    for (const clusterIP of ["192.0.2.1", "2001:db8::1"]) {
      const service = { metadata: { name: "a" }, spec: { clusterIP, ports: [{ port: 80 }] } }
      await script.same(422, post(`/api/v1/namespaces/${script.id}/services`, service))
    }
  },

  "knows the time zones that the server does": async (script) => {
    const jobTemplate = {
      spec: { template: { spec: { ...template.spec, restartPolicy: "Never" } } },
    }
    const zones = {
      201: ["UTC", "Etc/UTC", "Etc/GMT+1", "Asia/Kolkata", "Europe/Kyiv", "America/Port-au-Prince"],
      422: ["Europe/Berln", "Europe/berlin", "utc", "Local", "+01:00", "PST", "IST", ""],
    }
    for (const [code, names] of Object.entries(zones)) {
      for (const timeZone of names) {
        const cronJob = {
          metadata: { name: "a" },
          spec: { schedule: "@daily", timeZone, jobTemplate },
        }
        await script.same(
          Number(code),
          post(`/apis/batch/v1/namespaces/${script.id}/cronjobs`, cronJob, DRY),
        )
      }
    }
  },

  "compiles the selectors of devices": async (script) => {
    const expressions = {
      201: [
        "device.attributes['gpu.example'].model == 'big'",
        "device.attributes['gpu.example'].shared",
        "device.capacity['gpu.example'].memory.compareTo(quantity('1Gi')) >= 0",
        "device.attributes['gpu.example'].firmware.isGreaterThan(semver('1.0.0'))",
        "cel.bind(gpu, device.attributes['gpu.example'], gpu.model == 'big' && gpu.cores > 2)",
      ],
      422: ["device.driver", "device.model == 'big'", "self.driver == 'a'"],
    }
    for (const [code, sources] of Object.entries(expressions)) {
      for (const expression of sources) {
        const object = {
          metadata: { name: script.id },
          spec: { selectors: [{ cel: { expression } }] },
        }
        await script.same(Number(code), post("/apis/resource.k8s.io/v1/deviceclasses", object, DRY))
      }
    }
  },

  "ends a Job only as its controller would": async (script) => {
    const jobs = `/apis/batch/v1/namespaces/${script.id}/jobs`
    const spec = { template: { spec: { ...template.spec, restartPolicy: "Never" } } }
    const conditions = (...types: Array<string>) => types.map((type) => ({ type, status: "True" }))
    const times = { startTime: "2020-01-01T00:00:00Z", completionTime: "2020-01-01T00:01:00Z" }
    const setStatus = (code: number, status: object) =>
      script.same(code, mergePatch(`${jobs}/a/status`, { status }))
    await script.same(201, post(jobs, { metadata: { name: "a" }, spec }))
    await setStatus(422, { succeeded: 1, conditions: conditions("Complete") })
    await setStatus(422, { ...times, conditions: conditions("Complete") })
    await setStatus(200, { ...times, conditions: conditions("SuccessCriteriaMet", "Complete") })
    await setStatus(422, { conditions: conditions("FailureTarget", "Failed") })
  },
}
