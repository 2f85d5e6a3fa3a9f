import { Problems } from "../validation/Problems.ts"
import { invalidOptions } from "./ApiError.ts"
import type { Call } from "./Call.ts"

export const APPLY = "application/apply-patch+yaml"

const MANAGER_LENGTH = 128

export function contentTypeOf({ request }: Call): string {
  const header = request.headers?.["content-type"] ?? "application/json"
  return header.includes(";") ? header.slice(0, header.indexOf(";")).trim() : header
}

export const isDryRun = ({ query }: Call): boolean => query["dryRun"] !== undefined

export const isSet = (flag: string | undefined): boolean =>
  flag !== undefined && flag !== "0" && flag.toLowerCase() !== "false"

export const managerOf = ({ query, request }: Call): string =>
  query["fieldManager"] ||
  request.headers?.["user-agent"]?.split("/")[0]?.slice(0, MANAGER_LENGTH) ||
  "unknown"

export function checkWriteOptions(call: Call, kind: string): void {
  const { fieldManager = "", force, dryRun, fieldValidation } = call.query
  const problems = new Problems()
  if (kind === "PatchOptions" && contentTypeOf(call) === APPLY) {
    if (!fieldManager) problems.required("fieldManager", "is required for apply patch")
  } else if (kind === "PatchOptions" && force !== undefined) {
    problems.forbidden("force", "may not be specified for non-apply patch")
  }
  if (fieldManager.length > MANAGER_LENGTH) problems.tooLong("fieldManager", MANAGER_LENGTH)
  if (/\p{C}/u.test(fieldManager))
    problems.invalid("fieldManager", fieldManager, "invalid character")
  problems.oneOf("dryRun", dryRun, ["All"])
  problems.oneOf("fieldValidation", fieldValidation, ["", "Ignore", "Strict", "Warn"])
  if (problems.all.length > 0) throw invalidOptions(kind, problems.all)
}
