// What the sibling packages share with the fake. Nothing here is exported to users.
export { type Capture, captureCluster } from "./snapshot/capture.ts"
