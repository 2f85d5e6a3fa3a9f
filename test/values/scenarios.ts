import { Effect } from "effect"
import { Cluster, formatDiff, Plan, Task, Value } from "kubeplan"
import { describe, expect, it } from "vitest"
import { actions, type Open } from "../engine/world.ts"
import { configMap, deployment, secret, service } from "../support/objects.ts"

const set = "app"
const prune = Task.prune("prune")
const dataOf = (name, key = "k") => Value.from(configMap(name), (live) => live.data?.[key])
const states = ({ status }) => Object.fromEntries(status.tasks.map((it) => [it.name, it.state]))
const decoded = (live, key) => Buffer.from(live.data[key], "base64").toString()
const markOf = (live) => live.spec.template.metadata.annotations["kubeplan.dev/restart-on"]
const everything = (value) =>
  JSON.stringify(value, (_, it) =>
    it instanceof Error ? [Object.entries(it), it.message, it.stack, it.cause] : it,
  )

export function valueScenarios(open: Open) {
  describe("a value from an object", () => {
    const address = Value.from(service("db"), (live) => live.spec.clusterIP)
    const config = Task.apply(
      "config",
      Value.map(address, (ip) => [configMap("config", { ip })]),
    )

    it.each([
      ["serial", [Task.apply("service", [service("db")]), config]],
      ["parallel", [config, Task.apply("service", [service("db")])]],
    ])("reaches the next task in one %s pass", async (strategy, tasks) => {
      const world = await open()
      const pass = await world.reconcile(Plan.make("plan", tasks, { strategy }), { set })
      expect(pass.status.state).toBe("Complete")
      const { spec } = await world.get(service("db"))
      expect((await world.get(configMap("config"))).data).toEqual({ ip: spec.clusterIP })
      expect(pass.watch).toEqual([
        { apiVersion: "v1", kind: "Service", namespace: world.namespace, name: "db" },
      ])
    })

    it.each([{ set }, {}])("is applied again when it changes, with %o", async (options) => {
      const world = await open()
      const plan = [
        Task.apply(
          "copy",
          Value.map(dataOf("source"), (k) => [configMap("copy", { k })]),
        ),
      ]
      const waiting = await world.reconcile(plan, options)
      expect(waiting.status.tasks[0]).toMatchObject({
        state: "Waiting",
        message: `ConfigMap ${world.namespace}/source: does not exist yet`,
      })
      let { status } = waiting
      for (const k of ["1", "", "1"]) {
        await world.applyAs("user", configMap("source", { k }))
        ;({ status } = await world.reconcile(plan, { ...options, status }))
        expect(status.state).toBe("Complete")
        expect((await world.get(configMap("copy"))).data).toEqual({ k })
      }
      const idle = await world.reconcile(plan, { ...options, status })
      expect(idle.status).toEqual(status)
      expect(actions(idle)).toEqual({ copy: "unchanged" })
    })

    it("prunes what an earlier value made, and nothing while it is unknown", async () => {
      const world = await open()
      const plan = [
        Task.toggle("old", false, [configMap("made-a")]),
        Task.apply(
          "made",
          Value.map(dataOf("source"), (k) => [configMap(`made-${k}`)]),
        ),
        prune,
      ]
      await world.applyAs("user", configMap("source", { k: "a" }))
      await world.run(plan, { set })
      await world.remove(configMap("source"))
      const { status, changes } = await world.reconcile(plan, { set })
      expect(states({ status })).toEqual({ old: "Done", made: "Waiting", prune: "Pending" })
      expect(changes).toMatchObject([{ action: "skipped", reason: 'the task "made" wants it' }])
      expect(Object.values(actions(await world.diff(plan, { set })))).toEqual(["skipped"])

      await world.applyAs("user", configMap("source", { k: "b" }))
      const second = await world.run(plan, { set, status })
      expect(actions(second)).toEqual({ "made-a": "deleted", "made-b": "created" })
      await world.applyAs("user", configMap("source", { k: "c" }))
      const third = await world.run(plan, { set, status: second.status })
      expect(actions(third)).toEqual({
        "made-a": "skipped",
        "made-b": "deleted",
        "made-c": "created",
      })
      expect(third.changes[0].reason).toContain("there is nothing to turn off")
    })

    it("names in a diff what the run may prune once a value is known", async () => {
      const world = await open()
      const copy = (name) => Task.apply(name, [Value.map(address, (ip) => configMap(name, { ip }))])
      const db = Task.apply("service", [service("db")])
      const custom = Task.custom("custom", ({ apply }) => apply([configMap("custom")]))
      await world.run([db, copy("stays"), copy("goes"), custom, prune], { set })
      await world.remove(service("db"))
      const plan = [db, copy("stays"), prune]
      const diff = await world.diff(plan, { set })
      expect(actions(diff)).toEqual({ db: "created", goes: "skipped", custom: "skipped" })
      expect(formatDiff(diff)).toContain(
        'goes skipped (a run may prune it, unless the task "stays"',
      )
      const run = await world.run(plan, { set })
      expect(actions(run)).toMatchObject({ goes: "deleted", custom: "deleted" })
    })

    it("leaves what a task of another name made, until the value is known", async () => {
      const world = await open()
      const made = Value.map(dataOf("source"), (k) => k.split("").map((it) => configMap(it)))
      await world.applyAs("user", configMap("source", { k: "ab" }))
      await world.run([Task.apply("before", made), prune], { set })
      await world.remove(configMap("source"))
      const plan = [Task.toggle("old", false, [configMap("a")]), Task.apply("after", made), prune]
      expect(actions(await world.diff(plan, { set }))).toEqual({ a: "skipped", b: "skipped" })
      expect(actions(await world.reconcile(plan, { set }))).toEqual({ a: "skipped" })
      await world.applyAs("user", configMap("source", { k: "c" }))
      expect(actions(await world.run(plan, { set }))).toEqual({
        a: "deleted",
        b: "deleted",
        c: "created",
      })
    })

    it("can stand in a list beside fixed objects", async () => {
      const world = await open()
      const made = Value.map(dataOf("source"), (k) => configMap(`made-${k}`))
      const run = (isOn) =>
        world.run([Task.toggle("t", isOn, [configMap("fixed"), made]), prune], { set })
      await world.applyAs("user", configMap("source", { k: "a" }))
      expect(actions(await run(true))).toEqual({ fixed: "created", "made-a": "created" })
      await world.applyAs("user", configMap("source", { k: "b" }))
      expect(actions(await run(true))).toEqual({
        fixed: "unchanged",
        "made-a": "deleted",
        "made-b": "created",
      })
      expect(actions(await run(false))).toEqual({ fixed: "deleted", "made-b": "deleted" })
    })

    it("is not complete until a task beside it has had its effect", async () => {
      const world = await open()
      const link = (from, to) =>
        Task.apply(
          to,
          Value.map(dataOf(from), (k) => [configMap(to, { k })]),
        )
      const plan = Plan.make("plan", [link("b", "c"), link("a", "b")], { strategy: "parallel" })
      for (const k of ["1", "2"]) {
        await world.applyAs("user", configMap("a", { k }))
        expect((await world.reconcile(plan, { set })).status.state).toBe("Complete")
        expect((await world.get(configMap("c"))).data).toEqual({ k })
      }
    })

    it.each([
      ["Set", (k) => new Set([k]), (set) => [...set][0]],
      ["Map", (k) => new Map([["k", k]]), (map) => map.get("k")],
      ["bigint", (k) => BigInt(k), String],
      ["RegExp", (k) => new RegExp(k), (pattern) => pattern.source],
      ["function in a field", (k) => ({ read: () => k }), (it) => it.read()],
      ["cycle", (k) => ((it) => Object.assign(it, { self: it }))({ k }), (it) => it.k],
    ])("notices a change in what is selected as a %s", async (_, wrap, unwrap) => {
      const world = await open()
      const selected = Value.from(configMap("b"), (live) => wrap(live.data.k))
      const toC = Value.map(selected, (it) => [configMap("c", { k: unwrap(it) })])
      const toB = Value.map(dataOf("a"), (k) => [configMap("b", { k })])
      await world.applyAs("user", configMap("a", { k: "2" }))
      await world.applyAs("kubeplan", configMap("b", { k: "1" }))
      await world.reconcile([Task.apply("c", toC), Task.apply("b", toB)])
      expect((await world.get(configMap("c"))).data).toEqual({ k: "2" })
    })

    it("does not call a task complete that keeps changing its own source", async () => {
      const world = await open()
      await world.applyAs("kubeplan", configMap("count", { k: "0" }))
      const next = Value.map(dataOf("count"), (k) => [configMap("count", { k: `${+k + 1}` })])
      const { status, requeueAfter } = await world.reconcile([Task.apply("count", next)])
      expect(status.tasks[0]).toMatchObject({ state: "Waiting", message: /changed again/ })
      expect(requeueAfter).toBe(1000)
    })

    it("keeps a source that the plan no longer applies and still reads", async () => {
      const world = await open()
      const copy = Task.apply(
        "copy",
        Value.map(dataOf("source"), (k) => [configMap("copy", { k })]),
      )
      await world.run([Task.apply("source", [configMap("source")]), copy, prune], { set })
      await world.run([copy, prune], { set })
      expect(await world.exists(configMap("source"))).toBe(true)
    })

    it("refuses a source that only a later value makes", async () => {
      const world = await open()
      const error = await world.fails(
        [Task.apply("server", [deployment("web")], { restartOn: [configMap("config")] }), config],
        { set },
      )
      expect(error._tag).toBe("InvalidPlan")
      expect(error.message).toContain('put "config" before it')
    })

    it("names the task whose function throws, and recovers with the source", async () => {
      const world = await open()
      const parsed = Value.map(dataOf("source"), (k) => [configMap("copy", JSON.parse(k))])
      await world.applyAs("user", configMap("source", { k: "{" }))
      const failed = await world.reconcile([Task.apply("parse", parsed)], { set })
      expect(failed.status.tasks[0].message).toMatch(/^task "parse" failed: .*Value.map threw Syn/)
      await world.applyAs("user", configMap("source", { k: "{}" }))
      const mended = await world.run([Task.apply("parse", parsed)], { set, status: failed.status })
      expect(actions(mended)).toEqual({ copy: "created" })
    })

    it("from a Secret leaves the names of list items in a reason", async () => {
      const world = await open()
      await world.applyAs("user", secret("login", { password: "correct-horse" }))
      const withVariable = (source) => {
        const web = deployment("web")
        web.spec.template.spec.containers[0].env = [{ name: "PASSWORD", ...source }]
        return web
      }
      const objects = Value.map(Value.secret("login", "password"), (value) => [
        withVariable({ value }),
      ])
      const plan = [Task.apply("web", objects, { wait: false })]
      await world.run(plan, { set })
      const { spec } = withVariable({ valueFrom: { secretKeyRef: { name: "s", key: "k" } } })
      await world.patchAs("person", deployment("web"), { spec })
      const { changes } = await world.run(plan, { set })
      expect(changes[0].reason).toContain('[name="main"].env[name="PASSWORD"].valueFrom')
    })

    it("shows in a diff as not yet known, or as it will be", async () => {
      const world = await open()
      const port = Value.from(service("db"), (live) => live.spec.ports[0].port)
      const plan = [
        Task.apply("service", [service("db")]),
        config,
        Task.apply(
          "port",
          Value.map(port, (it) => [configMap("port", { port: `${it}` })]),
        ),
        Task.apply("server", [deployment("web")], {
          restartOn: [configMap("config")],
          wait: false,
        }),
        prune,
      ]
      const diff = await world.diff(plan, { set })
      expect(world.takeWrites()).toEqual([])
      expect(actions(diff)).toEqual({ db: "created", port: "created", web: "created" })
      expect(diff.uncheckedTasks).toEqual(["config"])
      expect(formatDiff(diff)).toContain('? task "config" needs a value that is not yet known')
      expect(formatDiff(diff)).toContain('"kubeplan.dev/restart-on": "(not yet known)"')
      await world.run(plan, { set })
      expect(await world.diff(plan, { set })).toMatchObject({
        hasChanges: false,
        uncheckedTasks: [],
      })
    })
  })

  describe("a switch from a value", () => {
    it("follows a kind as it comes and goes", async () => {
      const world = await open()
      const served = Value.served(world.widget("w"))
      const plan = [
        Task.toggle(
          "plain",
          Value.map(served, (it) => !it),
          [configMap("plain"), configMap("both")],
        ),
        Task.toggle("widget", served, [world.widget("w"), configMap("both")]),
      ]
      const first = await world.run(plan, { set })
      const { uid } = (await world.get(configMap("both"))).metadata
      await world.install(world.crd())
      const second = await world.run(plan, { set, status: first.status })
      expect(actions(second)).toMatchObject({ plain: "deleted", w: "created" })
      await world.uninstall(world.crd())
      const third = await world.run(plan, { set, status: second.status })
      expect(actions(third)).toMatchObject({ plain: "created", w: "skipped" })
      expect((await world.get(configMap("both"))).metadata.uid).toBe(uid)
    })

    it.each(["serial", "parallel"])(
      "deletes a shared object once all are off, in %s",
      async (strategy) => {
        const world = await open()
        const isOn = Value.map(dataOf("source"), (k) => k === "on")
        const toggles = ["a", "b"].map((name) => Task.toggle(name, isOn, [configMap("shared")]))
        for (const k of ["on", "off"]) {
          await world.applyAs("user", configMap("source", { k }))
          await world.run(Plan.make("plan", toggles, { strategy }), { set })
          expect(await world.exists(configMap("shared"))).toBe(k === "on")
        }
      },
    )

    it("deletes what a later task lets go of in the same pass, with no prune", async () => {
      const world = await open()
      const made = Value.map(dataOf("source"), (k) => (k === "on" ? [configMap("a")] : []))
      const plan = [Task.toggle("old", false, [configMap("a")]), Task.apply("new", made)]
      let status
      for (const k of ["on", "off"]) {
        await world.applyAs("user", configMap("source", { k }))
        ;({ status } = await world.reconcile(plan, { set, status }))
        expect(await world.exists(configMap("a"))).toBe(k === "on")
      }
    })

    it("when off, needs its objects only if it has applied some", async () => {
      const world = await open()
      const named = Value.map(dataOf("source"), (k) => [configMap(`made-${k}`)])
      const run = (enabled) => world.reconcile([Task.toggle("made", enabled, named)], { set })
      expect(states(await run(false))).toEqual({ made: "Done" })
      await world.applyAs("user", configMap("source", { k: "a" }))
      await run(true)
      await world.remove(configMap("source"))
      expect(states(await run(false))).toEqual({ made: "Waiting" })
      expect(await world.exists(configMap("made-a"))).toBe(true)
      await world.applyAs("user", configMap("source", { k: "b" }))
      expect(actions(await run(false))).toEqual({ "made-a": "deleted", "made-b": "skipped" })
    })

    it("goes off together with the Toggle that brings its source", async () => {
      const world = await open()
      const copy = Value.map(dataOf("source"), (k) => [configMap("copy", { k })])
      const plan = (isOn) => [
        Task.toggle("source", isOn, [configMap("source")]),
        Task.toggle("copy", isOn, copy),
      ]
      await world.run(plan(true), { set })
      const deleted = { source: "deleted", copy: "deleted" }
      expect(actions(await world.diff(plan(false), { set }))).toEqual(deleted)
      expect(actions(await world.reconcile(plan(false), { set }))).toEqual(deleted)
      expect((await world.fails(plan(false))).message).toMatch(
        /switches off ConfigMap .*source, .* needs a set/,
      )
    })

    it("when off, needs no source whose kind is not installed", async () => {
      const world = await open()
      const uid = Value.from(world.widget("w"), (live) => live.metadata.uid)
      const made = Value.map(uid, (k) => [configMap("made", { k })])
      const plan = [Task.toggle("made", Value.served(world.widget("w")), made)]
      expect(states(await world.reconcile(plan, { set }))).toEqual({ made: "Done" })
      await world.install(world.crd())
      await world.applyAs("user", world.widget("w"))
      expect(actions(await world.run(plan, { set }))).toEqual({ made: "created" })
      await world.uninstall(world.crd())
      expect(actions(await world.run(plan, { set }))).toEqual({ made: "deleted" })
    })

    it("goes off after a run that stopped in the middle of a chain", async () => {
      const world = await open()
      const copyOf = (from, to) => Value.map(dataOf(from), (k) => [configMap(to, { k })])
      const plan = (enabled) => [
        Task.toggle("a", enabled, [configMap("a")]),
        Task.toggle("b", enabled, copyOf("a", "b")),
        Task.toggle("c", enabled, copyOf("b", "c")),
      ]
      await world.run(plan(true), { set })
      await world.run(plan(false).slice(0, 2), { set })
      expect(actions(await world.reconcile(plan(false), { set })).c).toBe("deleted")
    })

    it("goes off in a chain, and spares what it keeps", async () => {
      const world = await open()
      const copyOf = (from, to) => Value.map(dataOf(from), (k) => [configMap(to, { k })])
      const plan = (enabled) => [
        Task.toggle("a", enabled, [configMap("a")]),
        Task.toggle("b", enabled, copyOf("a", "b")),
        Task.toggle("c", enabled, copyOf("b", "c"), { keep: true }),
        prune,
      ]
      await world.run(plan(true), { set })
      const expected = { a: "deleted", b: "deleted", c: "skipped" }
      expect(actions(await world.diff(plan(false), { set }))).toEqual(expected)
      expect(actions(await world.run(plan(false), { set, timeout: 5000 }))).toEqual(expected)
    })

    it("shows in a diff what it deletes once a later task has let go of it", async () => {
      const world = await open()
      const named = Value.map(dataOf("source"), (k) => [configMap(k)])
      const plan = [Task.toggle("off", false, [configMap("a")]), Task.apply("named", named)]
      await world.applyAs("user", configMap("source", { k: "a" }))
      await world.run(plan, { set })
      await world.applyAs("user", configMap("source", { k: "b" }))
      const foreseen = actions(await world.diff(plan, { set }))
      expect(foreseen).toEqual({ a: "deleted", b: "created" })
      expect(actions(await world.run(plan, { set }))).toEqual(foreseen)
    })

    it("does not take text for true or false", async () => {
      const world = await open()
      await world.applyAs("user", configMap("source", { k: "false" }))
      const error = await world.fails([Task.toggle("t", dataOf("source"), [configMap("a")])])
      expect(error.message).toBe('task "t": the switch must be true or false, not of type string')
    })
  })

  describe("restartOn", () => {
    const server = (sources, objects = []) =>
      Task.apply("server", [...objects, deployment("web")], { restartOn: sources, wait: false })

    it("rolls for a change of content, and for nothing else", async () => {
      const world = await open()
      const sources = [secret("users", {}), configMap("ours")]
      const generationAfter = async (k, order = sources) => {
        await world.run([server(order, [configMap("ours", { k })])], { set })
        return (await world.get(deployment("web"))).metadata.generation
      }
      const waiting = await world.reconcile([server(sources, [configMap("ours")])], { set })
      expect(waiting.status.tasks[0].message).toContain("users: does not exist yet")
      expect(waiting.changes).toEqual([])
      await world.applyAs("user", secret("users", { password: "first" }))
      expect(await generationAfter("1")).toBe(1)
      await world.patchAs("user", secret("users", {}), { metadata: { labels: { a: "b" } } })
      await world.remove(secret("users", {}))
      await world.applyAs("user", secret("users", { password: "first" }))
      expect(await generationAfter("1", sources.toReversed())).toBe(1)
      expect(await generationAfter("2")).toBe(2)
      await world.applyAs("user", secret("users", { password: "second" }))
      expect(await generationAfter("2")).toBe(3)
      expect(await generationAfter("2")).toBe(3)
    })

    it("gives equal Secrets another mark in each set", async () => {
      const marks = new Set()
      const world = await open()
      await world.applyAs("user", secret("users", { password: "same" }))
      for (const name of ["one", "two"]) {
        const options = { restartOn: [secret("users", {})], wait: false }
        await world.run([Task.apply("server", [deployment(name)], options)], { set: name })
        marks.add(markOf(await world.get(deployment(name))))
      }
      expect(marks.size).toBe(2)
    })
  })

  describe("a generated Secret", () => {
    const db = secret("db", { user: "app" })
    const generating = (keys = { password: 24 }) => [Task.generateSecret("db", db, keys), prune]
    const passwordIn = async (world, key = "password") => decoded(await world.get(db), key)

    it("is made once, also by two runs at a time, and gains a key later", async () => {
      const world = await open()
      await Promise.all([world.run(generating(), { set }), world.run(generating(), { set })])
      expect(actions(await world.diff(generating(), { set }))).toEqual({ db: "unchanged" })
      const password = await passwordIn(world)
      expect(password).toMatch(/^[A-Za-z0-9]{24}$/)
      const more = generating({ password: 40, pin: { length: 6, alphabet: "0123456789" } })
      expect(actions(await world.diff(more, { set }))).toEqual({ db: "configured" })
      const { status } = await world.run(more, { set })
      expect(await passwordIn(world)).toBe(password)
      expect(await passwordIn(world, "pin")).toMatch(/^\d{6}$/)
      expect(await passwordIn(world, "user")).toBe("app")
      world.takeWrites()
      await world.run(more, { set, status })
      expect(world.takeWrites()).toEqual([])
    })

    it("is an error once it is lost, until someone restores it", async () => {
      const world = await open()
      const options = { set, onExisting: "fail" }
      const { status } = await world.run(generating(), options)
      await world.patchAs("user", db, { data: { password: null } })
      expect((await world.fails(generating(), options)).message).toContain(
        'lost the generated "password"',
      )
      await world.remove(db)
      const error = await world.fails(generating(), { ...options, status })
      expect(error.message).toMatch(/^Secret .*\/db: it is gone/)
      expect((await world.diffFails(generating(), options)).message).toBe(error.message)
      expect(await world.exists(db)).toBe(false)
      await world.createAs("user", secret("db", { password: "restored" }))
      await world.run(generating(), options)
      expect(await passwordIn(world)).toBe("restored")
    })

    it.each([
      ["another plan's keys", Plan.make("other", [Task.generateSecret("db", db, { pin: 6 })])],
      ["fewer keys", generating({ pin: 6 })],
      ["a plain Apply", [Task.apply("db", [secret("db", { host: "h" })])]],
      ["a custom task", [Task.custom("more", ({ apply }) => apply([secret("db", { host: "h" })]))]],
    ])("keeps its value through %s", async (_, between) => {
      const world = await open()
      await world.run(generating(), { set })
      const password = await passwordIn(world)
      expect(formatDiff(await world.diff(between, { set }))).not.toContain("password")
      await world.run(between, { set })
      expect(await passwordIn(world)).toBe(password)
      await world.run(generating(), { set })
      expect(await passwordIn(world)).toBe(password)
      expect((await world.get(db)).data.host).toBeUndefined()
      await world.patchAs("user", db, { data: { password: null } })
      expect((await world.fails(generating(), { set })).message).toContain("has lost")
    })

    it.each([Task.apply("more", [db]), Task.generateSecret("more", "db", { pin: 6 })])(
      "is refused if its plan has another $_tag of the Secret",
      async (more) => {
        const world = await open()
        const error = await world.fails([more, ...generating()], { set })
        expect([error._tag, world.takeWrites()]).toEqual(["InvalidPlan", []])
        expect(error.message).toContain("Secret db is generated by the task")
      },
    )

    it("is made anew after the plan itself has deleted it", async () => {
      const world = await open()
      const passwords = new Set()
      for (const ending of [Plan.teardown(), [Task.apply("other", [configMap("a")]), prune], []]) {
        await world.run(generating(), { set })
        passwords.add(await passwordIn(world))
        await world.run(ending, { set })
      }
      expect(passwords.size).toBe(3)
    })

    it("does not take over a stranger's Secret where that is refused", async () => {
      const world = await open()
      await world.applyAs("user", secret("db", { other: "theirs" }))
      expect((await world.fails(generating(), { set, onExisting: "fail" }))._tag).toBe(
        "OwnedByOther",
      )
      expect(Object.keys((await world.get(db)).data)).toEqual(["other"])
    })
  })

  describe("a task's result", () => {
    const planWith = (task) => [
      task,
      Task.waitFor("gate", [configMap("gate")]),
      Task.apply(
        "use",
        Value.map(Value.resultOf(task), ({ id }) => [configMap("use", { id })]),
      ),
    ]

    it.each([{}, { once: "1" }])(
      "outlives the process, outside the status, with %o",
      async (options) => {
        const world = await open()
        let runs = 0
        const build = () =>
          planWith(
            Task.compute(
              "id",
              Effect.sync(() => ({ id: `number-${++runs}` })),
              options,
            ),
          )
        const { status } = await world.reconcile(build(), { set })
        expect(JSON.stringify(status)).not.toContain("number-")
        await world.applyAs("user", configMap("gate"))
        await world.run(build(), { set, status })
        expect((await world.get(configMap("use"))).data).toEqual({ id: "number-1" })
        await world.run(build(), { set })
        expect((await world.get(configMap("use"))).data).toEqual({
          id: `number-${options.once ? 1 : 2}`,
        })
      },
    )

    it("is worked out again if the record has lost it", async () => {
      const world = await open()
      await world.applyAs("user", configMap("gate"))
      const plan = planWith(Task.compute("id", Effect.succeed({ id: "1" })))
      const { status } = await world.run(plan, { set })
      await world.remove(secret(`kubeplan-set.${set}`, {}))
      expect((await world.run(plan, { set, status })).status.state).toBe("Complete")
    })

    it("follows its input, and can wait", async () => {
      const world = await open()
      await world.applyAs("user", configMap("gate"))
      const body = ({ input }) =>
        Effect.succeed(input === "0" ? Task.waiting("zero") : { id: input })
      const plan = planWith(Task.compute("id", body, { input: dataOf("source") }))
      let status
      for (const k of ["0", "1", "2"]) {
        await world.applyAs("user", configMap("source", { k }))
        ;({ status } = await world.reconcile(plan, { set, status }))
        expect((await world.get(configMap("use")))?.data.id).toBe(k === "0" ? undefined : k)
      }
    })

    it.each([
      [undefined, "must be JSON, but it is of type undefined"],
      [{ at: new Map() }, "at is a Map"],
      ["x".repeat(20_000), "has 20002 bytes, and may have 16384"],
    ])("is refused if it cannot be stored: %#", async (result, problem) => {
      const world = await open()
      const error = await world.fails([Task.compute("id", Effect.succeed(result))], { set })
      expect(error.message).toContain(problem)
    })
  })

  describe("what was read from a Secret", () => {
    const shouted = Value.map(Value.secret("users", "password"), (it) => it.toUpperCase())
    const viaResult = Task.compute(
      "read",
      Cluster.use((cluster) =>
        Effect.map(cluster.get({ apiVersion: "v1", kind: "Secret", name: "users" }), (live) =>
          decoded(live, "password"),
        ),
      ),
      { preview: true },
    )
    const uses = {
      "a ConfigMap": [
        Task.apply(
          "t",
          Value.map(shouted, (it) => [configMap("url", { k: `pg://${it}` })]),
        ),
      ],
      "a copy of that ConfigMap": [
        Task.apply(
          "t",
          Value.map(shouted, (k) => [configMap("url", { k })]),
        ),
        Task.apply(
          "u",
          Value.map(dataOf("url"), (k) => [configMap("copy", { k })]),
        ),
      ],
      "an invalid object": [
        Task.apply(
          "t",
          Value.map(shouted, (it) => [service("db", { type: `${it}!` })]),
        ),
      ],
      "a map that throws": [
        Task.apply(
          "t",
          Value.map(shouted, (it) => JSON.parse(`${it.slice(1)}`)),
        ),
      ],
      "a select that throws": [
        Task.apply(
          "t",
          Value.from(secret("users", {}), (live) => JSON.parse(decoded(live, "password"))),
        ),
      ],
      "a custom task that fails": [
        Task.custom("t", ({ input }) => Effect.fail(new Error(`no login as ${input}`)), {
          input: shouted,
          preview: true,
        }),
      ],
      "a result": [
        viaResult,
        Task.apply(
          "t",
          Value.map(Value.resultOf(viaResult), (k) => [configMap("url", { k })]),
        ),
      ],
    }

    it("stays hidden in what an earlier run has made of it", async () => {
      const world = await open()
      await world.applyAs("user", secret("users", { password: "qzjx1" }))
      const [make, copy] = uses["a copy of that ConfigMap"]
      await world.run([make], { set })
      const plain = (k) => [Task.apply("t", [configMap("url", { k })])]
      for (const plan of [[copy], plain("first")]) {
        const text = formatDiff(await world.diff(plan, { set }))
        expect(text).toContain("(hidden")
        expect(text).not.toMatch(/zjx/i)
      }
      await world.run(plain("first"), { set })
      expect(formatDiff(await world.diff(plain("second"), { set }))).toContain('"first"')
    })

    it("stays hidden in the reason of another task's readiness rule", async () => {
      const world = await open()
      await world.applyAs("user", secret("users", { password: "qzjx2-and-longer" }))
      const made = Value.map(Value.secret("users", "password"), (k) => [configMap("url", { k })])
      const ready = ({ data }) => ({ state: "InProgress", reason: `no login as ${data.k}` })
      const plan = [Task.apply("t", made), Task.waitFor("login", [configMap("url")], { ready })]
      const { status } = await world.reconcile(plan, { set })
      expect(status.tasks[1].message).toContain("no login as [redacted]")
    })

    it.each(Object.entries(uses))("stays hidden in %s", async (_, plan) => {
      const world = await open()
      const seen = []
      const options = { set, onEvent: (event) => seen.push(event) }
      for (const password of ["qzjx1", "qzjx2-and-longer"]) {
        await world.applyAs("user", secret("users", { password }))
        seen.push(await world.diff(plan, options).catch((error) => error))
        seen.push(await world.reconcile(plan, options))
      }
      expect(everything(seen)).toMatch(/hidden|redacted|withheld/)
      expect(everything(seen)).not.toMatch(/zjx|cXpqeD/i)
    })
  })
}
