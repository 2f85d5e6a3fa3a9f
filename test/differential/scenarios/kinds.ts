import { apply } from "../Pair.ts"
import { get, mergePatch, post, remove, type Scenarios, template } from "./scenario.ts"

const target = { apiVersion: "apps/v1", kind: "Deployment", name: "a" }
const claim = (name: string) => ({
  metadata: { name },
  spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } },
})

export const kindScenarios: Scenarios = {
  "starts with the same objects": async (script) => {
    for (const name of ["default", "kube-system", "kube-public", "kube-node-lease"])
      await script.same(200, get(`/api/v1/namespaces/${name}`))
    for (const name of ["system-node-critical", "system-cluster-critical"])
      await script.same(200, get(`/apis/scheduling.k8s.io/v1/priorityclasses/${name}`))
  },

  "stores the less common kinds": async (script) => {
    const { id } = script
    const matchConstraints = {
      resourceRules: [
        {
          apiGroups: ["none.example"],
          apiVersions: ["v1"],
          resources: ["nones"],
          operations: ["CREATE"],
        },
      ],
    }
    const objects: Array<[string, object]> = [
      ["/api/v1/nodes", { status: { capacity: { cpu: "2000m" } } }],
      ["/api/v1/NS/podtemplates", { template }],
      ["/api/v1/NS/replicationcontrollers", { spec: { template } }],
      ["/api/v1/NS/events", { involvedObject: { ...target, namespace: id }, reason: "Seen" }],
      ["/apis/apps/v1/NS/controllerrevisions", { revision: 1, data: { a: [] } }],
      [
        "/apis/discovery.k8s.io/v1/NS/endpointslices",
        { addressType: "IPv4", endpoints: [{ addresses: ["192.0.2.1"] }], ports: [{ port: 80 }] },
      ],
      ["/apis/node.k8s.io/v1/runtimeclasses", { handler: "a" }],
      ["/apis/storage.k8s.io/v1/csidrivers", { spec: {} }],
      [
        "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies",
        { spec: { matchConstraints, validations: [{ expression: "true" }] } },
      ],
      [
        "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings",
        { spec: { policyName: "absent", validationActions: ["Warn"] } },
      ],
    ]
    for (const [pattern, body] of objects) {
      const all = pattern.replace("NS", `namespaces/${id}`)
      await script.same(201, post(all, { metadata: { name: id }, ...body }))
      await script.same(200, mergePatch(`${all}/${id}`, { metadata: { labels: { a: "b" } } }))
      await script.same(200, remove(`${all}/${id}`))
    }
  },

  "shows an autoscaler under both versions": async (script) => {
    const path = (version: string) =>
      `/apis/autoscaling/${version}/namespaces/${script.id}/horizontalpodautoscalers`
    const spec = { scaleTargetRef: target, maxReplicas: 3 }
    const head = {
      kind: "HorizontalPodAutoscaler",
      apiVersion: "autoscaling/v1",
      metadata: { name: "a" },
    }
    await script.same(
      201,
      apply(`${path("v1")}/a`, { ...head, spec: { ...spec, targetCPUUtilizationPercentage: 50 } }),
    )
    await script.same(201, post(path("v2"), { metadata: { name: "b" }, spec }))
    for (const version of ["v1", "v2"]) await script.same(200, get(path(version)))
  },

  "gives objects their cluster's default classes": async (script) => {
    const { id } = script
    const backend = { service: { name: "a", port: { number: 80 } } }
    const marked = (group: string) => ({
      name: id,
      annotations: { [`${group}.kubernetes.io/is-default-class`]: "true" },
    })
    const cases: Array<[classes: string, object, users: string, object, field: string]> = [
      [
        "/apis/storage.k8s.io/v1/storageclasses",
        { metadata: marked("storageclass"), provisioner: "a" },
        `/api/v1/namespaces/${id}/persistentvolumeclaims`,
        claim("a"),
        "storageClassName",
      ],
      [
        "/apis/networking.k8s.io/v1/ingressclasses",
        { metadata: marked("ingressclass"), spec: { controller: "example.com/a" } },
        `/apis/networking.k8s.io/v1/namespaces/${id}/ingresses`,
        { metadata: { name: "a" }, spec: { defaultBackend: backend } },
        "ingressClassName",
      ],
      [
        "/apis/scheduling.k8s.io/v1/priorityclasses",
        { metadata: { name: id }, value: 7, globalDefault: true },
        `/api/v1/namespaces/${id}/pods`,
        { metadata: { name: "a" }, spec: template.spec },
        "priorityClassName",
      ],
    ]
    for (const [classes, standard, users, user, field] of cases) {
      const trial = post(users, user, { dryRun: "All" })
      await script.same(201, post(classes, standard))
      await script.settle(trial, ({ spec }) => spec[field] === id)
      await script.same(201, post(users, user))
      await script.same(200, remove(`${classes}/${id}`))
      await script.same(200, remove(`${users}/a`))
      await script.settle(
        post(users, { ...user, metadata: { name: "b" } }, { dryRun: "All" }),
        ({ spec }) => !spec[field],
      )
    }
  },
}
