// Each kubeconfig is given to kubectl too, so that what is expected here is what it does.
import { readFileSync, statSync, symlinkSync } from "node:fs"
import { join } from "node:path"
import { inspect } from "node:util"
import { KubeConfig } from "@kubernetes/client-node"
import { afterEach, describe, expect, it, vi } from "vitest"
import { toBase64 } from "#core"
import { createAuthority } from "../support/certificates.ts"
import { runCommand } from "../support/command.ts"
import {
  authority,
  kubeconfigOf,
  openTransport,
  scratchFolder,
  startMockServer,
  writeKubeconfig,
} from "../support/mockServer.ts"
import { describeWithBinaries } from "../support/suites.ts"

afterEach(() => {
  vi.useRealTimers()
  vi.unstubAllEnvs()
})

const trusting = (pem: string) => ({ "certificate-authority-data": toBase64(pem) })
const bearers = ({ received }) => received.map(({ headers }) => headers.authorization)

describeWithBinaries("like kubectl", {}, (binaries) => {
  async function kubectl({ kubeconfigPath }) {
    const args = ["--kubeconfig", kubeconfigPath, "get", "--raw", "/version"]
    const { exitCode } = await runCommand(binaries.kubectl, args, {
      env: { HOME: scratchFolder().dir },
    })
    return exitCode === 0
  }
  const kubeplan = async (choice) => (await openTransport(choice).send()).status === 200
  const connects = async (choice) => ({
    kubectl: await kubectl(choice),
    kubeplan: await kubeplan(choice).catch(() => false),
  })
  const BOTH = { kubectl: true, kubeplan: true }
  const NEITHER = { kubectl: false, kubeplan: false }

  describe("a server is trusted", () => {
    // With no credentials, kubectl asks for a name and password.
    const withToken = (cluster: object) => writeKubeconfig(cluster, { token: "t" })
    const intermediate = createAuthority("intermediate", authority)
    const other = createAuthority("other", authority)
    const { cert, key } = intermediate.issue("server", ["127.0.0.1"])
    const start = () => startMockServer({ tls: { key, cert: cert + intermediate.cert } })

    it.each([
      ["the root", authority.cert, BOTH],
      ["the intermediate authority", intermediate.cert, BOTH],
      ["its own certificate", cert, BOTH],
      ["no other authority under the same root", other.cert, NEITHER],
      ["no other certificate of its name", other.issue("server", ["127.0.0.1"]).cert, NEITHER],
    ])("through %s", async (_, pem, expected) => {
      const { url } = await start()
      expect(await connects(withToken({ server: url, ...trusting(pem) }))).toEqual(expected)
    })

    it("under the name in its own certificate only", async () => {
      const cluster = { server: (await start()).url, ...trusting(cert), "tls-server-name": "other" }
      expect(await connects(withToken(cluster))).toEqual(NEITHER)
    })

    it.each(["SSL_CERT_FILE", "SSL_CERT_DIR"])(
      "through %s, unless the kubeconfig names an authority",
      async (variable) => {
        const [{ url: server }, { dir, write }] = [await start(), scratchFolder()]
        expect(await connects(withToken({ server }))).toEqual(NEITHER)
        const file = write("root.pem", authority.cert)
        vi.stubEnv(variable, variable === "SSL_CERT_DIR" ? dir : file)
        expect(await connects(withToken({ server }))).toEqual(BOTH)
        expect(await connects(withToken({ server, ...trusting(other.cert) }))).toEqual(NEITHER)
      },
    )

    it("by an authority or without a check, never both", async () => {
      const { cluster } = await startMockServer()
      const choice = withToken({ ...cluster, "insecure-skip-tls-verify": true })
      expect(await connects(choice)).toEqual(NEITHER)
      expect(() => openTransport(choice)).toThrow(/both a certificate-authority and insecure-skip/)
    })
  })

  it("a tokenFile wins over a token, which serves while the file is missing", async () => {
    const [server, folder] = [await startMockServer(), scratchFolder()]
    const choice = writeKubeconfig(server.cluster, { token: "written", tokenFile: "token" }, folder)
    await connects(choice)
    folder.write("token", "filed")
    await connects(choice)
    expect(bearers(server)).toEqual(
      ["written", "written", "filed", "filed"].map((t) => `Bearer ${t}`),
    )
  })

  it("a kubeconfig is YAML 1.1 without dates, and its first document counts", async () => {
    const server = await startMockServer()
    const text = `
current-context: 2024-01-02
contexts: [{ name: 2024-01-02, context: { cluster: c, user: u } }]
users: [{ name: u, user: { <<: { token: 2024-01-02T03:04:05Z } } }]
clusters:
- name: c
  cluster: { server: "${server.url}", disable-compression: yes, insecure-skip-tls-verify: On }
---
`
    expect(await connects({ kubeconfigPath: scratchFolder().write("config", text) })).toEqual(BOTH)
    expect(bearers(server)).toEqual(Array(2).fill("Bearer 2024-01-02T03:04:05Z"))
    expect(server.received.map(({ headers }) => headers["accept-encoding"])).not.toContain("gzip")
  })

  it.each([307, 308])("a %i is followed", async (status) => {
    const server = await startMockServer({
      answer: (response, { url }) =>
        url.startsWith("/moved")
          ? response.end("{}")
          : response.writeHead(status, { location: `/moved${url}` }).end(),
    })
    const choice = writeKubeconfig(server.cluster, { token: "t" })
    expect(await connects(choice)).toEqual(BOTH)
    await openTransport(choice).send({ method: "POST", path: "/a", query: { b: "c" }, body: [1] })
    expect(server.received.at(-1)).toMatchObject({
      url: "/moved/a?b=c",
      body: "[1]",
      headers: { ":method": "POST", authorization: "Bearer t" },
    })
  })

  describe("an OIDC token", () => {
    const jwt = (seconds: number, serial = 0) => {
      const claims = JSON.stringify({ exp: Math.floor(Date.now() / 1000) + seconds, serial })
      return `e30.${Buffer.from(claims).toString("base64url")}.x`
    }

    /** Like Dex, the issuer accepts each refresh token once. */
    async function setUp({ rotates = true, takesHeader = true, config = {} } = {}) {
      const issued: Array<string> = []
      let valid = "CANARY-0"
      const issuer = await startMockServer({
        protocol: "https",
        answer: (response, { url, headers }) => {
          const reply = (status: number, body: object) =>
            response
              .writeHead(status, { "content-type": "application/json" })
              .end(JSON.stringify(body))
          if (url === "/dex/.well-known/openid-configuration") {
            return reply(200, { token_endpoint: `${issuer.url}/dex/token` })
          }
          const form = new URLSearchParams(issuer.received.at(-1).body)
          const isClient = takesHeader
            ? headers.authorization === `Basic ${toBase64("shop:s%26cret")}`
            : form.get("client_id") === "shop" && form.get("client_secret") === "s&cret"
          const token = form.get("refresh_token")
          if (!isClient || token !== valid || form.get("grant_type") !== "refresh_token") {
            return reply(400, { error: "invalid_grant", error_description: token })
          }
          issued.push(jwt(600, issued.length))
          if (rotates) valid = `CANARY-${issued.length}`
          const refresh_token = rotates ? valid : undefined
          return reply(200, { access_token: "a", id_token: issued.at(-1), refresh_token })
        },
      })
      const [server, folder] = [await startMockServer(), scratchFolder()]
      const fields = {
        "idp-issuer-url": `${issuer.url}/dex`,
        "idp-certificate-authority": folder.write("idp.pem", authority.cert),
        "client-id": "shop",
        "client-secret": "s&cret",
        "id-token": jwt(-60),
        "refresh-token": valid,
        ...config,
      }
      const write = (changes = {}) => {
        const user = { "auth-provider": { name: "oidc", config: { ...fields, ...changes } } }
        return folder.write(
          "config",
          `# Mine.\n${JSON.stringify(kubeconfigOf(server.cluster, user))}`,
        )
      }
      const sent = () => bearers(server).map((header) => issued.indexOf(header.slice(7)))
      return { choice: { kubeconfigPath: write() }, write, issuer, folder, sent }
    }

    it.each([true, false])("is refreshed with the same requests (%j)", async (takesHeader) => {
      const requests = []
      for (const client of [kubectl, kubeplan]) {
        const { choice, issuer, sent } = await setUp({ takesHeader })
        expect(await client(choice)).toBe(true)
        expect(sent()).toEqual([0])
        requests.push(issuer.received.map(({ url, body }) => [url, body.split("&").sort()]))
      }
      expect(requests[1]).toEqual(requests[0])
    })

    it("leaves kubectl logged in, and the rest of a linked file as it was", async () => {
      const { choice, folder, sent } = await setUp()
      const state = () => [
        statSync(choice.kubeconfigPath).mode,
        readFileSync(choice.kubeconfigPath, "utf8").replace(/e30[^"]*|CANARY-\d/g, ""),
      ]
      const before = state()
      symlinkSync(choice.kubeconfigPath, join(folder.dir, "link"))
      await kubeplan({ kubeconfigPath: join(folder.dir, "link") })
      expect(state()).toEqual(before)
      expect(readFileSync(choice.kubeconfigPath, "utf8")).toContain("CANARY-1")
      await kubectl(choice)
      expect(sent()).toEqual([0, 0])
    })

    it("is taken from the file when kubectl has refreshed it meanwhile", async () => {
      const { choice, sent } = await setUp()
      const { send } = openTransport(choice)
      await kubectl(choice)
      await send()
      expect(sent()).toEqual([0, 0])
    })

    const fromHost = ({ kubeconfigPath }) => {
      const kubeConfig = new KubeConfig()
      kubeConfig.loadFromFile(kubeconfigPath)
      return { kubeConfig }
    }
    it.each([
      ["a file", true, (choice) => choice],
      ["a file that need not change", false, (choice) => choice],
      ["a host's KubeConfig", true, fromHost],
    ])("is refreshed once at each expiry, from %s", async (_, rotates, from) => {
      const { choice, sent } = await setUp({ rotates })
      const before = readFileSync(choice.kubeconfigPath, "utf8")
      const { send } = openTransport(from(choice))
      await Promise.all([send(), send()])
      vi.setSystemTime(Date.now() + 600_000)
      await Promise.all([send(), send()])
      expect(sent()).toEqual([0, 0, 1, 1])
      const isUntouched = readFileSync(choice.kubeconfigPath, "utf8") === before
      expect(isUntouched).toBe(!rotates || from === fromHost)
    })

    it.each([
      [{ "refresh-token": "CANARY-spent" }, /answered 400 \(invalid_grant\)/],
      [{ "refresh-token": undefined }, /has no refresh-token/],
      [{ "idp-certificate-authority": undefined }, /TLS handshake/],
    ])("that cannot be refreshed says why, until a new login (%#)", async (config, cause) => {
      const { choice, write } = await setUp({ config })
      expect(await kubectl(choice)).toBe(false)
      const { failure, send } = openTransport(choice)
      const error = await failure()
      expect(error).toMatchObject({ reason: "credentials", message: expect.stringMatching(cause) })
      expect(inspect(error)).not.toMatch(/CANARY|cret/)
      write({ "id-token": jwt(600) })
      vi.setSystemTime(Date.now() + 11_000)
      expect(await send()).toMatchObject({ status: 200 })
    })
  })
})
