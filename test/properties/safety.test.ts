import { expect, it } from "vitest"
import { historyOf } from "./safety/histories.ts"
import { play } from "./safety/play.ts"
import { explain } from "./safety/shrink.ts"

const CASES = 500 * Number(process.env.KUBEPLAN_PROPERTY_SCALE ?? 1)
const FIRST = 1 + CASES * (Number(process.env.KUBEPLAN_PROPERTY_SEED ?? 1) - 1)

/** Unless some case has met each of these, the property has proved less than it says. */
const SITUATIONS = [
  "Complete",
  "a plan deletes",
  "teardown deletes",
  "recreate",
  "a crash",
  "a fault",
  "a swallowed error",
  "an outdated owner",
  "an orphaning owner",
]

it(
  "deletes nothing wanted, kept or foreign, and is Complete only when that is true",
  { timeout: 600 * CASES },
  async () => {
    const reached = new Set<string>()
    for (let seed = FIRST; seed < FIRST + CASES; seed++) {
      const history = historyOf(seed)
      await play(history, (situation) => reached.add(situation)).catch(async (error) => {
        throw new Error(`Seed ${seed}: ${await explain(history, error)}`, { cause: error })
      })
    }
    expect(SITUATIONS.filter((situation) => !reached.has(situation))).toEqual([])
  },
)

const step = (before, plan) => ({ before, plan: { name: "deploy", version: 0, ...plan } })
const only = (does, ...objects) => ({ tasks: [{ name: "first", does, objects }] })
const swallowsOnce = {
  name: "first",
  does: "apply",
  objects: ["a"],
  custom: "reads and swallows",
  once: "1",
}

it.each([
  [
    "a claim stays for a volume that must stay and cannot be read",
    {
      holder: "owner",
      steps: [
        step(
          [{ does: "claim", object: "volume", by: "controller" }],
          only("apply", "claim", "volume"),
        ),
      ],
      end: { pruneData: true, mishap: { fault: 403, after: 4, times: 1 }, before: [] },
    },
  ],
  [
    "a member that never existed holds back no CRD",
    {
      holder: "name",
      steps: [
        step([], only("apply", "widget", "definition")),
        step([], {
          tasks: [
            {
              name: "first",
              does: "off",
              objects: ["definition"],
              custom: "drops",
              pruneData: true,
            },
          ],
        }),
      ],
      end: { before: [] },
    },
  ],
  [
    "a diff foresees the prune of an owner whose reference an adoption removes",
    {
      holder: "name",
      steps: [
        step([], only("on", "a")),
        step([{ does: "chain", object: "b", owner: "a" }], {
          prune: {},
          tasks: [{ name: "first", does: "apply", objects: ["b"], adopt: true }],
        }),
      ],
      end: { before: [] },
    },
  ],
  [
    "a Namespace stays for an outsider's object that a Toggle asks to keep",
    {
      holder: "name",
      steps: [
        step([{ does: "replace", object: "inner" }], only("apply", "space")),
        step([], {
          prune: { pruneData: true },
          tasks: [{ name: "first", does: "off", objects: ["inner"], mark: "ours" }],
        }),
      ],
      end: { before: [] },
    },
  ],
  [
    "a Namespace stays for an object that the set once borrowed",
    {
      holder: "name",
      steps: [
        step([{ does: "claim", object: "inner", by: "controller" }], only("apply", "inner")),
        step([], { prune: {}, ...only("on", "space") }),
      ],
      end: { pruneData: true, before: [] },
    },
  ],
  [
    "a claim stays while its volume has someone else's controller",
    {
      holder: "name",
      steps: [
        step([], only("on", "claim")),
        step([{ does: "claim", object: "volume", by: "controller" }], only("on", "volume")),
        step([], only("off", "volume")),
      ],
      end: { pruneData: true, before: [] },
    },
  ],
  [
    "a Toggle takes nothing along that a custom task may be about to ask for",
    {
      holder: "name",
      steps: [
        step([], only("on", "a", "b")),
        step([{ does: "chain", object: "b", owner: "a" }], {
          parallel: true,
          tasks: [
            { name: "first", does: "on", objects: ["b"], custom: "swallows" },
            { name: "second", does: "off", objects: ["a"] },
          ],
        }),
      ],
      end: { before: [] },
    },
  ],
  [
    "another plan's wish outlasts a change of its kind's scope",
    {
      holder: "cluster-scoped owner",
      steps: [
        step([], { name: "addons", ...only("apply", "widget") }),
        step([{ does: "change scope" }], only("on", "widget")),
        step([], { prune: {}, ...only("on", "a") }),
      ],
      end: { before: [] },
    },
  ],
  [
    "a run-once task that swallowed an outage holds what it took over",
    {
      holder: "name",
      steps: [
        step([], only("apply", "a")),
        { ...step([], { tasks: [swallowsOnce] }), sourceDown: true },
        step([], { prune: {}, tasks: [swallowsOnce] }),
      ],
      end: { before: [] },
    },
  ],
  [
    "a custom task keeps what a task beside it applies without the mark",
    {
      holder: "name",
      steps: [
        step([], {
          version: 1,
          tasks: [{ name: "second", does: "on", objects: ["a"], mark: "helm" }],
        }),
        step([], {
          version: 1,
          parallel: true,
          tasks: [
            { name: "first", does: "on", objects: ["a"] },
            { name: "second", does: "off", objects: ["a"], custom: "swallows", mark: "helm" },
          ],
        }),
      ],
      end: { before: [] },
    },
  ],
  [
    "a diff foresees the deletion of a CRD whose last object has gone",
    {
      holder: "nobody",
      steps: [
        step([{ does: "claim", object: "widget", by: "controller" }], {
          version: 1,
          tasks: [
            { name: "first", does: "off", objects: ["widget"], adopt: true },
            { name: "second", does: "off", objects: ["definition"], pruneData: true },
          ],
        }),
      ],
      end: { before: [] },
    },
  ],
  [
    "a diff foresees the prune of a recreated object's former owner",
    {
      holder: "name",
      steps: [
        step([], { version: 1, ...only("apply", "a", "frozen") }),
        step([{ does: "chain", object: "frozen", owner: "a" }], {
          prune: {},
          tasks: [{ name: "first", does: "apply", objects: ["frozen"], recreate: true }],
        }),
      ],
      end: { before: [] },
    },
  ],
  [
    "a custom task keeps what a crashed run has created",
    {
      holder: "name",
      steps: [
        {
          ...step([], only("on", "role")),
          mishap: { crash: { counting: "writes", index: 1, side: "after" } },
        },
        step([], {
          parallel: true,
          tasks: [
            { name: "first", does: "on", objects: ["role"] },
            {
              name: "second",
              does: "off",
              objects: ["role"],
              custom: "reads and swallows",
              keep: true,
            },
          ],
        }),
      ],
      end: { before: [] },
    },
  ],
])("%s", async (_, history) => {
  await expect(play(history)).resolves.toBeUndefined()
})
