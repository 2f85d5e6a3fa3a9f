import { condition, selector, type Specimen, specimen } from "./specimen.ts"

const NETWORKING = "networking.k8s.io/v1"
const ports = [
  { name: "http", port: 80, targetPort: "http", protocol: "TCP", appProtocol: "http" },
  { name: "dns", port: 53, targetPort: 5353, protocol: "UDP" },
]
const endpointPorts = ports.map((port) => ({ ...port, targetPort: undefined }))
const balanced = [
  { ip: "192.0.2.1" },
  { hostname: "a.example", ports: [{ port: 80, protocol: "TCP" }] },
]
const service = (spec: object, more: object = {}) => specimen("v1", "Service", { spec, ...more })
const backend = (port: object) => ({ service: { name: "web", port } })
const slice = (addressType: string, address: string) =>
  specimen("discovery.k8s.io/v1", "EndpointSlice", {
    addressType,
    endpoints: [{ addresses: [address] }],
  })

export const networkSpecimens: ReadonlyArray<Specimen> = [
  service({
    ports,
    selector: { app: "web" },
    sessionAffinity: "ClientIP",
    sessionAffinityConfig: { clientIP: { timeoutSeconds: 60 } },
    internalTrafficPolicy: "Local",
    trafficDistribution: "PreferClose",
    ipFamilies: ["IPv4"],
    ipFamilyPolicy: "SingleStack",
    externalIPs: ["192.0.2.1"],
  }),
  service(
    {
      type: "LoadBalancer",
      ports: [{ port: 80 }],
      externalTrafficPolicy: "Local",
      loadBalancerClass: "example.com/balancer",
      loadBalancerSourceRanges: ["192.0.2.0/24"],
      allocateLoadBalancerNodePorts: true,
    },
    { status: { loadBalancer: { ingress: [...balanced, { ip: "192.0.2.2", ipMode: "Proxy" }] } } },
  ),
  service({ type: "NodePort", ports: [{ port: 80 }] }),
  service({ clusterIP: "None", selector: { app: "web" } }),
  service({ type: "ExternalName", externalName: "a.example" }),
  specimen("v1", "Endpoints", {
    subsets: [
      {
        addresses: [{ ip: "192.0.2.1", hostname: "a", nodeName: "node" }],
        notReadyAddresses: [{ ip: "192.0.2.2" }],
        ports: endpointPorts,
      },
    ],
  }),
  specimen("discovery.k8s.io/v1", "EndpointSlice", {
    addressType: "IPv4",
    endpoints: [
      {
        addresses: ["192.0.2.1"],
        hostname: "a",
        nodeName: "node",
        zone: "a",
        hints: { forZones: [{ name: "a" }], forNodes: [{ name: "node" }] },
      },
    ],
    ports: endpointPorts,
  }),
  slice("IPv6", "2001:db8::1"),
  slice("FQDN", "a.example"),
  specimen(NETWORKING, "Ingress", {
    metadata: { annotations: { "kubernetes.io/ingress.class": "web" } },
    spec: {
      ingressClassName: "web",
      defaultBackend: { resource: { apiGroup: "example.com", kind: "Bucket", name: "files" } },
      tls: [{ hosts: ["a.example", "*.b.example"], secretName: "tls" }],
      rules: [
        {
          host: "a.example",
          http: {
            paths: [
              { path: "/api", pathType: "Prefix", backend: backend({ number: 80 }) },
              {
                path: "/x",
                pathType: "ImplementationSpecific",
                backend: backend({ name: "http" }),
              },
            ],
          },
        },
        { host: "*.b.example" },
      ],
    },
    status: { loadBalancer: { ingress: balanced } },
  }),
  specimen(NETWORKING, "IngressClass", {
    spec: {
      controller: "example.com/ingress",
      parameters: {
        apiGroup: "example.com",
        kind: "Settings",
        name: "a",
        scope: "Namespace",
        namespace: "a",
      },
    },
  }),
  specimen(NETWORKING, "NetworkPolicy", {
    spec: {
      podSelector: selector,
      policyTypes: ["Ingress", "Egress"],
      ingress: [{ from: [{ namespaceSelector: selector }], ports: [{ port: "http" }] }],
      egress: [
        {
          to: [{ ipBlock: { cidr: "192.0.2.0/24", except: ["192.0.2.16/28"] } }],
          ports: [{ port: 80, endPort: 90, protocol: "UDP" }],
        },
      ],
    },
  }),
  specimen(
    NETWORKING,
    "IPAddress",
    {
      spec: { parentRef: { group: "example.com", resource: "things", namespace: "a", name: "a" } },
    },
    { name: (_, serial) => `2001:db8:1::${serial.toString(16)}` },
  ),
  // The real server has no IPv6, so this range gives no Service an address.
  specimen(NETWORKING, "ServiceCIDR", {
    spec: { cidrs: ["2001:db8:2::/112"] },
    status: { conditions: [condition("Ready")] },
  }),
  specimen(
    "apiregistration.k8s.io/v1",
    "APIService",
    {
      spec: {
        group: "none.example",
        version: "v1",
        groupPriorityMinimum: 100,
        versionPriority: 10,
        insecureSkipTLSVerify: true,
        service: { namespace: "none", name: "none", port: 443 },
      },
    },
    { name: () => "v1.none.example", isNeverStored: true },
  ),
]
