import * as Effect from "effect/Effect"
import { Cluster, type MemberReport, NotFound, Plan } from "kubeplan"
import { describeRef } from "#core"
import { attempt } from "../attempt.ts"
import { onCluster } from "../cluster/connect.ts"
import type { Report } from "../output/Report.ts"
import type { Colour, Line } from "../output/Terminal.ts"
import type { Command } from "../Session.ts"
import { isInstance } from "./package/isInstance.ts"

const COLOURS: Readonly<Record<MemberReport["state"], Colour>> = {
  Ready: "green",
  InProgress: "yellow",
  Failed: "red",
  Missing: "red",
}

const memberLine = (member: MemberReport): Line => ({
  text: `${member.state.padEnd(10)}  ${describeRef(member)}${member.reason ? `: ${member.reason}` : ""}`,
  colour: COLOURS[member.state],
})

const inspect = Effect.fnUntraced(function* (
  set: string,
): Effect.fn.Return<Report, unknown, Cluster> {
  const namespace = (yield* Cluster).defaultNamespace
  const found = yield* Plan.inspect({ set })
  const instance = (yield* isInstance(set))
    ? yield* (yield* attempt(() => import("./package/index.ts"))).instanceReport(set)
    : undefined
  if (found === undefined && instance === undefined) {
    const subject = { apiVersion: "kubeplan.dev/v1", kind: "Set", namespace, name: set }
    return yield* new NotFound({ subject, detail: "there is no such set in this namespace (-n)" })
  }
  const members = found?.members ?? []
  const ready = members.filter(({ state }) => state === "Ready").length
  return {
    lines: [
      ...(instance?.lines ?? []),
      `Set ${namespace}/${set}: ${ready} of ${members.length} objects are ready`,
      ...members.map(memberLine),
    ],
    fields: {
      set,
      namespace,
      ready: ready === members.length,
      objects: members,
      ...instance?.fields,
    },
  }
})

export const status: Command = (session) =>
  session.withinTimeout(onCluster(session, inspect(session.flags.set ?? "")))
