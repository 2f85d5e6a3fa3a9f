import { groupOf } from "#core"
import { readManifests } from "kubeplan/manifests"
import type { Json } from "./operations.ts"
import { apply, type Exchange, type Pair, until } from "./Pair.ts"

const FIRST = ["Namespace", "CustomResourceDefinition"]
/** Once stored, these make the real server call services that do not exist. */
const LAST = ["APIService", "ValidatingWebhookConfiguration", "MutatingWebhookConfiguration"]
const rankOf = ({ kind }: Json) => (FIRST.includes(kind) ? 0 : LAST.includes(kind) ? 2 : 1)

export function pathOf(pair: Pair, { apiVersion, kind, metadata }: Json): string {
  const root = groupOf(apiVersion) ? `/apis/${apiVersion}` : "/api/v1"
  const { resources }: Json = pair.fake.handle({ method: "GET", path: root }).body
  const { name, namespaced } = resources.find((one: Json) => one.kind === kind)
  const scope = namespaced ? `/namespaces/${metadata.namespace ?? "default"}` : ""
  return `${root}${scope}/${name}/${encodeURIComponent(metadata.name)}`
}

/** Applies each object of an installer to both servers, and compares what they store. */
export async function compareInstaller(pair: Pair, folder: string): Promise<Array<Exchange>> {
  const { objects } = await readManifests(folder, { recursive: true })
  const exchanges: Array<Exchange> = []
  for (const object of objects.toSorted((left, right) => rankOf(left) - rankOf(right))) {
    const path = pathOf(pair, object)
    const collection = {
      method: "GET",
      path: path.slice(0, path.lastIndexOf("/")),
      query: { limit: "1" },
    } as const
    await until(
      `${collection.path} is served`,
      async () => (await pair.real.send(collection)).status === 200,
    )
    exchanges.push(await pair.send(apply(path, object)))
    if (rankOf(object) === 1) exchanges.push(await pair.send(apply(path, object)))
  }
  return exchanges
}
