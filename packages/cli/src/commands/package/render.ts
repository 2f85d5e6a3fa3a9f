import { renderPackage as render } from "kubeplan/kudo"
import { attempt } from "../../attempt.ts"
import type { Command } from "../../Session.ts"
import { renderedObjects } from "../render.ts"
import { readArguments } from "./arguments.ts"

export const renderPackage: Command = (session) =>
  attempt(async () => {
    const { operator, options } = await readArguments(session)
    const { objects, warnings } = render(operator, options)
    for (const warning of warnings) session.progress.warn(warning)
    return renderedObjects(session, objects)
  })
