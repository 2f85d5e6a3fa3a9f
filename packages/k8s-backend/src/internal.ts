// What the sibling packages share with the real backend. Nothing here is exported to users.
export { realTransport } from "./realCluster.ts"
