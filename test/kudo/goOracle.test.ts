import fc from "fast-check"
import { renderTemplate, TemplateError } from "kubeplan/kudo"
import { expect, it } from "vitest"
import { describeWithBinaries } from "../support/suites.ts"
import { templates, yamlData } from "./support/generatedTemplates.ts"
import { type GoCase, renderInGo, withKudoToYaml } from "./support/helm.ts"
import { ACCEPTED, DATA, REFUSED } from "./support/templateCases.ts"

const seed = Number(process.env.FUZZ_SEED ?? 1)
const numRuns = Number(process.env.FUZZ_RUNS ?? 600)

function ours({ text, data }: GoCase) {
  try {
    return { output: renderTemplate(text, data) }
  } catch (error) {
    if (error instanceof TemplateError) return { error: error.message }
    throw error
  }
}

describeWithBinaries("templates against Go's own engine", {}, ({ helm }) => {
  async function disagreements(cases: GoCase[]) {
    const adapted = cases.map(({ text, data }) => ({
      text: text.includes("toYaml") ? withKudoToYaml(text) : text,
      data,
    }))
    const results = await renderInGo(helm, adapted)
    return cases
      .map((one, index) => ({ text: one.text, go: results[index], ours: ours(one) }))
      .filter(({ go, ours }) => !("output" in go) || go.output !== ours.output)
      .sort((left, right) => left.text.length - right.text.length)
      .slice(0, 12)
  }

  it("gives the same output for each construct and function", async () => {
    expect(await disagreements(ACCEPTED.map((text) => ({ text, data: DATA })))).toEqual([])
  })

  it("refuses what Go refuses", async () => {
    for (const text of REFUSED) {
      const [go] = await renderInGo(helm, [{ text, data: DATA }])
      expect.soft(go, text).toHaveProperty("error")
      expect.soft(ours({ text, data: DATA }), text).toHaveProperty("error")
    }
  })

  it("gives the same output for generated templates", async () => {
    const cases = fc.sample(templates, { seed, numRuns }).map((text) => ({ text, data: DATA }))
    expect(await disagreements(cases)).toEqual([])
  })

  it("writes generated data as the same YAML", async () => {
    const cases = fc
      .sample(yamlData, { seed, numRuns })
      .map((value) => ({ text: "{{ toYaml .value }}", data: { value } }))
    expect(await disagreements(cases)).toEqual([])
  })
})
