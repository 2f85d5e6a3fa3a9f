import { verifyPackage } from "kubeplan/kudo"
import { attempt } from "../../attempt.ts"
import type { Command } from "../../Session.ts"

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`

export const verify: Command = ({ packagePath = "", flags }) =>
  attempt(async () => {
    const options = { packages: flags.packages, parameterChecks: flags["param-checks"] }
    const { errors, warnings } = await verifyPackage(packagePath, options)
    const tally = `${counted(errors.length, "error")}, ${counted(warnings.length, "warning")}`
    const valid = errors.length === 0
    return {
      lines: [
        ...errors.map((error) => ({ text: `error: ${error}`, colour: "red" as const })),
        ...warnings.map((warning) => ({ text: `warning: ${warning}`, colour: "yellow" as const })),
        ...(valid ? [`The package is valid: ${tally}.`] : []),
      ],
      fields: { valid, findings: { errors, warnings } },
      ...(!valid && {
        error: {
          _tag: "InvalidPackage",
          message: `${packagePath} has ${tally}; the first error is ${errors[0]}`,
        },
      }),
    }
  })
