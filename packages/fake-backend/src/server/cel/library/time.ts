import { DURATION, TIMESTAMP } from "../types.ts"
import { Boxed, fail, int } from "../values.ts"
import { cannotConvert } from "./conversions.ts"
import { define, type Overload } from "./Overload.ts"

/** In nanoseconds. */
export type Duration = Boxed<bigint>
/** The time zone offset is in minutes, and affects only how the timestamp is formatted. */
export type Timestamp = Boxed<{ readonly nanos: bigint; readonly offset: number }>

const MILLISECOND = 1_000_000n
const SECOND = 1000n * MILLISECOND
const UNITS: Readonly<Record<string, bigint>> = {
  ns: 1n,
  us: 1000n,
  µs: 1000n,
  μs: 1000n,
  ms: MILLISECOND,
  s: SECOND,
  m: 60n * SECOND,
  h: 3600n * SECOND,
}
const PART = /(\d*)(?:\.(\d*))?(ns|us|µs|μs|ms|s|m|h)/g
const DURATION_TEXT = /^[+-]?(0|((\d+(\.\d*)?|\.\d+)(ns|us|µs|μs|ms|s|m|h))+)$/
const TIME_TEXT = /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:[.,](\d+))?(?:Z|([+-])(\d\d):(\d\d))$/
const [FIRST_SECOND, LAST_SECOND] = [-62_135_596_800n, 253_402_300_799n]

export const duration = (nanos: bigint): Duration => new Boxed(DURATION, int(nanos))

const floorDivide = (value: bigint, by: bigint): bigint => (value - (((value % by) + by) % by)) / by

function timestamp(nanos: bigint, offset = 0): Timestamp {
  const second = floorDivide(nanos, SECOND)
  if (second < FIRST_SECOND || second > LAST_SECOND) fail("timestamp overflow")
  return new Boxed(TIMESTAMP, { nanos, offset }, nanos)
}

/** Parses a duration in Go's syntax, such as `1h30m`. */
export function parseDuration(text: string): Duration | undefined {
  if (!DURATION_TEXT.test(text)) return undefined
  let nanos = 0n
  for (const [, whole, fraction = "", unit = ""] of text.matchAll(PART)) {
    nanos += (BigInt(`0${whole}${fraction}`) * (UNITS[unit] ?? 0n)) / 10n ** BigInt(fraction.length)
  }
  return nanos < 2n ** 63n ? duration(text.startsWith("-") ? -nanos : nanos) : undefined
}

export function parseTimestamp(text: string): Timestamp | undefined {
  const [, local = "", fraction = "", sign = "+", hours = 0, minutes = 0] =
    TIME_TEXT.exec(text) ?? []
  const date = new Date(`${local}Z`)
  if (!local || !date.toJSON()?.startsWith(local)) return undefined
  const offset = Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes))
  const nanos = BigInt(date.getTime() - offset * 60_000) * MILLISECOND
  return timestamp(nanos + BigInt(fraction.padEnd(9, "0").slice(0, 9)), offset)
}

const millisOf = ({ value }: Timestamp): number => Number(floorDivide(value.nanos, MILLISECOND))

const fractionOf = (nanos: bigint): string =>
  `.${String(nanos).padStart(9, "0")}`.replace(/\.?0*$/, "")

export function durationText({ value }: Duration): string {
  const size = value < 0n ? -value : value
  return `${value < 0n ? "-" : ""}${size / SECOND}${fractionOf(size % SECOND)}s`
}

export function timestampText(time: Timestamp): string {
  const { nanos, offset } = time.value
  const local = new Date(millisOf(time) + offset * 60_000).toISOString().slice(0, 19)
  const zone = new Date(Math.abs(offset) * 60_000).toISOString().slice(11, 16)
  const fraction = fractionOf(nanos - floorDivide(nanos, SECOND) * SECOND)
  return `${local}${fraction}${offset === 0 ? "Z" : `${offset < 0 ? "-" : "+"}${zone}`}`
}

function offsetOfZone(timeZone: string, millis: number): string {
  try {
    return new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" })
      .format(millis)
      .replace(/.*GMT/, "")
  } catch {
    return fail(`unknown time zone ${timeZone}`)
  }
}

/** A date whose UTC fields are those of the zone, which is a name or an offset. */
function wallClock(time: Timestamp, zone = ""): Date {
  const millis = millisOf(time)
  const offset = zone === "" || zone.includes(":") ? zone : offsetOfZone(zone, millis)
  const [hours = 0, minutes = 0, seconds = 0] = offset
    .split(":")
    .map((part) => Math.abs(Number(part)))
  const ahead = (offset.startsWith("-") ? -1000 : 1000) * (hours * 3600 + minutes * 60 + seconds)
  const date = new Date(millis + ahead)
  return Number.isNaN(date.getTime()) ? fail(`invalid time zone ${zone}`) : date
}

const FIELDS: Readonly<Record<string, (date: Date) => number>> = {
  getFullYear: (date) => date.getUTCFullYear(),
  getMonth: (date) => date.getUTCMonth(),
  getDate: (date) => date.getUTCDate(),
  getDayOfMonth: (date) => date.getUTCDate() - 1,
  getDayOfWeek: (date) => date.getUTCDay(),
  getDayOfYear: (date) => (date.getTime() - new Date(date).setUTCMonth(0, 1)) / 86_400_000,
  getHours: (date) => date.getUTCHours(),
  getMinutes: (date) => date.getUTCMinutes(),
  getSeconds: (date) => date.getUTCSeconds(),
  getMilliseconds: (date) => date.getUTCMilliseconds(),
}

const later = ({ value }: Timestamp, nanos: bigint): Timestamp =>
  timestamp(value.nanos + nanos, value.offset)

export const timeFunctions = (): ReadonlyArray<Overload> => [
  ...Object.entries(FIELDS).flatMap(([name, read]) => {
    const get = (time: Timestamp, zone?: string): bigint => BigInt(read(wallClock(time, zone)))
    return define({
      [`(timestamp).${name}(): int`]: get,
      [`(timestamp).${name}(string): int`]: get,
    })
  }),
  ...define({
    "(duration).getHours(): int": ({ value }: Duration) => value / (3600n * SECOND),
    "(duration).getMinutes(): int": ({ value }: Duration) => value / (60n * SECOND),
    "(duration).getSeconds(): int": ({ value }: Duration) => value / SECOND,
    "(duration).getMilliseconds(): int": ({ value }: Duration) => value / MILLISECOND,
    "duration(string): duration": (text: string) => parseDuration(text) ?? cannotConvert(DURATION),
    "timestamp(string): timestamp": (text: string) =>
      parseTimestamp(text) ?? cannotConvert(TIMESTAMP),
    "timestamp(int): timestamp": (seconds: bigint) => timestamp(seconds * SECOND),
    "int(duration): int": ({ value }: Duration) => value,
    "int(timestamp): int": ({ value }: Timestamp) => floorDivide(value.nanos, SECOND),
    "string(duration): string": durationText,
    "string(timestamp): string": timestampText,
    "_+_(duration, duration): duration": (a: Duration, b: Duration) => duration(a.value + b.value),
    "_-_(duration, duration): duration": (a: Duration, b: Duration) => duration(a.value - b.value),
    "_+_(timestamp, duration): timestamp": (a: Timestamp, b: Duration) => later(a, b.value),
    "_+_(duration, timestamp): timestamp": (a: Duration, b: Timestamp) => later(b, a.value),
    "_-_(timestamp, duration): timestamp": (a: Timestamp, b: Duration) => later(a, -b.value),
    "_-_(timestamp, timestamp): duration": (a: Timestamp, b: Timestamp) =>
      duration(a.value.nanos - b.value.nanos),
  }),
]
