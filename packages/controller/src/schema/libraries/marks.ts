// A library's JSON Schema omits what it cannot say. These keywords note the omission in its place.

/** Why the schema here cannot be part of a CRD. */
export const REFUSED = "~refused"

/** The name of a check that only the library can run. */
export const CODE = "~code"

export const changesValue = (what: string): string =>
  `${what} changes the value, but the server stores what was written; remove it, and convert the value in your plan`

export const isNotJson = (what: string): string =>
  `${what} has no form in a CRD; use a string, number, boolean, list or object, and convert it in your plan`

export const UNSTABLE_DEFAULT =
  "the default differs from call to call, but a CRD holds one fixed value; make the field optional, and fill it in your plan"
