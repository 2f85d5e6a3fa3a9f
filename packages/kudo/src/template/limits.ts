/** What one template may use. docs/templates.md states these. */
export const LIMITS = {
  /** Characters in a template's source. */
  source: 4 * 1024 * 1024,
  /** Characters in the output, and in any one string. */
  text: 8 * 1024 * 1024,
  /** Items in any one list. */
  items: 100_000,
  /** Nesting of blocks, parentheses, template calls and data. */
  depth: 100,
  /** Work in all: an action, call or item is one step, and so are 32 characters copied. */
  steps: 2_000_000,
  /** Characters in a regular expression. */
  pattern: 1000,
} as const
