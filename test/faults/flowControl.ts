import type { ControlPlane } from "../support/controlPlane.ts"
import { account } from "../support/webAppSetup.ts"

const apiVersion = "flowcontrol.apiserver.k8s.io/v1"
const name = "operator"

/** With no shares, the API server answers 429 to whatever comes while it serves another request. */
export const priorityLevel = ({ throttled }: { throttled: boolean }) => ({
  apiVersion,
  kind: "PriorityLevelConfiguration",
  metadata: { name },
  spec: {
    type: "Limited",
    limited: {
      nominalConcurrencyShares: throttled ? 0 : 100,
      lendablePercent: 0,
      borrowingLimitPercent: 0,
      limitResponse: { type: "Reject" },
    },
  },
})

/** Gives the operator's requests that priority level, and counters of their own. */
export const flowSchema = {
  apiVersion,
  kind: "FlowSchema",
  metadata: { name },
  spec: {
    matchingPrecedence: 100,
    priorityLevelConfiguration: { name },
    rules: [
      {
        subjects: [{ kind: "ServiceAccount", serviceAccount: account }],
        resourceRules: [
          {
            verbs: ["*"],
            apiGroups: ["*"],
            resources: ["*"],
            namespaces: ["*"],
            clusterScope: true,
          },
        ],
        nonResourceRules: [{ verbs: ["*"], nonResourceURLs: ["*"] }],
      },
    ],
  },
}

/** The API server's own counts. It starts them anew when it restarts. */
export async function serverCounts(plane: ControlPlane) {
  const lines = (await plane.kubectl(["get", "--raw", "/metrics"])).split("\n")
  const sum = (metric: string, labels: RegExp) =>
    lines
      .filter((line) => line.startsWith(`apiserver_${metric}{`) && labels.test(line))
      .reduce((total, line) => total + Number(line.split(" ").at(-1)), 0)
  return {
    requests: sum("flowcontrol_dispatched_requests_total", /flow_schema="operator"/),
    throttled: sum("flowcontrol_rejected_requests_total", /flow_schema="operator"/),
    // The operator watches all namespaces, as does the server itself for Services and Secrets.
    watches: sum(
      "longrunning_requests",
      /resource="(webapps|jobs|deployments|servicemonitors|services|secrets)".*scope="cluster".*verb="WATCH"/,
    ),
  }
}
