import type { NameRule } from "../../validation/names.ts"

const DESCRIPTOR =
  /^@(yearly|annually|monthly|weekly|daily|midnight|hourly|every (\d+(\.\d+)?(ns|us|ms|s|m|h))+)$/

/** The least and greatest value of each field, and the names of its values from the least on. */
const FIELDS: ReadonlyArray<readonly [number, number, string?]> = [
  [0, 59],
  [0, 23],
  [1, 31],
  [1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"],
  [0, 6, "sun mon tue wed thu fri sat"],
]

function isRange(range: string, [least, most, names = ""]: (typeof FIELDS)[number]): boolean {
  const [found, from, to = from, step = "1"] =
    /^(?:[*?]|(\w+)(?:-(\w+))?)(?:\/(\d+))?$/.exec(range) ?? []
  if (!found || Number(step) === 0) return false
  if (from === undefined || to === undefined) return true
  const [start = -1, end = -1] = [from, to].map((word) =>
    /^\d+$/.test(word) ? Number(word) : names.split(" ").indexOf(word.toLowerCase()) + least,
  )
  return least <= start && start <= end && end <= most
}

export const scheduleFault: NameRule = (schedule) => {
  if (schedule.includes("TZ"))
    return ["cannot use TZ or CRON_TZ in schedule, use timeZone field instead"]
  if (schedule.startsWith("@"))
    return DESCRIPTOR.test(schedule) ? [] : [`unrecognized descriptor: ${schedule}`]
  const parts = schedule.trim().split(/\s+/)
  if (parts.length !== FIELDS.length) return [`expected exactly 5 fields, found ${parts.length}`]
  const faulty = FIELDS.findIndex(
    (field, index) => !parts[index]?.split(",").every((one) => isRange(one, field)),
  )
  return faulty < 0 ? [] : [`field ${faulty + 1} is malformed or out of range`]
}
