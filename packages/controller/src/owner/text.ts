/** A Kubernetes time, which has whole seconds. */
export const timestamp = (milliseconds: number): string =>
  `${new Date(milliseconds).toISOString().slice(0, 19)}Z`

/** It never ends in half a surrogate pair, which the server would refuse. */
export const clipped = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1).replace(/[\uD800-\uDBFF]$/, "")}…` : text

/** The API allows only letters, digits and a little punctuation in a reason. */
export const asReason = (tag: string): string => tag.replaceAll(/^[^A-Za-z]+|\W/g, "") || "Failed"
