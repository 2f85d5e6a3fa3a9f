import { readFileSync } from "node:fs"
import {
  KubeConfig,
  type KubernetesObject,
  KubernetesObjectApi,
  PatchStrategy,
} from "@kubernetes/client-node"
import { input } from "../input.ts"

const { server, file } = input<{ file: string }>()
const config = new KubeConfig()
config.loadFromFile(server.kubeconfig)
const api = KubernetesObjectApi.makeApiClient(config)
const queue = (
  JSON.parse(readFileSync(file, "utf8")) as { items: Array<KubernetesObject> }
).items.values()
const worker = async (): Promise<void> => {
  for (const object of queue)
    await api.patch(object, undefined, undefined, "bench", true, PatchStrategy.ServerSideApply)
}
await Promise.all(Array.from({ length: 16 }, worker))
