export { TemplateError } from "./template/TemplateError.ts"
export { renderTemplate } from "./template/text.ts"
export { renderValues } from "./template/values.ts"
export type { ValueSources } from "./template/values.ts"
