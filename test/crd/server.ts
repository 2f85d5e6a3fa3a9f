import { readFileSync } from "node:fs"
import { Agent, request } from "node:https"
import { json } from "node:stream/consumers"
import { expect, onTestFinished } from "vitest"
import type { ControlPlane } from "../support/controlPlane.ts"
import { eventually } from "../support/eventually.ts"

/** Sends objects exactly as they are given, so that only the server judges them. */
export function connect(plane: ControlPlane) {
  const agent = new Agent({ keepAlive: true, ca: readFileSync(plane.caFile) })
  onTestFinished(() => agent.destroy())
  const headers = {
    authorization: `Bearer ${plane.tokens.admin}`,
    "content-type": "application/json",
  }
  const send = (method, path, body?) =>
    new Promise((resolve, reject) => {
      request(plane.url + path, { method, agent, headers }, (response) =>
        resolve(
          json(response).then(
            (answer) => ({ code: response.statusCode, answer }),
            () => ({ code: response.statusCode }),
          ),
        ),
      )
        .on("error", reject)
        .end(JSON.stringify(body))
    })
  const pathOf = ({ spec }) => `/apis/${spec.group}/v1/namespaces/default/${spec.names.plural}`
  return {
    /** Gives the server's objection, if it has one. */
    async install(crd) {
      const path = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions?fieldValidation=Strict"
      const { code, answer } = await send("POST", path, crd)
      return code === 201 ? undefined : answer.message
    },
    served: (crd) => eventually(async () => (await send("GET", pathOf(crd))).code === 200),
    /** The spec as the server would store it, or why it would not. */
    async judge(crd, spec) {
      const { group, names } = crd.spec
      const object = {
        apiVersion: `${group}/v1`,
        kind: names.kind,
        metadata: { name: "one" },
        spec,
      }
      const { code, answer } = await send("POST", `${pathOf(crd)}?dryRun=All`, object)
      expect([201, 422], answer?.message).toContain(code)
      return code === 201 ? { stored: answer.spec } : { refusal: answer.message }
    },
  }
}
