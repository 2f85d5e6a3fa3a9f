import { Effect, Layer } from "effect"
import { Cluster } from "kubeplan"
import { expect, it } from "vitest"
import { onFake, operationsOn, writesOf } from "./support/onFake.ts"
import { pipePackage } from "./support/packages.ts"

const PREFIX = "db.deploy.main.makeit.makeit"
const file = { file: "/out/.key", kind: "Secret", key: "my_Key" }
const env = { envFile: "/out/env", kind: "ConfigMap", key: "env" }

it("stores each kind of file, tells templates the names, and deletes the pod", async () => {
  const files = {
    "/out/.key": Uint8Array.of(0, 255),
    "/out/env": '\uFEFF# note\n\n  A=b=c \r\nB="quoted"\nEMPTY=\n',
  }
  let pod
  const { run, get } = onFake({
    exec: ({ command, pod: name }) => ((pod = get("Pod", name)), { stdout: files[command.at(-1)] }),
  })
  await run(
    await pipePackage(
      file,
      env,
      { ...file, kind: "ConfigMap", key: "c" },
      { ...env, kind: "Secret", key: "s" },
    ),
  )
  expect(get("Secret", `${PREFIX}.mykey`)).toMatchObject({
    type: "Opaque",
    data: { ".key": "AP8=" },
  })
  expect(get("ConfigMap", `${PREFIX}.c`).binaryData).toEqual({ ".key": "AP8=" })
  expect(get("ConfigMap", `${PREFIX}.env`).data).toEqual({ A: "b=c ", B: '"quoted"', EMPTY: "" })
  expect(get("Secret", `${PREFIX}.s`).data.A).toBe(btoa("b=c "))
  expect(get("Secret", `${PREFIX}.s`).metadata.labels.heritage).toBe("kudo")
  expect(get("ConfigMap", "names").data.value).toContain(`${PREFIX}.mykey`)
  expect(pod.metadata.annotations["kudo.dev/pipepod"]).toBe("true")
  expect(pod.spec).toMatchObject({
    restartPolicy: "OnFailure",
    containers: [{ name: "waiter", image: "busybox", volumeMounts: [{ mountPath: "/out" }] }],
  })
  expect(get("Pod", `${PREFIX}.pipepod`)).toBeUndefined()
})

it("waits for the pod even when told not to wait, and outlasts a dropped connection", async () => {
  let calls = 0
  const { run, cluster } = onFake({
    workloads: { readyAfter: "30 seconds" },
    exec: () => ({ stdout: `${++calls}` }),
  })
  cluster.fail({ verb: "create", kind: "Pod", times: 2, as: "connection-refused" })
  expect(writesOf(await run(await pipePackage(file), {}, { wait: false }))).toContain(
    `created Secret/${PREFIX}.mykey`,
  )
  expect(calls).toBe(1)
})

it("does not make its files again when a later task is resumed", async () => {
  let calls = 0
  const { run, cluster } = onFake({ exec: () => ({ stdout: `${++calls}` }) })
  const operator = await pipePackage(file)
  cluster.deny({ verb: "write", name: "names" })
  await expect(run(operator)).rejects.toMatchObject({ _tag: "Forbidden" })
  cluster.clearFaults()
  await run(operator)
  expect(calls).toBe(1)
})

it.each([
  [file, { exitCode: 1 }, "it is missing or unreadable"],
  [file, { stdout: new Uint8Array(1024 * 1024 + 1) }, "it is larger than 1 MiB"],
  [env, { stdout: "A=1\nhunter2" }, "line 2 is not NAME=VALUE"],
  [env, { stdout: "1hunter2=a" }, "line 1 is not NAME=VALUE"],
  [env, { stdout: Uint8Array.of(255) }, "it is not UTF-8"],
])(
  "fails for good on a bad file, and retries with a new pod (%#)",
  async (entry, result, message) => {
    let outcome = result
    const { run, inspect, cluster } = onFake({ exec: () => outcome })
    const operator = await pipePackage(entry)
    const error = await run(operator).catch((failure) => failure)
    expect(error.message).toContain(`in Pod default/${PREFIX}.pipepod: ${message}`)
    expect(error.message).not.toContain("hunter2")
    expect((await inspect()).status.state).toBe("Failed")
    outcome = { stdout: "A=1" }
    expect(writesOf(await run(operator))).toContain(`deleted Pod/${PREFIX}.pipepod`)
    const creations = cluster.requests({ kind: "Pod", verb: "apply" })
    expect(creations.map(({ status }) => status)).toEqual([201, 201])
  },
)

it("is refused before any write on a backend without exec", async () => {
  const { cluster, added } = onFake()
  const onlyCluster = Layer.effect(Cluster, Effect.service(Cluster)).pipe(
    Layer.provide(cluster.layer),
  )
  const { run } = operationsOn({ layer: onlyCluster })
  await expect(run(await pipePackage(file))).rejects.toThrow("needs the PodExec service")
  expect(added()).toEqual([])
})

it("is left out of a dry run, which says so", async () => {
  const { uncheckedTasks } = await onFake().diff(await pipePackage(file))
  expect(uncheckedTasks).toEqual(["main/Make-It/Make-It"])
})
