import type { KubeObject } from "kubeplan"
import type { FakeRequest, LoggedRequest } from "kubeplan/fake"
import { describeRef, isSecret, printable, redact, secretValues } from "#core"

const MOST_REQUESTS = 8
export const MOST_FIELDS = 3
const LONGEST_LINE = 500

export const abridged = (lines: ReadonlyArray<string>, most: number): ReadonlyArray<string> =>
  lines.length > most + 1 ? [...lines.slice(0, most), `and ${lines.length - most} more`] : lines

export const describeRequest = ({
  verb,
  kind,
  resource,
  namespace,
  name,
  path,
}: FakeRequest): string =>
  resource === undefined
    ? `GET ${path}`
    : `${verb} ${name ? describeRef({ apiVersion: "", kind: kind ?? resource, namespace, name }) : (kind ?? resource)}`

export const isAboutRecord = ({ kind, name = "" }: FakeRequest): boolean =>
  kind === "Secret" && /^kubeplan-(set|owner)\./.test(name)

function lineOf(request: LoggedRequest): string {
  const { fault, status, changes } = request
  const fields = abridged(
    changes.flatMap((it) => it.fields).filter((it) => !it.includes("kubeplan.dev/")),
    MOST_FIELDS,
  )
  const note = fault === undefined ? "" : ` (fault: ${fault === "status" ? status : fault})`
  return `${describeRequest(request)}${note}${fields.length > 0 ? `: ${fields.join(", ")}` : ""}`
}

/** What was done in one cluster, for a person to read. It shows no Secret's values. */
export class Trace {
  readonly #steps: Array<{ readonly title: string; details: ReadonlyArray<string> }> = []
  readonly #secrets: Set<string>

  /** The clusters of one case share what they know to be secret. */
  constructor(secrets: Set<string>) {
    this.#secrets = secrets
  }

  step(title: string, details: ReadonlyArray<string> = []): void {
    this.#steps.push({ title, details })
  }

  /** Takes back a step that has turned out to change nothing. */
  forgetStep(): void {
    this.#steps.pop()
  }

  /** Adds the writes and the faults to the latest step. */
  detail(requests: ReadonlyArray<LoggedRequest>): void {
    const step = this.#steps.at(-1)
    const relevant = requests.filter(({ changed, fault }) => changed || fault !== undefined)
    if (step) step.details = abridged(relevant.map(lineOf), MOST_REQUESTS)
  }

  hide(objects: ReadonlyArray<KubeObject>): void {
    for (const secret of objects.filter(isSecret)) {
      for (const value of secretValues(secret)) this.#secrets.add(value)
    }
  }

  safe(line: string): string {
    const text = printable(redact(line, this.#secrets))
    return text.length > LONGEST_LINE ? `${text.slice(0, LONGEST_LINE)}...` : text
  }

  lines(): string[] {
    return this.#steps.flatMap(({ title, details }, index) => [
      `${index + 1}. ${this.safe(title)}`,
      ...details.map((detail) => `     ${this.safe(detail)}`),
    ])
  }
}
