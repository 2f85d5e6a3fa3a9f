// What the sibling packages share with the core. Nothing here is exported to users.
export * from "./cluster/Cluster.ts"
export * from "./cluster/Transport.ts"
export * from "./object/encoding.ts"
export * from "./object/json.ts"
export * from "./object/ref.ts"
export * from "./runtime/references.ts"
