import type { ApiResponse } from "../Transport.ts"
import { numberAt, stringAt } from "../../model/object/json.ts"
import { printable } from "../../model/runtime/printable.ts"

const MAX_TEXT_LENGTH = 2000

export const isSuccess = ({ status }: ApiResponse): boolean => status >= 200 && status < 300

/** The server's words, whether or not it sent a Status. */
export function messageOf({ status, body }: ApiResponse): string {
  const text = typeof body === "string" ? body : stringAt(body, "message")
  return text?.trim() || `the server answered ${status}`
}

export function retryAfterMs({ headers, body }: ApiResponse): number | undefined {
  const header = headers?.["retry-after"]
  const seconds = header ? Number(header) : numberAt(body, "details", "retryAfterSeconds")
  return seconds !== undefined && seconds >= 0 ? seconds * 1000 : undefined
}

/** A server's text, safe to print: no terminal escapes, and no page-long dump of a value. */
export function presentable(text: string): string {
  const half = MAX_TEXT_LENGTH / 2
  const short =
    text.length > MAX_TEXT_LENGTH ? `${text.slice(0, half)} [...] ${text.slice(-half)}` : text
  return printable(short.replace(/[\r\n]\s*/g, " "))
}
