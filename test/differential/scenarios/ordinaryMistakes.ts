// Mistakes that people make, each beside the valid object that it is one change away from.
import type { ApiRequest } from "#core"
import type { Json } from "../operations.ts"
import { apply } from "../Pair.ts"
import { mergePatch, post, type Scenarios, template } from "./scenario.ts"

const DRY = { dryRun: "All" }
const metadata = { name: "a" }

/** The collection, with `*` for the namespace; how the object is made; a right and a wrong value. */
type Case = [
  path: string,
  make: (value: Json, namespace: string) => object,
  right: Json,
  wrong: Json,
]

const PODS = "/api/v1/namespaces/*/pods"
const JOBS = "/apis/batch/v1/namespaces/*/jobs"
const NETWORKING = "/apis/networking.k8s.io/v1/namespaces/*"

const podSpec = (spec: object, container: object = {}) => ({
  containers: [{ ...template.spec.containers[0], ...container }],
  ...spec,
})
const pod = (spec: object, container?: object) => ({ spec: podSpec(spec, container) })
const job = (spec: object, restartPolicy = "Never") => ({
  spec: { template: pod({ restartPolicy }), ...spec },
})
const antiAffinity = (topologyKey: string | undefined) => ({
  affinity: {
    podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey }] },
  },
})
const nodes = (operator: string) => ({
  nodeSelectorTerms: [{ matchExpressions: [{ key: "a", operator, values: ["b"] }] }],
})
const backend = { service: { name: "a", port: { number: 80 } } }

const CASES: Record<string, Case> = {
  "a space after an image": [PODS, (image) => pod({}, { image }), "nginx", "nginx "],
  "a resource without limits or requests": [
    PODS,
    (resource) => pod({}, { env: [{ name: "A", valueFrom: { resourceFieldRef: { resource } } }] }),
    "limits.cpu",
    "cpu",
  ],
  "another host port on the host's network": [
    PODS,
    (hostPort) => pod({ hostNetwork: true }, { ports: [{ containerPort: 80, hostPort }] }),
    80,
    81,
  ],
  "a traffic policy in lower case on an external name": [
    "/api/v1/namespaces/*/services",
    (internalTrafficPolicy) => ({
      spec: { type: "ExternalName", externalName: "example.com", internalTrafficPolicy },
    }),
    "Local",
    "local",
  ],
  "half a device": [
    PODS,
    (count) => pod({}, { resources: { limits: { "nvidia.com/gpu": count } } }),
    "1",
    "0.5",
  ],
  "a sleep beyond the grace period": [
    PODS,
    (seconds) => pod({}, { lifecycle: { preStop: { sleep: { seconds } } } }),
    30,
    60,
  ],
  "a host path's type in lower case": [
    PODS,
    (type) => pod({ volumes: [{ name: "a", hostPath: { path: "/a", type } }] }),
    "Directory",
    "directory",
  ],
  "a token for a minute": [
    PODS,
    (expirationSeconds) =>
      pod({
        serviceAccountName: "a",
        volumes: [
          {
            name: "a",
            projected: { sources: [{ serviceAccountToken: { path: "a", expirationSeconds } }] },
          },
        ],
      }),
    600,
    60,
  ],
  "a local profile without a file": [
    PODS,
    (localhostProfile) =>
      pod({ securityContext: { seccompProfile: { type: "Localhost", localhostProfile } } }),
    "a.json",
    undefined,
  ],
  "an alias for a name": [
    PODS,
    (ip) => pod({ hostAliases: [{ ip, hostnames: ["a"] }] }),
    "127.0.0.1",
    "localhost",
  ],
  "an anti-affinity without a topology": [PODS, (key) => pod(antiAffinity(key)), "zone", undefined],
  "the same in a template": [
    JOBS,
    (key) => job({ template: pod({ restartPolicy: "Never", ...antiAffinity(key) }) }),
    "zone",
    undefined,
  ],
  "a node affinity with Equals": [
    PODS,
    (operator) =>
      pod({
        affinity: {
          nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: nodes(operator) },
        },
      }),
    "In",
    "Equals",
  ],
  "a limit for each index without indexes": [
    JOBS,
    (completionMode) => job({ backoffLimitPerIndex: 1, completions: 1, completionMode }),
    "Indexed",
    undefined,
  ],
  "a failure policy with restarts": [
    JOBS,
    (policy) => job({ podFailurePolicy: { rules: [] } }, policy),
    "Never",
    "OnFailure",
  ],
  "a local volume on no node": [
    "/api/v1/persistentvolumes",
    (nodeAffinity) => ({
      spec: {
        accessModes: ["ReadWriteOnce"],
        capacity: { storage: "1Gi" },
        local: { path: "/a" },
        nodeAffinity,
      },
    }),
    { required: nodes("In") },
    undefined,
  ],
  "a certificate from another namespace": [
    `${NETWORKING}/ingresses`,
    (secretName) => ({ spec: { defaultBackend: backend, tls: [{ secretName }] } }),
    "tls",
    "other/tls",
  ],
  "an exception outside its block": [
    `${NETWORKING}/networkpolicies`,
    (range) => ({
      spec: { ingress: [{ from: [{ ipBlock: { cidr: "192.0.2.0/24", except: [range] } }] }] },
    }),
    "192.0.2.0/28",
    "198.51.100.0/28",
  ],
  "a negative quota": [
    "/api/v1/namespaces/*/resourcequotas",
    (pods) => ({ spec: { hard: { pods } } }),
    "1",
    "-1",
  ],
  "a name among IPv4 endpoints": [
    "/apis/discovery.k8s.io/v1/namespaces/*/endpointslices",
    (address) => ({ addressType: "IPv4", endpoints: [{ addresses: [address] }] }),
    "192.0.2.1",
    "a.example",
  ],
  "an Event about another namespace": [
    "/api/v1/namespaces/*/events",
    (other, own) => ({ involvedObject: { kind: "Pod", name: "a", namespace: other ?? own } }),
    undefined,
    "other",
  ],
  "an Event without a time": [
    "/apis/events.k8s.io/v1/namespaces/*/events",
    (eventTime, namespace) => ({
      eventTime,
      regarding: { namespace },
      type: "Normal",
      reason: "Done",
      action: "Do",
      reportingController: "example.com/a",
      reportingInstance: "a",
    }),
    "2020-01-01T00:00:00.000000Z",
    undefined,
  ],
  "a host that its wildcard makes too long": [
    `${NETWORKING}/ingresses`,
    (length) => ({ spec: { rules: [{ host: "*.".padEnd(length, "a") }] } }),
    253,
    254,
  ],
  "a line break after a wildcard": [
    "/apis/flowcontrol.apiserver.k8s.io/v1/flowschemas",
    (url) => ({
      spec: {
        priorityLevelConfiguration: { name: "low" },
        rules: [
          {
            subjects: [{ kind: "Group", group: { name: "a" } }],
            nonResourceRules: [{ verbs: ["*"], nonResourceURLs: [url] }],
          },
        ],
      },
    }),
    "/a/*",
    "/a/*\n",
  ],
  "a taint without an effect": [
    "/api/v1/nodes",
    (effect) => ({ spec: { taints: [{ key: "a", effect }] } }),
    "NoSchedule",
    undefined,
  ],
}

export const ordinaryMistakeScenarios: Scenarios = {
  ...Object.fromEntries(
    Object.entries(CASES).map(([name, [path, make, right, wrong]]) => [
      `refuses ${name}`,
      async (script) => {
        const create = (value: Json): ApiRequest =>
          post(path.replace("*", script.id), { metadata, ...make(value, script.id) }, DRY)
        await script.same(201, create(right))
        await script.same(422, create(wrong))
      },
    ]),
  ),

  "refuses a name as the address of an Ingress": async (script) => {
    const all = `${NETWORKING.replace("*", script.id)}/ingresses`
    const setAddress = (ip: string) =>
      mergePatch(`${all}/a/status`, { status: { loadBalancer: { ingress: [{ ip }] } } })
    await script.same(201, post(all, { metadata, spec: { defaultBackend: backend } }))
    await script.same(422, setAddress("a.example"))
    await script.same(200, setAddress("192.0.2.1"))
  },

  "refuses a headless load balancer that is applied to a status": async (script) => {
    const path = `/api/v1/namespaces/${script.id}/services/a/status`
    for (const ports of [[{ port: 80 }], []]) {
      const spec = { type: "LoadBalancer", clusterIP: "None", ports }
      await script.same(422, apply(path, { apiVersion: "v1", kind: "Service", metadata, spec }))
    }
  },

  "refuses a RuntimeClass that no name could stand for": async (script) => {
    const create = (runtimeClassName: string) =>
      post(PODS.replace("*", script.id), { metadata, ...pod({ runtimeClassName }) }, DRY)
    await script.same(403, create("missing"))
    for (const name of ["a/b", "a%", ".."]) await script.same(500, create(name))
  },

  "refuses a long error in the status of a VolumeAttachment": async (script) => {
    const all = "/apis/storage.k8s.io/v1/volumeattachments"
    const spec = { attacher: "a.example.com", nodeName: "a", source: { persistentVolumeName: "a" } }
    const report = (length: number) =>
      mergePatch(`${all}/${script.id}/status`, {
        status: { attachError: { message: "a".repeat(length) } },
      })
    await script.same(201, post(all, { metadata: { name: script.id }, spec }))
    await script.same(422, report(1025))
    await script.same(200, report(1024))
  },

  "refuses another handler for a RuntimeClass": async (script) => {
    const all = "/apis/node.k8s.io/v1/runtimeclasses"
    await script.same(201, post(all, { metadata: { name: script.id }, handler: "a" }))
    await script.same(422, mergePatch(`${all}/${script.id}`, { handler: "b" }))
  },
}
