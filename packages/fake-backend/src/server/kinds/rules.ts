import { CRD } from "../custom/definition.ts"
import type { KindRules } from "../rest/Call.ts"
import { pathSegment } from "../validation/names.ts"
import { specChanged } from "./common.ts"
import { configMapRules, secretRules } from "./configuration.ts"
import { customResourceDefinitionRules } from "./customResourceDefinition.ts"
import { namespaceRules } from "./namespace.ts"

const RULES: Readonly<Record<string, KindRules>> = {
  ConfigMap: configMapRules,
  Secret: secretRules,
  Namespace: namespaceRules,
  [CRD]: customResourceDefinitionRules,
}

export const rulesOf = (groupKind: string, _version: string): KindRules =>
  RULES[groupKind] ??
  (/\.(apps|batch)$/.test(groupKind) ? { isNewGeneration: specChanged } : { name: pathSegment })
