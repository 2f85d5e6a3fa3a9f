import { readFileSync } from "node:fs"
import type { KubeObject } from "kubeplan"
import { BareClient } from "../BareClient.ts"
import { input } from "../input.ts"

const { server, file, isUnchanged } = input<{ file: string; isUnchanged: boolean }>()
const { items } = JSON.parse(readFileSync(file, "utf8")) as { items: Array<KubeObject> }
const client = new BareClient(server)
await (isUnchanged ? client.listAll(items) : client.applyAll(items))
client.close()
