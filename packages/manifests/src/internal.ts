// What the sibling packages share with this one. Nothing here is exported to users.
export { decodeText } from "./syntax/decode.ts"
export { parseDocuments, parseYaml } from "./syntax/documents.ts"
export { dumpYaml } from "./syntax/yaml.ts"
