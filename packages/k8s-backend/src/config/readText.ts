import { readFileSync } from "node:fs"
import { fileText } from "#fileText"

/**
 * Reads a kubeconfig, token or PEM file. What matters in these is ASCII, so a comment in some other
 * encoding does not make them unreadable.
 */
export const readText = (file: string): string => fileText(readFileSync(file), { fatal: false })
