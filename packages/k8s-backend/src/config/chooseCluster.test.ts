import { mkdirSync, writeFileSync } from "node:fs"
import { delimiter, join } from "node:path"
import { inspect } from "node:util"
import { describe, expect, it } from "vitest"
import {
  kubeconfigOf,
  scratchFolder,
  writeKubeconfig,
} from "../../../../test/support/mockServer.ts"
import { realCluster } from "../realCluster.ts"
import { chooseCluster } from "./chooseCluster.ts"

// Nothing here opens a connection.
const server = "https://api.shop.invalid:6443"

function machine() {
  const folder = scratchFolder()
  const choose = (choice = {}, variables = {}) =>
    chooseCluster(choice, { variables, home: folder.dir, serviceAccountDir: folder.dir })
  return { ...folder, choose }
}

function errorOf(action: () => unknown) {
  try {
    action()
  } catch (error) {
    return error
  }
  throw new Error("nothing was thrown")
}

const inPod = { KUBERNETES_SERVICE_HOST: "::1", KUBERNETES_SERVICE_PORT: "6443" }

it("prefers the path, then KUBECONFIG, then the home folder, then the pod", () => {
  const { dir, write, choose } = machine()
  const file = (name: string, host: string) =>
    write(name, kubeconfigOf({ server: `https://${host}.invalid` }))
  write("token", "t")
  write("ca.crt", "-----END CERTIFICATE-----")
  expect(choose({}, inPod).server.host).toBe("[::1]:6443")
  mkdirSync(join(dir, ".kube"))
  file(".kube/config", "home")
  expect(choose({}, inPod).server.host).toBe("home.invalid")
  const variables = { KUBECONFIG: file("listed", "listed") }
  expect(choose({}, variables).server.host).toBe("listed.invalid")
  expect(choose({ kubeconfigPath: file("given", "given") }, variables).server.host).toBe(
    "given.invalid",
  )
})

it("merges the files of KUBECONFIG, the first to speak winning", async () => {
  const { dir, write, choose } = machine()
  const other = scratchFolder()
  other.write("token", "from-the-second")
  const first = write("first", {
    clusters: [{ name: "test", cluster: { server } }],
    contexts: [{ name: "shop", context: { cluster: "test", user: "test", namespace: "shop" } }],
  })
  const second = other.write(
    "second",
    kubeconfigOf({ server: "https://loser.invalid" }, { tokenFile: "token" }),
  )
  const files = [
    join(dir, "missing"),
    write("empty", ""),
    first,
    "",
    second,
    write("last", "current-context: shop"),
  ]
  const variables = { KUBECONFIG: files.join(delimiter) }
  const config = choose({}, variables)
  expect([config.server.origin, config.namespace]).toEqual([server, "default"])
  expect((await config.credentials({})).headers).toEqual({
    authorization: "Bearer from-the-second",
  })
  expect(choose({ context: "shop" }, variables).namespace).toBe("shop")
  expect(choose({ context: "shop", namespace: "mine" }, variables).namespace).toBe("mine")
})

it.each([
  ["UTF-8 with a mark", (text) => Buffer.from(`\uFEFF${text}`)],
  ["UTF-16LE", (text) => Buffer.from(`\uFEFF${text}`, "utf16le")],
  ["UTF-16BE", (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16()],
  ["Latin-1", (text) => Buffer.from(text, "latin1")],
])("reads a kubeconfig and the files that it names in %s", async (_, encode) => {
  const { dir, choose } = machine()
  const kubeconfig = kubeconfigOf({ server, "certificate-authority": "ca" }, { tokenFile: "token" })
  writeFileSync(join(dir, "config"), encode(`# café\r\n${JSON.stringify(kubeconfig)}`))
  writeFileSync(join(dir, "token"), encode("secret\r\n"))
  writeFileSync(join(dir, "ca"), encode("-----END CERTIFICATE-----\r"))
  expect(await choose({ kubeconfigPath: join(dir, "config") }).credentials({})).toMatchObject({
    headers: { authorization: "Bearer secret" },
    tls: { ca: "-----END CERTIFICATE-----\n" },
  })
})

it("says so when no cluster is configured, and never falls back to localhost", () => {
  const { dir, write, choose } = machine()
  expect(errorOf(() => choose({}, inPod))).toMatchObject({
    _tag: "NoClusterConfigured",
    searched: [join(dir, ".kube", "config")],
  })
  const madeUp = { getCurrentCluster: () => ({ name: "cluster", server: "http://localhost:8080" }) }
  for (const choice of [
    { kubeconfigPath: write("empty", "") },
    { kubeConfig: madeUp },
    { kubeConfig: { getCurrentCluster: () => null } },
  ]) {
    expect(errorOf(() => choose(choice))._tag).toBe("NoClusterConfigured")
  }
})

describe("a bad kubeconfig is refused by name, without being quoted", () => {
  function expectRefusal(choice, cause: RegExp) {
    const error = errorOf(() => machine().choose(choice))
    expect(error).toMatchObject({ _tag: "KubeconfigError", message: expect.stringMatching(cause) })
    expect(error.message).toContain(choice.kubeconfigPath)
    expect(inspect(error)).not.toMatch(/CANARY/)
  }

  it.each([
    ["users:\n- user: {token: CANARY\n  x", /not valid YAML \(line \d\)/],
    ["```yaml\nkind: CANARY\n```", /\(line 1\): a Markdown code fence/],
    ["kind:\u00a0CANARY\nusers: []", /\(line 1\): a no-break space/],
    ["users:\n- user:\n\ttoken: CANARY", /\(line 3\): tab characters/],
    ["CANARY", /not a kubeconfig/],
    ["clusters: CANARY", /clusters must be a list of maps/],
    ["current-context: gone\ncontexts: [{name: here}]", /no context "gone" \(defined: "here"\)/],
    [{ ...kubeconfigOf({ server }), users: [] }, /no user "test"/],
  ])("as a file (%#)", (content, cause) => {
    expectRefusal({ kubeconfigPath: scratchFolder().write("config", content) }, cause)
  })

  const pem = btoa("-----END CANARY-----")
  it.each([
    [{}, {}, /cluster "test": has no server/],
    [{ server: "ftp://ann:CANARY@x.invalid" }, {}, /server must be an https or http URL/],
    [{ server, "proxy-url": "ftp://ann:CANARY@x.invalid" }, {}, /proxy-url must be/],
    [{ server, "insecure-skip-tls-verify": "false" }, {}, /must be true or false/],
    [{ server, "certificate-authority": "gone" }, {}, /cannot read the certificate-authority/],
    [{ server, "certificate-authority-data": btoa("CANARY") }, {}, /not in PEM format/],
    [{ server }, { "client-certificate-data": pem }, /no client-key/],
    [{ server }, { "client-certificate-data": pem, "client-key-data": pem }, /not a valid pair/],
    [{ server }, { tokenFile: "gone" }, /user "test": cannot read the tokenFile/],
    [{ server }, { token: "CANARY\nX" }, /characters that a header cannot carry/],
    [{ server }, { "as-groups": ["g"] }, /need a user/],
    [{ server }, { as: "ann " }, /surrounding spaces/],
    [{ server }, { exec: { command: "x" } }, /exec: apiVersion must be/],
    [{ server }, { "auth-provider": { name: "other" } }, /name must be one of/],
  ])("in an entry (%#)", (cluster, user, cause) =>
    expectRefusal(writeKubeconfig(cluster, user), cause),
  )

  it("as a path", () => {
    const { dir } = scratchFolder()
    expectRefusal({ kubeconfigPath: join(dir, "gone") }, /does not exist/)
    expectRefusal({ kubeconfigPath: dir }, /cannot be read \(EISDIR\)/)
    expectRefusal({ kubeconfigPath: "" }, /path is empty/)
  })
})

it.each([
  ["", true],
  ["other.invalid, hop.invalid,shop.invalid:443", true],
  ["*", false],
  ["shop.invalid", false],
  ["x, .SHOP.invalid", false],
  ["*.invalid:6443", false],
])("takes its proxy from the environment, with NO_PROXY=%j", (NO_PROXY, isProxied) => {
  const { proxy } = machine().choose(writeKubeconfig({ server }), {
    https_proxy: "proxy.invalid:3128",
    NO_PROXY,
  })
  expect(proxy?.origin).toBe(isProxied ? "http://proxy.invalid:3128" : undefined)
})

it.each([
  ["192.0.2.1", false],
  ["198.51.100.1", true],
  ["127.0.0.5", false],
  ["localhost", false],
  ["[::1]", false],
])("exempts loopback and address ranges from that proxy (%s)", (host, isProxied) => {
  const variables = { HTTPS_PROXY: "proxy.invalid", NO_PROXY: "192.0.2.0/24" }
  const { proxy } = machine().choose(writeKubeconfig({ server: `https://${host}` }), variables)
  expect(proxy !== undefined).toBe(isProxied)
})

it.each([
  { concurrency: 0 },
  { concurrency: NaN },
  { requestTimeoutMs: -1 },
  { userAgent: "a\nb" },
])("refuses the option %j", (option) => {
  const options = { ...writeKubeconfig({ server }), ...option }
  expect(() => realCluster(options)).toThrow(Object.keys(option)[0])
})
