import { Effect, Fiber } from "effect"
import { PodExec } from "kubeplan"
import { realCluster } from "kubeplan/k8s"
import { afterAll, beforeAll, expect, it } from "vitest"
import { LEGACY_VERSION } from "../support/binaries.ts"
import { eventually } from "../support/eventually.ts"
import { type Kubelet, startKubelet } from "../support/kubelet.ts"
import { pods } from "../support/objects.ts"
import { describeOnRealServer } from "../support/suites.ts"

const bytes = Uint8Array.from({ length: 300_000 }, (_, index) => index % 251)

const outcomes = {
  cat: { stdout: bytes, stderr: "note" },
  false: { stderr: "no", exitCode: 3 },
  missing: { failure: 'exec: "missing": executable file not found in $PATH' },
  drop: "drop",
  hang: new Promise(() => {}),
}

for (const version of [undefined, LEGACY_VERSION]) {
  describeOnRealServer(`pod exec${version ? ` on ${version}` : ""}`, { version }, (plane) => {
    let kubelet: Kubelet
    beforeAll(async () => {
      kubelet = await startKubelet(plane(), ({ command }) => outcomes[command[0]])
      const input = {
        apiVersion: "v1",
        kind: "Pod",
        metadata: { name: "p" },
        spec: pods().template.spec,
      }
      await plane().kubectl(["create", "--validate=false", "-f", "-"], { input })
      await kubelet.bind("default", "p")
    })
    afterAll(() => kubelet?.stop())

    const exec = (command: Array<string>, request = {}, user = "admin") =>
      PodExec.use((service) =>
        service.exec({ namespace: "default", pod: "p", container: "main", command, ...request }),
      ).pipe(Effect.provide(realCluster({ kubeconfigPath: plane().kubeconfigs[user] }).layer))
    const failure = (...args: Parameters<typeof exec>) =>
      Effect.runPromise(Effect.flip(exec(...args)))

    it("passes the command on, and gives its output byte for byte", async () => {
      const command = ["cat", "a file&b=c", "é"]
      const { exitCode, stdout, stderr } = await Effect.runPromise(exec(command))
      expect([exitCode, Buffer.compare(stdout, bytes), Buffer.from(stderr).toString()]).toEqual([
        0,
        0,
        "note",
      ])
      expect(kubelet.calls.at(-1)).toEqual({
        namespace: "default",
        pod: "p",
        container: "main",
        command,
      })
    })

    it("gives a non-zero exit as a result", async () => {
      expect(await Effect.runPromise(exec(["false"]))).toMatchObject({ exitCode: 3 })
    })

    it("says why a command could not run", async () => {
      expect(await failure(["cat"], { pod: "absent" })).toMatchObject({ _tag: "NotFound" })
      expect(await failure(["cat"], { pod: ".." })).toMatchObject({ _tag: "InvalidObject" })
      expect(await failure(["cat"], {}, "limited")).toMatchObject({ _tag: "Forbidden" })
      expect((await failure(["cat"], { container: "other" })).message).toMatch(/other is not valid/)
      expect(await failure(["missing"])).toMatchObject({ _tag: "Rejected" })
      expect(await failure(["cat"], { maxOutputBytes: 1000 })).toMatchObject({ _tag: "Rejected" })
    })

    it("never takes a dropped connection for success", async () => {
      expect(await failure(["drop"])).toMatchObject({ _tag: "Unavailable" })
    })

    it("closes its connection when it is interrupted", async () => {
      const fiber = Effect.runFork(exec(["hang"]))
      await eventually(() => kubelet.calls.at(-1)?.command[0] === "hang")
      await Effect.runPromise(Fiber.interrupt(fiber))
      await eventually(() => kubelet.openConnections() === 0)
    })
  })
}
