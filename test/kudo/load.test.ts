import { execFileSync } from "node:child_process"
import { symlinkSync, truncateSync } from "node:fs"
import { join } from "node:path"
import { gzipSync } from "node:zlib"
import { loadPackage, PackageError, renderPackage } from "kubeplan/kudo"
import { describe, expect, it } from "vitest"
import {
  archiveOf,
  configMapTemplate,
  filesOf,
  folderOf,
  packageOf,
  STORE,
} from "./support/packages.ts"

const templates = { "a.yaml": configMapTemplate("a") }
const simple = filesOf({ templates })
const rendered = async (path) => renderPackage(await loadPackage(path), { instance: "db" }).objects
const loadArchive = (bytes) => loadPackage(join(folderOf({ "p.tgz": bytes }), "p.tgz"))
const parentOf = (spec, operator = {}) => ({
  tasks: { child: { kind: "KudoOperator", ...spec } },
  operator,
})

describe("a folder", () => {
  it("is read as YAML 1.1, with numbers in text fields as text", async () => {
    const store = await loadPackage(`${STORE}/`)
    expect(store).toMatchObject({ name: "store", operatorVersion: "1.0.0", appVersion: "5.7" })
    const [server] = (await rendered(STORE)).filter(({ kind }) => kind === "StatefulSet")
    expect(server.spec.template.spec.volumes[0].configMap.defaultMode).toBe(493)
    expect(server.spec.template.spec.containers[0].volumeMounts[0].readOnly).toBe(true)
  })

  it("has templates at any depth, and ignores leftovers", async () => {
    const operator = await packageOf(
      { templates: { "deep/er/a.yaml": "", "b.yaml.tmpl": "" } },
      { "templates/a.yaml.bak": "{{", "templates-old/a.yaml": "{{", "templates/._a.yaml": "\0" },
    )
    expect([...operator.templates.keys()]).toEqual(["b.yaml.tmpl", "deep/er/a.yaml"])
  })

  it("may be saved on Windows", async () => {
    const windows = (text) => Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`, "utf16le")
    const files = Object.fromEntries(
      Object.entries(simple).map(([name, text]) => [name, windows(text)]),
    )
    expect(await rendered(folderOf(files))).toEqual(await rendered(folderOf(simple)))
  })

  it.each([
    [
      { operator: { apiVersion: "kudo.dev/v2" } },
      "operator.yaml: apiVersion must be kudo.dev/v1beta1",
    ],
    [{ operator: { name: null } }, "operator.yaml: name is missing"],
    [{ operator: { kubernetesVersion: null } }, "kubernetesVersion is missing"],
    [{ operator: { operatorVersion: "one" } }, 'operatorVersion "one" is not a version'],
    [{ operator: { plans: { deploy: { phases: {} } } } }, "plans.deploy.phases must be a list"],
    [
      { parameters: [{ name: "A", required: "maybe" }] },
      "params.yaml: parameters[0].required must be true",
    ],
    [{ tasks: { t: { kind: "Aply" } } }, 'unknown kind "Aply"; did you mean "Apply"?'],
    [{ tasks: { t: { kind: "Toggle" } } }, "a Toggle without spec.parameter"],
    [{ tasks: { t: { kind: "Pipe" } } }, "a Pipe without spec.pipe"],
    [
      { tasks: { t: { kind: "Apply", resources: ["b.yaml"] } } },
      'task "t" names b.yaml, which is not in',
    ],
    [{ templates: { "a.yml": "" } }, 'only files with ".yaml" in their name'],
    [{ tasks: { t: { kind: "Apply", resources: ["../params.yaml"] } } }, "leaves the package"],
    [{ tasks: { t: { kind: "Apply", resources: ["/a.yaml"] } } }, "leaves the package"],
  ])("is refused with %j", async (outline, message) => {
    const error = await packageOf(outline).catch((failure) => failure)
    expect(error).toBeInstanceOf(PackageError)
    expect(error.message).toContain(message)
  })

  it("is refused when it is no package", async () => {
    const folder = folderOf({ "operator.yaml": "name: a", "bad/operator.yaml": "a: 1\nb: [" })
    await expect(loadPackage(folder)).rejects.toThrow("needs params.yaml")
    await expect(loadPackage(join(folder, "bad"))).rejects.toThrow(/operator\.yaml:\d+: /)
    await expect(loadPackage(join(folder, "absent"))).rejects.toThrow("no such folder or file")
    await expect(loadPackage(join(folder, "operator.yaml"))).rejects.toThrow(
      "a package is a folder",
    )
  })

  it.each(["templates/b.yaml", "templates/more"])(
    "is refused when the link %s leaves it",
    async (link) => {
      const outside = folderOf({ "b.yaml": "private" })
      const folder = folderOf(simple)
      symlinkSync(link.endsWith(".yaml") ? join(outside, "b.yaml") : outside, join(folder, link))
      await expect(loadPackage(folder)).rejects.toThrow(`${link}: this link leaves the package`)
    },
  )

  it("follows a link that stays inside, but not round in a circle", async () => {
    const folder = folderOf({ ...simple, "common/b.yaml": "shared" })
    symlinkSync("../common/b.yaml", join(folder, "templates/b.yaml"))
    expect((await loadPackage(folder)).templates.get("b.yaml")).toBe("shared")
    symlinkSync(".", join(folder, "templates/again"))
    await expect(loadPackage(folder)).rejects.toThrow("leads back to its own folder")
  })

  it("is refused with a huge file, or one that would never end", async () => {
    const [huge, endless] = [folderOf(simple), folderOf(simple)]
    truncateSync(join(huge, "templates/a.yaml"), 33 * 1024 * 1024)
    await expect(loadPackage(huge)).rejects.toThrow("limit of 32 MiB")
    execFileSync("mkfifo", [join(endless, "templates/b.yaml")])
    await expect(loadPackage(endless)).rejects.toThrow("not a regular file")
  })
})

describe("an archive", () => {
  it.each([
    ["with a ./ prefix", [STORE, "."]],
    ["with bare names", [STORE, "operator.yaml", "params.yaml", "templates", "cache"]],
    ["wrapped in its folder", [join(STORE, ".."), "store"]],
  ])("made by tar %s renders as the folder does", async (_, args) => {
    const archive = join(folderOf({}), "store.tgz")
    execFileSync("tar", ["-czf", archive, "-C", ...args])
    expect(await rendered(archive)).toEqual(await rendered(STORE))
  })

  it.each([
    [{ name: "../x" }, 'the entry "../x" leaves the package'],
    [{ name: "/x" }, 'the entry "/x" leaves the package'],
    [{ name: "templates/b.yaml", type: "symlink", linkname: "../../x" }, "leaves the package"],
    [{ name: "templates/b.yaml", type: "symlink", linkname: "/x" }, "leaves the package"],
    [{ name: "templates/b.yaml", type: "link", linkname: "../x" }, "leaves the package"],
  ])("is refused with the entry %j", async (header, message) => {
    await expect(loadArchive(await archiveOf(simple, [header]))).rejects.toThrow(message)
  })

  it("is refused when it is a bomb", async () => {
    const member = gzipSync(Buffer.alloc(8 * 1024 * 1024))
    await expect(loadArchive(Buffer.concat(Array(500).fill(member)))).rejects.toThrow(
      "limit of 32 MiB",
    )
    const many = Array.from({ length: 5001 }, (_, index) => ({
      name: `d${index}/`,
      type: "directory",
    }))
    await expect(loadArchive(await archiveOf(simple, many))).rejects.toThrow("limit of 5000 files")
  })

  it("is refused when it is damaged", async () => {
    const whole = await archiveOf(simple)
    for (const bytes of [whole.subarray(0, -20), gzipSync("x".repeat(2000)), Buffer.from("PK")]) {
      await expect(loadArchive(bytes)).rejects.toThrow("p.tgz: this is not a whole .tgz archive")
    }
  })

  it("keeps its children inside it", async () => {
    const inner = {
      ...filesOf(parentOf({ package: "./inner.tgz" })),
      "inner.tgz": await archiveOf(simple),
    }
    expect((await loadArchive(await archiveOf(inner))).children.get("child").name).toBe("demo")
    const escaping = await archiveOf(filesOf(parentOf({ package: "../other" })))
    await expect(loadArchive(escaping)).rejects.toThrow("../other leaves the archive")
  })
})

describe("children", () => {
  it("are refused in a cycle", async () => {
    const folder = folderOf({
      ...filesOf(parentOf({ package: "../b" }, { name: "a" }), "a"),
      ...filesOf(parentOf({ package: "../a/" }, { name: "b" }), "b"),
    })
    await expect(loadPackage(join(folder, "a"))).rejects.toThrow("form a cycle: a -> b -> a")
    const selfish = await archiveOf(filesOf(parentOf({ package: "./" })))
    await expect(loadArchive(selfish)).rejects.toThrow("form a cycle: demo -> demo")
  })

  it("are refused when they multiply", async () => {
    const level = (n) => {
      const task = { kind: "KudoOperator", package: `../${n + 1}` }
      return filesOf({ tasks: n < 9 ? { a: task, b: task, c: task, d: task } : {} }, `${n}`)
    }
    const folder = folderOf(Object.assign({}, ...Array.from({ length: 10 }, (_, n) => level(n))))
    await expect(loadPackage(join(folder, "0"))).rejects.toThrow("limit of 100 in all")
  })

  it("are found by name: the highest appVersion, then operatorVersion, unless pinned", async () => {
    const version = (operatorVersion, appVersion, folder) =>
      filesOf({ operator: { name: "db", operatorVersion, appVersion } }, folder)
    const packages = folderOf({
      ...version("3.0.0", "1.9", "db/old/operator"),
      ...version("2.0.0-rc.1", "1.10", "db/next"),
      "db-1.10_2.0.0.tgz": await archiveOf(version("2.0.0", "1.10")),
      "unrelated/operator.yaml": "[",
    })
    const find = async (pins) => {
      const parent = folderOf(filesOf(parentOf({ package: "db", ...pins })))
      return (await loadPackage(parent, { packages })).children.get("child").operatorVersion
    }
    expect(await find({})).toBe("2.0.0")
    expect(await find({ appVersion: "1.9.0" })).toBe("3.0.0")
    expect(await find({ operatorVersion: "2.0.0-rc.1" })).toBe("2.0.0-rc.1")
    await expect(find({ operatorVersion: "9" })).rejects.toThrow(
      /db 9 is not in .*; it has db 2\.0\.0/,
    )
  })

  it("are reported by render when they cannot be looked for", async () => {
    const { warnings } = renderPackage(await packageOf(parentOf({ package: "db" })), {
      instance: "a",
    })
    expect(warnings).toEqual([expect.stringContaining("db needs a folder of packages")])
  })
})
