import { chmodSync, readFileSync } from "node:fs"
import { fakeCluster } from "kubeplan/fake"
import { realCluster } from "kubeplan/k8s"
import { createEngine, Plan, Task, Unavailable } from "kubeplan/promise"
import { describe, expect, it, onTestFinished } from "vitest"
import { persistenceOf, refOf, toBase64 } from "#core"
import { kubeplanJson } from "../cli/support/kubeplan.ts"
import { createAuthority } from "../support/certificates.ts"
import { eventually } from "../support/eventually.ts"
import { scratchFolder, startMockServer, writeKubeconfig } from "../support/mockServer.ts"
import { configMap, widget } from "../support/objects.ts"
import { openCluster } from "../support/openCluster.ts"
import { describeOnRealServer } from "../support/suites.ts"

const EXEC_V1 = "client.authentication.k8s.io/v1"
/** Longer than a test may take, so a run that waits for it fails the test. */
const HOUR_MS = 3_600_000
const stranger = createAuthority("stranger")

function engineFor(options) {
  const engine = createEngine(options)
  onTestFinished(() => engine.close())
  return engine
}

function plugin(script: string, folder = scratchFolder()) {
  const command = folder.write("plugin", `#!/bin/sh\ncd "$(dirname "$0")"\n${script}`)
  chmodSync(command, 0o755)
  return { exec: { apiVersion: EXEC_V1, command, interactiveMode: "Never" } }
}

const issue = (token: string) =>
  `echo '{"apiVersion":"${EXEC_V1}","status":{"token":"'${token}'"}}'`

describeOnRealServer("a client that is not let in", {}, (plane) => {
  const cluster = () => ({ server: plane().url, "certificate-authority": plane().caFile })
  const admin = () => ({ token: plane().tokens.admin })
  const switchOff = Plan.make("off", [Task.toggle("widget", false, [widget("w")])])

  it.for([
    ["a refused token", () => [{}, { token: "wrong" }], /refused the credentials .*401/],
    ["no credentials", () => [{}, {}], /answered 40[13]/],
    [
      "a wrong authority",
      () => [{ "certificate-authority-data": toBase64(stranger.cert) }, admin()],
      /TLS handshake .* certificate/,
    ],
    ["a failing plugin", () => [{}, plugin("exit 3")], /plugin .* exited with 3/],
  ])("learns the cause of %s from run, diff and the CLI", async ([, entries, cause]) => {
    const [changes, user] = entries()
    const choice = writeKubeconfig({ ...cluster(), ...changes }, user)
    const engine = engineFor(choice)
    const cli = (...args: Array<string>) =>
      kubeplanJson([...args, "--timeout=1h", "--kubeconfig", choice.kubeconfigPath], {
        input: widget("w"),
      }).then(({ exitCode, error }) => exitCode > 0 && error)
    const errors = await Promise.all([
      engine.run(switchOff, { timeout: HOUR_MS }).catch((error) => error),
      engine.run(switchOff, { timeout: HOUR_MS, set: "s" }).catch((error) => error),
      engine.diff(switchOff).catch((error) => error),
      cli("delete", "--skip-unknown-kinds", "-f", "-"),
      cli("status", "--set", "s"),
    ])
    for (const { message } of errors) expect(message).toMatch(cause)
  })

  it.for(["token", "authority", "plugin"])("reconciles again once its %s works", async (fault) => {
    const folder = scratchFolder()
    const mend = () => {
      folder.write("token", plane().tokens.admin)
      folder.write("authority", readFileSync(plane().caFile, "utf8"))
    }
    mend()
    if (fault === "authority") folder.write("authority", stranger.cert)
    else folder.write("token", fault === "token" ? "wrong" : "")
    const user = fault === "plugin" ? plugin(issue("$(cat token)"), folder) : { tokenFile: "token" }
    const choice = writeKubeconfig(
      { ...cluster(), "certificate-authority": "authority" },
      user,
      folder,
    )
    const engine = engineFor({ ...choice, watchCache: true })
    const plan = Plan.make("p", [Task.apply("settings", [configMap(fault)])])
    let pass = await engine.reconcile(plan, { set: fault })
    expect(pass.status.tasks[0].state).toBe("Retrying")
    mend()
    await eventually(async () => {
      pass = await engine.reconcile(plan, { set: fault, status: pass.status })
      return pass.status.state === "Complete"
    })
    await plane().kubectl(["get", "configmap", fault])
  })

  it("is told that a create-only kind cannot be applied, and can still create it", async () => {
    const engine = engineFor({ kubeconfigPath: plane().kubeconfig })
    const review = {
      apiVersion: "authorization.k8s.io/v1",
      kind: "SelfSubjectRulesReview",
      metadata: { name: "mine" },
      spec: { namespace: "default" },
    }
    const plan = Plan.make("p", [Task.apply("review", [review])])
    for (const options of [{}, { set: "review" }]) {
      await expect(engine.run(plan, { ...options, timeout: HOUR_MS })).rejects.toMatchObject({
        _tag: "Rejected",
        message: expect.stringMatching(/SelfSubjectRulesReview mine: .* can only be created/),
      })
    }
    await engine.teardown({ set: "review" })
    expect(await engine.cluster.create({ ...review, metadata: { name: "" } })).toHaveProperty(
      "status",
    )
  })
})

describe("what stands in front of the server", () => {
  async function errorFrom(cluster: object) {
    const opened = await openCluster(realCluster(writeKubeconfig(cluster, { token: "t" })))
    const seen = opened.watch({ apiVersion: "v1", kind: "ConfigMap" })
    const errors = [
      await opened.failure(opened.cluster.get(refOf(widget("w")))),
      await opened.failure(opened.cluster.serverVersion),
    ]
    expect(errors.map(persistenceOf)).toEqual(["blocked", "blocked"])
    await eventually(() => expect(seen).toEqual(["DiscoveryUnavailable"]))
    return errors[0].message
  }
  const redirecting = (status: number, location: string) =>
    startMockServer({ answer: (response) => response.writeHead(status, { location }).end() })

  it("may not send the client to another server", async () => {
    const other = await startMockServer()
    const { cluster } = await redirecting(307, `${other.url}/login?state=CANARY`)
    expect(await errorFrom(cluster)).toMatch(`redirect to ${other.url}/login was not followed`)
    expect(other.connections()).toBe(0)
  })

  it.each([302, 307])("may not send it to a login page, or in circles (%i)", async (status) => {
    const { cluster, url } = await redirecting(status, "/login")
    expect(await errorFrom(cluster)).toMatch(`${status}: a redirect to ${url}/login was not`)
  })

  it("may demand a client certificate", async () => {
    const { cluster } = await startMockServer({ tls: { rejectUnauthorized: true } })
    expect(await errorFrom(cluster)).toMatch(/TLS handshake .* certificate required/)
  })

  it("may speak no TLS", async () => {
    const { url } = await startMockServer({ protocol: "http" })
    expect(await errorFrom({ server: url.replace("http", "https") })).toMatch(/TLS handshake/)
  })
})

it("a run outlasts a certificate that is refused just once, after a long outage", async () => {
  const engine = engineFor({ cluster: fakeCluster() })
  const failure = { subject: refOf(configMap("a")), detail: "no answer" }
  const errors = [
    ...Array(6).fill(new Unavailable(failure)),
    new Unavailable({ ...failure, isRefused: true }),
  ]
  const task = Task.custom("call", async () => {
    if (errors.length > 0) throw errors.shift()
  })
  const { status } = await engine.run(Plan.make("p", [task]))
  expect([status.state, errors]).toEqual(["Complete", []])
})

describe("a login", () => {
  const open = async (user: object, answer) => {
    const { cluster } = await startMockServer({ answer })
    return openCluster(realCluster({ ...writeKubeconfig(cluster, user), requestTimeoutMs: 1500 }))
  }

  it("does not count against a request's deadline, at first or after a 401", async () => {
    const user = plugin(`sleep 2; echo >> runs; ${issue("t$(grep -c '' runs)")}`)
    const { cluster, run } = await open(user, (response, { headers }) =>
      response
        .writeHead(headers.authorization === "Bearer t2" ? 200 : 401)
        .end('{"gitVersion":"v1.34.3"}'),
    )
    expect(await run(cluster.serverVersion)).toMatchObject({ minor: 34 })
  })

  it("does not lift the deadline", async () => {
    const { cluster, failure } = await open(plugin(`sleep 0.5; ${issue("t")}`), () => {})
    expect((await failure(cluster.serverVersion)).message).toMatch(/did not answer within 1.5 s/)
  })

  it("that was cancelled does not open again for each retry", async () => {
    const folder = scratchFolder()
    const user = plugin("echo run >> runs; sleep 1; exit 1", folder)
    const { cluster, failure } = await open(user, () => {})
    for (let count = 0; count < 3; count++) {
      expect((await failure(cluster.serverVersion)).message).toMatch(/exited with 1/)
    }
    expect(readFileSync(`${folder.dir}/runs`, "utf8")).toBe("run\n")
  })
})
