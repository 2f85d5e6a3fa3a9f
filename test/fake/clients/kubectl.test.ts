import { expect, it } from "vitest"
import { configMap, crd, deployment, widget } from "../../support/objects.ts"
import { describeWithBinaries } from "../../support/suites.ts"
import { servedTo } from "./served.ts"

const pod = (name, spec = {}) => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name, labels: { app: "a" } },
  spec: { containers: [{ name: "main", image: "i" }], ...spec },
})

describeWithBinaries("kubectl's commands that send protobuf or ask for Tables", {}, (binaries) => {
  it("creates the same objects by command as from their JSON", async () => {
    const { cluster, kubectl } = await servedTo(binaries, { workloads: "manual" })
    const lines = [
      "namespace a",
      "serviceaccount a",
      "configmap a --from-literal=k=v --from-literal=empty=",
      "secret generic a --from-literal=k=v --type=example.com/t",
      "deployment a --image=i --replicas=0 --port=80",
      "service clusterip a --tcp=80:http --clusterip=None",
      "job a --image=i -- run",
      "cronjob a --image=i --schedule=@daily",
      "role a --verb=get --resource=pods --resource-name=p",
      "clusterrole a --verb=get --non-resource-url=/x",
      "rolebinding a --role=a --serviceaccount=default:a",
      "clusterrolebinding a --clusterrole=a --user=u",
      "ingress a --rule=a.example/=a:80,tls=s",
      "quota a --hard=pods=0,requests.cpu=1500m",
      "poddisruptionbudget a --selector=app=a --min-available=0",
      "priorityclass a --value=-1",
    ]
    const twin = await servedTo(binaries, { workloads: "manual" })
    const comparable = (object) => {
      const { uid, name, labels } = object.metadata
      return JSON.stringify({ ...object, metadata: { name, labels } }).replaceAll(uid, "<uid>")
    }
    for (const line of lines) {
      const [sent, json] = await Promise.all([
        kubectl(`create -o json ${line}`),
        kubectl(`create --dry-run=client -o json ${line}`),
      ])
      const object = JSON.parse(json)
      expect(JSON.parse(sent).kind).toBe(object.kind)
      const [stored, expected] = [cluster.get(object), twin.cluster.create(object)]
      expect(JSON.parse(comparable({ ...stored, status: 0 }))).toEqual(
        JSON.parse(comparable({ ...expected, status: 0 })),
      )
    }
  })

  it("is refused and warned as it would be with JSON", async () => {
    const { cluster, kubectl, attempt } = await servedTo(binaries, { pods: true })
    const complaint = async (line) => (await attempt(line)).stderr
    expect(await complaint("create cronjob a --image=i --schedule=daily")).toContain(
      'spec.schedule: Invalid value: "daily"',
    )
    await kubectl("create quota q --hard=count/jobs.batch=0")
    expect(await complaint("create job a --image=i")).toContain("exceeded quota: q")
    await kubectl("label namespace default pod-security.kubernetes.io/enforce=restricted")
    expect(await complaint("create deployment a --image=i")).toMatch(/^Warning: would violate/)
    expect(["CronJob", "Job", "Pod"].flatMap((kind) => cluster.list(kind))).toEqual([])
    expect(await kubectl("get deployment a --no-headers")).toMatch(/^a +0\/1 /)
  })

  it("autoscales, reconciles rights, asks about them, and gets a token", async () => {
    const account = { apiVersion: "v1", kind: "ServiceAccount", metadata: { name: "robot" } }
    const { cluster, kubectl, attempt } = await servedTo(binaries, {
      objects: [deployment("d"), account],
    })
    await kubectl("autoscale deployment d --max=3")
    expect(cluster.list("HorizontalPodAutoscaler")).toMatchObject([{ spec: { maxReplicas: 3 } }])
    const rules = [{ apiGroups: [""], resources: ["pods"], verbs: ["get"] }]
    const role = {
      apiVersion: "rbac.authorization.k8s.io/v1",
      kind: "Role",
      metadata: { name: "r", namespace: "default" },
    }
    const reconciled = await attempt("auth reconcile -f -", { ...role, rules })
    expect(reconciled.stdout + reconciled.stderr).toContain("/r reconciled")
    expect(cluster.get(role)?.rules).toEqual(rules)
    await kubectl("create rolebinding r --role=r --user=reader")
    expect(await kubectl("auth can-i get pods --as reader")).toBe("yes")
    expect((await attempt("auth can-i delete pods --as reader")).stdout.trim()).toBe("no")
    expect(await kubectl("auth can-i --list --as reader")).toMatch(/^pods +\[\] +\[\] +\[get\]$/m)
    expect(await kubectl("auth whoami")).toContain("system:masters")

    const token = await kubectl("create token robot --duration=20m --audience=a")
    const claims = JSON.parse(Buffer.from(token.split(".")[1], "base64url").toString())
    expect(claims).toMatchObject({ sub: "system:serviceaccount:default:robot", aud: ["a"] })
    expect(claims.exp - claims.iat).toBe(1200)
  })

  it("debugs a Pod, and drains its node", async () => {
    const node = { apiVersion: "v1", kind: "Node", metadata: { name: "n" } }
    const { cluster, kubectl, attempt } = await servedTo(binaries, {
      objects: [node, pod("a", { nodeName: "n" })],
    })
    await kubectl("debug a --image=tools --container=debugger --profile=general")
    expect(cluster.get(pod("a"))?.spec.ephemeralContainers).toMatchObject([{ image: "tools" }])
    expect((await attempt("drain n --force")).stdout).toContain("pod/a evicted")
    expect(cluster.requests({ subresource: "eviction" })).toMatchObject([{ status: 201 }])
    expect(cluster.list("Pod")).toEqual([])
  })

  it("prints columns, also wide, sorted and while watching", async () => {
    const definition = crd()
    const columns = [{ name: "Size", type: "integer", jsonPath: ".spec.size" }]
    definition.spec.versions[0].additionalPrinterColumns = columns
    const { cluster, kubectl } = await servedTo(binaries, {
      crds: [definition],
      objects: [deployment("d"), widget("a", { size: 9 }), widget("b", { size: 3 })],
    })
    expect(await kubectl("get deployments -o wide")).toMatch(
      /^NAME +READY +UP-TO-DATE +AVAILABLE +AGE +CONTAINERS +IMAGES +SELECTOR\nd +1\/1 +1 +1 +\d+s +main +\S+ +app=demo$/,
    )
    expect(await kubectl("get widgets --sort-by=.spec.size --chunk-size=1")).toMatch(
      /^NAME +SIZE\nb +3\na +9$/,
    )
    const watching = kubectl("get configmaps --watch")
    await Promise.race([watching, cluster.until(() => cluster.requests({ verb: "watch" }).length)])
    cluster.apply(configMap("c"))
    cluster.apply(configMap("c", { a: "", b: "" }))
    cluster.fail({ as: "watch-closed" })
    expect(await watching).toMatch(/^NAME +DATA +AGE\nc +1 +\d+s\nc +2 +\d+s$/)
  })
})
