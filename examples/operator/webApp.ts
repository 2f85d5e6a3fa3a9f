import { type Condition, type ObjectMeta, type PlanStatus, Status } from "kubeplan/promise"

export const WEB_APP = { apiVersion: "example.com/v1", kind: "WebApp" }

export const FINALIZER = "example.com/teardown"

export interface WebAppSpec {
  readonly image: string
  /** The database is migrated once for each value. */
  readonly schemaVersion: number
  readonly metrics: boolean
}

export interface WebApp {
  readonly apiVersion: string
  readonly kind: string
  readonly metadata: ObjectMeta
  readonly spec: WebAppSpec
  readonly status?: { readonly plan?: PlanStatus; readonly conditions?: ReadonlyArray<Condition> }
}

const spec = {
  type: "object",
  required: ["image"],
  properties: {
    image: { type: "string" },
    schemaVersion: { type: "integer", minimum: 1, default: 1 },
    metrics: { type: "boolean", default: false },
  },
}

const status = {
  type: "object",
  properties: { plan: Status.schema, conditions: Status.conditionsSchema },
}

export const webAppCrd = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: "webapps.example.com" },
  spec: {
    group: "example.com",
    scope: "Namespaced",
    names: { kind: "WebApp", plural: "webapps" },
    versions: [
      {
        name: "v1",
        served: true,
        storage: true,
        subresources: { status: {} },
        schema: {
          openAPIV3Schema: { type: "object", required: ["spec"], properties: { spec, status } },
        },
      },
    ],
  },
}
