# At least one object of each built-in kind that a new server lacks, with what their columns show.
- &pod {
    apiVersion: v1,
    kind: Pod,
    metadata: { name: gated },
    spec:
      {
        schedulingGates: [{ name: a }],
        readinessGates: [{ conditionType: a.example/b }],
        containers:
          &containers [
            {
              name: a,
              image: "a:1",
              ports: [{ containerPort: 80 }],
              resources: { limits: { cpu: 500m } },
              readinessProbe: { httpGet: { port: http } },
              livenessProbe: { tcpSocket: { port: 80 } },
            },
            { name: b, image: b },
          ],
        volumes:
          [
            { name: v, configMap: { name: c, optional: false, defaultMode: 0 } },
            { name: e, emptyDir: {} },
          ],
        securityContext: { runAsUser: 0, supplementalGroups: [0, 5] },
      },
  }
- {
    apiVersion: v1,
    kind: PodTemplate,
    metadata: { name: a },
    template:
      &template {
        metadata: { labels: { app: a, b: c } },
        spec: { nodeSelector: { disk: ssd }, containers: *containers },
      },
  }
- {
    apiVersion: v1,
    kind: ReplicationController,
    metadata: { name: a },
    spec: { replicas: 0, template: *template },
  }
- {
    apiVersion: apps/v1,
    kind: Deployment,
    metadata: { name: a },
    spec:
      &workload {
        selector:
          { matchLabels: { app: a }, matchExpressions: [{ key: b, operator: In, values: [d, c] }] },
        template: *template,
      },
    status: { replicas: 4, updatedReplicas: 3, readyReplicas: 2, availableReplicas: 1 },
  }
- {
    apiVersion: apps/v1,
    kind: ReplicaSet,
    metadata: { name: a },
    spec: *workload,
    status: { replicas: 3, readyReplicas: 2 },
  }
- {
    apiVersion: apps/v1,
    kind: StatefulSet,
    metadata: { name: a },
    spec: *workload,
    status: { replicas: 3, readyReplicas: 2 },
  }
- {
    apiVersion: apps/v1,
    kind: DaemonSet,
    metadata: { name: a },
    spec: *workload,
    status:
      {
        desiredNumberScheduled: 6,
        currentNumberScheduled: 5,
        numberReady: 4,
        updatedNumberScheduled: 3,
        numberAvailable: 2,
        numberMisscheduled: 0,
      },
  }
- {
    apiVersion: apps/v1,
    kind: ControllerRevision,
    metadata:
      {
        name: a,
        ownerReferences:
          [{ apiVersion: apps/v1, kind: DaemonSet, name: a, uid: u, controller: true }],
      },
    revision: 3,
    data: { spec: { any: [1, null] } },
  }
- { apiVersion: apps/v1, kind: ControllerRevision, metadata: { name: b }, revision: 0, data: {} }
- {
    apiVersion: batch/v1,
    kind: Job,
    metadata: { name: a },
    spec:
      &job {
        parallelism: 2,
        template: { spec: { restartPolicy: Never, containers: *containers } },
      },
    status: { startTime: "2020-01-01T00:00:00Z", succeeded: 1 },
  }
- {
    apiVersion: batch/v1,
    kind: Job,
    metadata: { name: b },
    spec: { <<: *job, completions: 2 },
    status:
      {
        startTime: "2020-01-01T00:00:00Z",
        completionTime: "2020-01-01T03:05:00Z",
        succeeded: 2,
        conditions:
          [{ type: SuccessCriteriaMet, status: "True" }, { type: Complete, status: "True" }],
      },
  }
- {
    apiVersion: batch/v1,
    kind: Job,
    metadata: { name: c },
    spec: { <<: *job, parallelism: 1, suspend: true },
    status: { conditions: [{ type: Suspended, status: "True" }] },
  }
- {
    apiVersion: batch/v1,
    kind: CronJob,
    metadata: { name: a },
    spec: { schedule: "1 * * * *", jobTemplate: { spec: *job } },
  }
- {
    apiVersion: batch/v1,
    kind: CronJob,
    metadata: { name: b },
    spec: { schedule: "@daily", timeZone: UTC, suspend: true, jobTemplate: { spec: *job } },
    status: { lastScheduleTime: "2020-01-01T00:00:00Z", active: [{ name: a }] },
  }
- {
    apiVersion: autoscaling/v2,
    kind: HorizontalPodAutoscaler,
    metadata: { name: a },
    spec:
      &scaler {
        maxReplicas: 3,
        scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: a },
      },
    status:
      {
        currentReplicas: 2,
        desiredReplicas: 2,
        currentMetrics:
          [
            {
              type: Resource,
              resource: { name: cpu, current: { averageUtilization: 0, averageValue: 1m } },
            },
          ],
      },
  }
- {
    apiVersion: autoscaling/v2,
    kind: HorizontalPodAutoscaler,
    metadata: { name: b },
    spec:
      {
        <<: *scaler,
        metrics:
          [
            &memory {
              type: Resource,
              resource:
                { name: memory, target: &average { type: AverageValue, averageValue: 1Gi } },
            },
            { type: Pods, pods: { metric: { name: m }, target: *average } },
            *memory,
          ],
      },
  }
- {
    apiVersion: autoscaling/v2,
    kind: HorizontalPodAutoscaler,
    metadata: { name: c },
    spec:
      {
        <<: *scaler,
        metrics:
          [
            { type: External, external: { metric: { name: m }, target: *average } },
            {
              type: Object,
              object:
                {
                  describedObject: { kind: Service, name: a },
                  metric: { name: m },
                  target: { type: Value, value: "3" },
                },
            },
          ],
      },
  }
- {
    apiVersion: policy/v1,
    kind: PodDisruptionBudget,
    metadata: { name: a },
    spec: { minAvailable: 0 },
  }
- {
    apiVersion: policy/v1,
    kind: PodDisruptionBudget,
    metadata: { name: b },
    spec: { maxUnavailable: 10% },
  }
- {
    apiVersion: v1,
    kind: Service,
    metadata: { name: a },
    spec:
      {
        type: NodePort,
        selector: { b: c, a: b },
        externalIPs: [192.0.2.1],
        ports: [{ name: a, port: 80 }, { name: b, port: 53, protocol: UDP, targetPort: dns }],
      },
  }
- {
    apiVersion: v1,
    kind: Service,
    metadata: { name: b },
    spec: { type: LoadBalancer, ports: [{ port: 80 }] },
  }
- {
    apiVersion: v1,
    kind: Service,
    metadata: { name: c },
    spec: { type: LoadBalancer, ports: [{ port: 80 }] },
    status: &balanced { loadBalancer: { ingress: [{ hostname: b.example }, { ip: 192.0.2.1 }] } },
  }
- {
    apiVersion: v1,
    kind: Service,
    metadata: { name: d },
    spec: { type: ExternalName, externalName: a.example },
  }
- { apiVersion: v1, kind: Service, metadata: { name: e }, spec: { clusterIP: None } }
- {
    apiVersion: v1,
    kind: Endpoints,
    metadata: { name: a },
    subsets:
      [
        {
          addresses: [{ ip: 192.0.2.1 }, { ip: "2001:db8::1" }],
          ports: [{ name: a, port: 1 }, { name: b, port: 2 }],
        },
      ],
  }
- { apiVersion: v1, kind: Endpoints, metadata: { name: b } }
- {
    apiVersion: discovery.k8s.io/v1,
    kind: EndpointSlice,
    metadata: { name: a },
    addressType: IPv4,
    ports: [{ name: a, port: 1 }, { name: b }],
    endpoints:
      [
        { addresses: [192.0.2.1, 192.0.2.2], conditions: { ready: false } },
        { addresses: [192.0.2.3, 192.0.2.4] },
      ],
  }
- {
    apiVersion: discovery.k8s.io/v1,
    kind: EndpointSlice,
    metadata: { name: b },
    addressType: IPv4,
    endpoints: [],
  }
- {
    apiVersion: networking.k8s.io/v1,
    kind: Ingress,
    metadata: { name: a },
    spec:
      {
        ingressClassName: a,
        tls: [{ secretName: a }],
        rules: [{ host: a.example }, { host: b.example }, { host: c.example }, { host: d.example }],
      },
    status: *balanced,
  }
- {
    apiVersion: networking.k8s.io/v1,
    kind: Ingress,
    metadata: { name: b },
    spec:
      {
        rules:
          [
            {
              http:
                {
                  paths:
                    [
                      {
                        path: /,
                        pathType: Prefix,
                        backend: { service: { name: a, port: { number: 80 } } },
                      },
                    ],
                },
            },
          ],
      },
  }
- {
    apiVersion: networking.k8s.io/v1,
    kind: IngressClass,
    metadata: { name: a, annotations: { ingressclass.kubernetes.io/is-default-class: "true" } },
    spec: { controller: a.example/b, parameters: { apiGroup: a.example, kind: P, name: p } },
  }
- {
    apiVersion: networking.k8s.io/v1,
    kind: NetworkPolicy,
    metadata: { name: a },
    spec: { podSelector: {}, ingress: [{}, { from: [{ podSelector: {} }] }] },
  }
- {
    apiVersion: v1,
    kind: ConfigMap,
    metadata: { name: a },
    data: { a: "", b: "\uFEFFé😀" },
    binaryData: { c: /w== },
    immutable: false,
  }
- { apiVersion: v1, kind: Secret, metadata: { name: a }, data: { a: "", b: AAE= } }
- {
    apiVersion: v1,
    kind: ServiceAccount,
    metadata: { name: a },
    secrets: [{ name: a }],
    automountServiceAccountToken: false,
  }
- {
    apiVersion: v1,
    kind: LimitRange,
    metadata: { name: a },
    spec: { limits: [{ type: PersistentVolumeClaim, max: { storage: 1Ti } }] },
  }
- {
    apiVersion: v1,
    kind: ResourceQuota,
    metadata: { name: a },
    spec: { scopes: [Terminating], hard: &hard { pods: "9", limits.cpu: "2", requests.cpu: "1" } },
    status: { hard: *hard, used: { pods: "1" } },
  }
- {
    apiVersion: v1,
    kind: Event,
    metadata: { name: a },
    involvedObject: { kind: Pod, namespace: samples, name: a, fieldPath: spec },
    type: Normal,
    reason: R,
    message: " m ",
    count: 2,
    source: { component: c, host: h },
    firstTimestamp: "2020-01-01T00:00:00Z",
    lastTimestamp: "2021-01-01T00:00:00Z",
  }
- {
    apiVersion: events.k8s.io/v1,
    kind: Event,
    metadata: { name: b },
    regarding: { kind: Pod, namespace: samples },
    type: Warning,
    reason: R,
    action: A,
    note: n,
    reportingController: a.example/c,
    reportingInstance: i,
    eventTime: "2020-01-01T00:00:00.000123Z",
    series: { count: 3, lastObservedTime: "2021-01-01T00:00:00.100000Z" },
  }
- {
    apiVersion: v1,
    kind: Node,
    metadata: { name: a, labels: { node-role.kubernetes.io/b: "", kubernetes.io/role: a } },
    spec: { unschedulable: true },
    status:
      {
        conditions: [{ type: Ready, status: "True" }],
        addresses: [{ type: InternalIP, address: 127.0.0.1 }],
        daemonEndpoints: { kubeletEndpoint: { Port: 1 } },
        nodeInfo: { kubeletVersion: v1.34.3, osImage: os },
      },
  }
- { apiVersion: v1, kind: Node, metadata: { name: b } }
- {
    apiVersion: v1,
    kind: PersistentVolume,
    metadata: { name: a },
    spec:
      {
        capacity: { storage: 1Gi },
        accessModes: [ReadWriteMany, ReadWriteOnce],
        hostPath: { path: /a },
        storageClassName: a,
        claimRef: { namespace: samples, name: a },
      },
  }
- {
    apiVersion: v1,
    kind: PersistentVolumeClaim,
    metadata: { name: a },
    spec:
      &claim {
        accessModes: [ReadWriteOnce],
        resources: { requests: { storage: 1Gi } },
        storageClassName: "",
      },
  }
- {
    apiVersion: v1,
    kind: PersistentVolumeClaim,
    metadata: { name: b },
    spec: { <<: *claim, volumeName: a, volumeAttributesClassName: a },
    status: { phase: Bound, accessModes: [ReadOnlyMany], capacity: { storage: 2Gi } },
  }
- {
    apiVersion: storage.k8s.io/v1,
    kind: StorageClass,
    metadata: { name: a, annotations: { storageclass.kubernetes.io/is-default-class: "true" } },
    provisioner: a.example/b,
  }
- {
    apiVersion: storage.k8s.io/v1,
    kind: VolumeAttributesClass,
    metadata: { name: a },
    driverName: a.example,
    parameters: { a: b },
  }
- {
    apiVersion: storage.k8s.io/v1,
    kind: VolumeAttachment,
    metadata: { name: a },
    spec: { attacher: a.example, nodeName: a, source: { persistentVolumeName: a } },
  }
- {
    apiVersion: storage.k8s.io/v1,
    kind: CSIDriver,
    metadata: { name: a.example },
    spec: { attachRequired: false, tokenRequests: [{ audience: a }, { audience: b }] },
  }
- {
    apiVersion: storage.k8s.io/v1,
    kind: CSINode,
    metadata: { name: a },
    spec: { drivers: [{ name: a.example, nodeID: a }] },
  }
- {
    apiVersion: storage.k8s.io/v1,
    kind: CSIStorageCapacity,
    metadata: { name: a },
    storageClassName: a,
    capacity: 1Gi,
  }
- { apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: { name: a }, handler: h }
- {
    apiVersion: admissionregistration.k8s.io/v1,
    kind: MutatingWebhookConfiguration,
    metadata: { name: a },
    webhooks:
      &unmatched [
        {
          name: a.b.example,
          admissionReviewVersions: [v1],
          sideEffects: None,
          clientConfig: { url: "https://127.0.0.1:1/" },
        },
      ],
  }
- {
    apiVersion: admissionregistration.k8s.io/v1,
    kind: ValidatingWebhookConfiguration,
    metadata: { name: a },
    webhooks: *unmatched,
  }
- {
    apiVersion: admissionregistration.k8s.io/v1,
    kind: ValidatingAdmissionPolicy,
    metadata: { name: a },
    spec:
      {
        paramKind: { apiVersion: v1, kind: ConfigMap },
        validations: [{ expression: "true" }],
        matchConstraints:
          {
            resourceRules:
              [
                {
                  apiGroups: [none.example],
                  apiVersions: [v1],
                  operations: [CREATE],
                  resources: [things],
                },
              ],
          },
      },
  }
- {
    apiVersion: admissionregistration.k8s.io/v1,
    kind: ValidatingAdmissionPolicyBinding,
    metadata: { name: a },
    spec: &binding { policyName: a, validationActions: [Deny] },
  }
- {
    apiVersion: admissionregistration.k8s.io/v1,
    kind: ValidatingAdmissionPolicyBinding,
    metadata: { name: b },
    spec: { <<: *binding, paramRef: { name: p, parameterNotFoundAction: Allow } },
  }
- {
    apiVersion: resource.k8s.io/v1,
    kind: DeviceClass,
    metadata: { name: a },
    spec: { config: [{ opaque: { driver: a.example, parameters: { a: 1 } } }] },
  }
- {
    apiVersion: resource.k8s.io/v1,
    kind: ResourceClaim,
    metadata: { name: a },
    spec: &devices { devices: { requests: [{ name: a, exactly: { deviceClassName: a } }] } },
  }
- {
    apiVersion: resource.k8s.io/v1,
    kind: ResourceClaimTemplate,
    metadata: { name: a },
    spec: { spec: *devices },
  }
- {
    apiVersion: resource.k8s.io/v1,
    kind: ResourceSlice,
    metadata: { name: a },
    spec:
      {
        driver: a.example,
        nodeName: a,
        pool: { name: p, generation: 0, resourceSliceCount: 1 },
        devices: [{ name: d, attributes: { a: { int: -1 }, b: { bool: false } } }],
      },
  }
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: { name: gauges.example.com }
  spec:
    group: example.com
    scope: Namespaced
    names: { kind: Gauge, plural: gauges }
    versions:
      - {
          name: v2,
          served: true,
          storage: false,
          schema: { openAPIV3Schema: { type: object, x-kubernetes-preserve-unknown-fields: true } },
        }
      - name: v1
        served: true
        storage: true
        schema:
          openAPIV3Schema:
            type: object
            x-kubernetes-preserve-unknown-fields: true
            properties:
              list: { type: array, items: { type: number, minimum: 0, maximum: 2.5 }, default: [1] }
              map: { type: object, additionalProperties: { type: string, enum: [a, ""] } }
              open: { type: object, additionalProperties: true }
        additionalPrinterColumns:
          - {
              name: Ready,
              type: string,
              jsonPath: '.spec.conditions[?(@.type=="Ready")].status',
              description: Whether it is.,
            }
          - { name: Other, type: string, jsonPath: ".spec.conditions[?(@.type != 'Ready')].type" }
          - { name: Heavy, type: string, jsonPath: ".spec.conditions[?(@.weight>1)].type" }
          - { name: Size, type: integer, format: int32, jsonPath: .spec.size, priority: 1 }
          - { name: Exact, type: number, jsonPath: .spec.size }
          - { name: Text, type: string, jsonPath: .spec.size }
          - { name: On, type: boolean, jsonPath: .spec.on-call }
          - { name: Label, type: string, jsonPath: '.metadata.labels.app\.kubernetes\.io/name' }
          - { name: Hosts, type: string, jsonPath: .spec.hosts }
          - { name: First, type: string, jsonPath: ".spec.hosts[*]" }
          - { name: Last, type: string, jsonPath: ".spec.hosts[-1:]" }
          - { name: Quoted, type: string, jsonPath: ".spec['size']" }
          - { name: Deep, type: string, jsonPath: .spec..weight }
          - { name: Whole, type: string, jsonPath: ".spec.conditions[0]" }
          - { name: Since, type: date, jsonPath: .spec.since }
