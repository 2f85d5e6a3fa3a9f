import { existsSync, mkdirSync, readFileSync, renameSync } from "node:fs"
import { chmod } from "node:fs/promises"
import { join } from "node:path"
import { inspect } from "node:util"
import { KubeConfig } from "@kubernetes/client-node"
import { realCluster } from "kubeplan/k8s"
import { afterEach, describe, expect, it, vi } from "vitest"
import { toBase64 } from "#core"
import { chooseCluster } from "../../packages/k8s-backend/src/config/chooseCluster.ts"
import { backendFor } from "../../packages/k8s-backend/src/realCluster.ts"
import { createAuthority } from "../support/certificates.ts"
import { eventually } from "../support/eventually.ts"
import {
  authority,
  openTransport,
  scratchFolder,
  startMockServer,
  writeKubeconfig,
} from "../support/mockServer.ts"
import { openCluster } from "../support/openCluster.ts"

const EXEC_V1 = "client.authentication.k8s.io/v1"

afterEach(() => {
  vi.useRealTimers()
  vi.unstubAllEnvs()
})

const skipAhead = (milliseconds: number) => vi.setSystemTime(Date.now() + milliseconds)

/** Answers 401 to the tokens and certificates in `revoked`. */
async function startGate(options = {}) {
  const revoked = new Set<string>()
  const callers = () =>
    server.received.map(
      ({ client, headers }) => client ?? headers.authorization?.replace("Bearer ", ""),
    )
  const server = await startMockServer({
    ...options,
    answer: (response, { headers, socket }) => {
      const caller = socket.getPeerCertificate?.().subject?.CN ?? headers.authorization?.slice(7)
      response.writeHead(revoked.has(caller) ? 401 : 200).end('{"gitVersion":"v1.34.3"}')
    },
  })
  return { ...server, revoked, callers }
}

function hostConfig({ kubeconfigPath }: { kubeconfigPath: string }) {
  const kubeConfig = new KubeConfig()
  kubeConfig.loadFromFile(kubeconfigPath)
  return { kubeConfig }
}

describe("tokens", () => {
  it("are read again from a tokenFile, in time or after a 401", async () => {
    const [gate, folder] = [await startGate(), scratchFolder()]
    folder.write("token", "one\n")
    const { send } = openTransport(writeKubeconfig(gate.cluster, { tokenFile: "token" }, folder))
    await send()
    folder.write("token", "two")
    skipAhead(11_000)
    await send()
    folder.write("token", "")
    skipAhead(11_000)
    await send()
    folder.write("token", "three")
    gate.revoked.add("two")
    expect(await send()).toMatchObject({ status: 200 })
    expect(gate.callers()).toEqual(["one", "two", "two", "two", "three"])
    expect(gate.connections()).toBe(1)
  })

  it("of the pod's service account rotate", async () => {
    const [gate, { dir, write }] = [await startGate(), scratchFolder()]
    write("token", "one")
    write("ca.crt", authority.cert)
    write("namespace", "shop\n")
    const variables = {
      KUBERNETES_SERVICE_HOST: "127.0.0.1",
      KUBERNETES_SERVICE_PORT: `${gate.port}`,
    }
    const config = chooseCluster({}, { variables, home: dir, serviceAccountDir: dir })
    const { cluster, run } = await openCluster(backendFor(config, {}))
    await run(cluster.serverVersion)
    renameSync(write("next", "two"), join(dir, "token"))
    skipAhead(11_000)
    await run(cluster.serverVersion)
    expect([cluster.defaultNamespace, ...gate.callers()]).toEqual(["shop", "one", "two"])
  })

  it("are tried once if there is no other, and never reach an error", async () => {
    const answer = (response, { headers }) =>
      response.writeHead(401).end(`bad ${headers.authorization}`)
    const server = await startMockServer({ answer })
    const backend = realCluster(writeKubeconfig(server.cluster, { token: "CANARY-TOKEN" }))
    const { cluster, failure } = await openCluster(backend)
    const error = await failure(cluster.serverVersion)
    expect(error).toMatchObject({ _tag: "Unauthorized", detail: "bad Bearer [redacted]" })
    expect(inspect([error, backend], { depth: null })).not.toMatch(/CANARY/)
    expect(server.received).toHaveLength(1)
  })

  it("are not sent over plain http", async () => {
    const gate = await startGate({ protocol: "http" })
    await openTransport(writeKubeconfig(gate.cluster, { token: "t" })).send()
    expect(gate.callers()).toEqual([undefined])
  })

  it("come from an auth provider", async () => {
    const gate = await startGate()
    const token = `e30.${Buffer.from('{"exp":9999999999}').toString("base64url")}.x`
    const user = { "auth-provider": { name: "oidc", config: { "id-token": token } } }
    await openTransport(writeKubeconfig(gate.cluster, user)).send()
    expect(gate.callers()).toEqual([token])
  })
})

it.each(["h2", "https"])("a rotated certificate gets new connections (%s)", async (protocol) => {
  const [gate, folder] = [await startGate({ protocol }), scratchFolder()]
  const rotate = (name: string) => folder.write("cert", authority.issue(name).cert)
  const user = {
    "client-certificate": rotate("one"),
    "client-key-data": toBase64(authority.issue("any").key),
  }
  const { send } = openTransport(writeKubeconfig(gate.cluster, user))
  await send()
  rotate("two")
  skipAhead(11_000)
  await send()
  rotate("three")
  gate.revoked.add("two")
  await send()
  expect(gate.callers()).toEqual(["one", "two", "two", "three"])
  await eventually(() => gate.sockets.size === 1)
})

describe.each([
  ["a kubeconfig", (options) => options],
  ["a host's KubeConfig", hostConfig],
])("with %s", (_, from) => {
  /** A shell plugin that logs each run, and in which $RUN counts them. */
  async function withPlugin(script: string, fields = {}) {
    const [gate, folder] = [await startGate(), scratchFolder()]
    const log = join(folder.dir, "runs")
    const preamble = `#!/bin/sh\necho "$KUBERNETES_EXEC_INFO" >> "$1"\nRUN=$(grep -c . "$1")\n`
    await chmod(folder.write("plugin", preamble + script), 0o755)
    const exec = {
      apiVersion: EXEC_V1,
      command: join(folder.dir, "plugin"),
      args: [log],
      ...fields,
    }
    const runs = () => (existsSync(log) ? readFileSync(log, "utf8").split("\n").slice(0, -1) : [])
    return {
      gate,
      runs,
      log,
      ...openTransport(from(writeKubeconfig(gate.cluster, { exec }, folder))),
    }
  }
  const prints = (status: object) =>
    `cat <<END\n${JSON.stringify({ apiVersion: EXEC_V1, kind: "ExecCredential", status })}\nEND`

  it("one run of a plugin serves all requests, and one more follows a 401", async () => {
    const { gate, send, runs } = await withPlugin(prints({ token: "t$RUN" }))
    const burst = () => Promise.all(Array.from({ length: 20 }, () => send()))
    await burst()
    skipAhead(3_600_000)
    await burst()
    expect(runs()).toHaveLength(1)
    gate.revoked.add("t1")
    expect((await burst()).map(({ status }) => status)).toEqual(Array(20).fill(200))
    expect(runs()).toHaveLength(2)
  })

  it("a plugin runs again when its credentials expire, and is told of the cluster", async () => {
    const expirationTimestamp = new Date(Date.now() + 600_000).toISOString()
    const { gate, send, runs } = await withPlugin(
      prints({ token: "$NAME$RUN", expirationTimestamp }),
      {
        env: [{ name: "NAME", value: "t" }],
        provideClusterInfo: true,
        interactiveMode: "Never",
      },
    )
    await send()
    skipAhead(600_000)
    await send()
    expect(gate.callers()).toEqual(["t1", "t2"])
    expect(JSON.parse(runs()[0])).toMatchObject({
      apiVersion: EXEC_V1,
      spec: { interactive: false, cluster: gate.cluster },
    })
  })

  it("a plugin's certificate rotates", async () => {
    const [one, two] = ["one", "two"].map((name) => {
      const { cert, key } = authority.issue(name)
      return prints({ clientCertificateData: cert, clientKeyData: key })
    })
    const { gate, send } = await withPlugin(`if [ $RUN = 1 ]; then\n${one}\nelse\n${two}\nfi`)
    await send()
    gate.revoked.add("one")
    await send()
    expect(gate.callers()).toEqual(["one", "one", "two"])
  })

  it.each([
    ["echo CANARY; exit 3", {}, /exited with 3/],
    ["echo CANARY", {}, /did not print JSON/],
    [`echo '{"status":{"token":"CANARY"}}'`, {}, /did not print an ExecCredential/],
    [prints({}), {}, /neither a token nor/],
    [prints({ token: "CANARY\nX" }), {}, /characters that a header cannot carry/],
    ["exec yes CANARY", {}, /more than 1 MiB/],
    ["", { command: "/nonexistent/plugin", installHint: "Install it." }, /not found. Install it./],
  ])("a plugin that fails is reported without its output (%#)", async (script, fields, cause) => {
    const { gate, failure } = await withPlugin(script, fields)
    const error = await failure()
    expect(error).toMatchObject({ reason: "credentials", message: expect.stringMatching(cause) })
    expect(inspect(error)).not.toMatch(/CANARY/)
    expect(gate.received).toEqual([])
  })

  it("a plugin that hangs is ended on release", async () => {
    const { failure, close, log } = await withPlugin('echo $$ > "$1.pid"; exec sleep 600')
    const pending = failure()
    const pid = await eventually(() => Number(readFileSync(`${log}.pid`, "utf8")) || false)
    await close()
    await pending
    await eventually(() => expect(() => process.kill(pid, 0)).toThrow(/ESRCH/))
  })

  it("tls-server-name, a server path, a certificate and basic authentication are used", async () => {
    const gate = await startGate({ host: "api.internal" })
    const cluster = {
      ...gate.cluster,
      server: `${gate.url}/k8s/c-1/`,
      "tls-server-name": "api.internal",
    }
    const { cert, key } = authority.issue("ann")
    const user = {
      "client-certificate-data": toBase64(cert),
      "client-key-data": toBase64(key),
      username: "ann",
      password: "p",
    }
    await openTransport(from(writeKubeconfig(cluster, user))).send()
    expect(gate.received).toMatchObject([
      {
        url: "/k8s/c-1/version",
        client: "ann",
        headers: { authorization: `Basic ${toBase64("ann:p")}` },
      },
    ])
  })

  it("the server's certificate is checked, unless the kubeconfig says otherwise", async () => {
    vi.stubEnv("NODE_TLS_REJECT_UNAUTHORIZED", "0")
    const [gate, misnamed] = [await startGate(), await startGate({ host: "api.internal" })]
    const connect = (cluster: object) =>
      openTransport(from(writeKubeconfig(cluster, { token: "t" })))
    for (const cluster of [
      { server: gate.url },
      { server: gate.url, "certificate-authority-data": toBase64(createAuthority("other").cert) },
      misnamed.cluster,
    ]) {
      expect(await connect(cluster).failure()).toMatchObject({ reason: "tls" })
    }
    expect([...gate.received, ...misnamed.received]).toEqual([])
    await connect({ server: gate.url, "insecure-skip-tls-verify": true }).send()
    expect(gate.callers()).toEqual(["t"])
  })
})

it("runs a plugin from a path relative to its kubeconfig", async () => {
  const [gate, folder] = [await startGate(), scratchFolder()]
  mkdirSync(join(folder.dir, "bin"))
  const reply = JSON.stringify({ apiVersion: EXEC_V1, status: { token: "t" } })
  await chmod(folder.write("bin/plugin", `#!/bin/sh\necho '${reply}'`), 0o755)
  const exec = { apiVersion: EXEC_V1, command: "./bin/plugin" }
  await openTransport(writeKubeconfig(gate.cluster, { exec }, folder)).send()
  expect(gate.callers()).toEqual(["t"])
})

it("needs only two methods of a host's KubeConfig, and stays with its first cluster", async () => {
  const gate = await startGate()
  let server = gate.url
  const kubeConfig = {
    getCurrentCluster: () => ({ server }),
    applyToHTTPSOptions: async (options) => {
      Object.assign(options, {
        ca: Buffer.from(authority.cert),
        headers: { Authorization: "Bearer t" },
      })
    },
  }
  const { send, failure } = openTransport({ kubeConfig })
  await send()
  server = "https://127.0.0.1:1"
  skipAhead(11_000)
  expect((await failure()).message).toMatch(/now names another cluster/)
  expect(gate.callers()).toEqual(["t"])
})
