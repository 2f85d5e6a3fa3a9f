import * as Effect from "effect/Effect"
import type { KubeObject } from "kubeplan"
import { dumpYaml } from "#manifests"
import type { Report } from "../output/Report.ts"
import { printableLines } from "../output/Terminal.ts"
import type { Command, Session } from "../Session.ts"
import { readInput } from "./input.ts"

/** JSON, which is YAML too, for the rare object whose YAML the terminal's escaping would change. */
function asYaml(object: KubeObject): string {
  const yaml = dumpYaml(object).slice(0, -1)
  return printableLines(yaml) === yaml ? yaml : JSON.stringify(object)
}

export function renderedObjects(session: Session, items: ReadonlyArray<KubeObject>): Report {
  if (session.flags.output === "json")
    return { document: { apiVersion: "v1", kind: "List", items } }
  return { lines: items.map((object) => `---\n${asYaml(object)}`) }
}

export const render: Command = (session) =>
  Effect.map(readInput(session), (objects) => renderedObjects(session, objects))
