import type { OperatorPackage } from "kubeplan/kudo"
import { placesIn, templatesOf } from "../../packages/kudo/src/package/model.ts"
import { acceptParameters, templateParameters } from "../../packages/kudo/src/parameters/values.ts"
import { artifactsIn } from "../../packages/kudo/src/render/pipe.ts"
import { Renderer } from "../../packages/kudo/src/render/Renderer.ts"
import { stepVariables } from "../../packages/kudo/src/render/renderPlan.ts"
import { renderInGo, withKudoToYaml } from "../../test/kudo/support/helm.ts"

function attempt(render: () => string): string | undefined {
  try {
    return render()
  } catch {
    return undefined
  }
}

/** Helm prints a missing key as "<no value>", where KUDO fails. */
const failingOnAbsentPipes = (text: string, pipes: object): string =>
  text.replace(/\$?\.Pipes\.(\w+)/g, (field, key) =>
    key in pipes ? field : '(fail "no such pipe")',
  )

/**
 * Renders every template as every plan uses it, here and in Go: with the defaults, and with every
 * "false" default turned on. Go gets the parameters as kubeplan reads them.
 */
export async function compareWithGo(helm: string, operator: OperatorPackage) {
  const off = operator.parameters.filter((parameter) => parameter.default === "false")
  const variants = [
    {},
    ...(off.length > 0 ? [Object.fromEntries(off.map(({ name }) => [name, true]))] : []),
  ]
  const cases = variants.flatMap((given) => {
    const supplied = acceptParameters(operator, given)
    const common = {
      Name: "demo",
      Namespace: "shop",
      OperatorName: operator.name,
      OperatorVersion: operator.operatorVersion,
      AppVersion: operator.appVersion ?? "",
      Params: templateParameters(operator, supplied),
    }
    return [...operator.plans.keys()].flatMap((plan) => {
      const renderer = new Renderer(operator, { instance: "demo", namespace: "shop" }, supplied)
      const pipes = Object.fromEntries(artifactsIn(operator, "demo", plan))
      return placesIn(operator, plan).flatMap((place) =>
        templatesOf(operator.tasks.get(place.task)!).map((template) => ({
          template,
          text: withKudoToYaml(failingOnAbsentPipes(operator.templates.get(template)!, pipes)),
          data: { ...common, ...stepVariables(place, pipes) },
          ours: attempt(() => renderer.text(template, stepVariables(place, pipes))),
        })),
      )
    })
  })
  const results = await renderInGo(helm, cases)
  const differing = cases.filter(
    ({ ours }, index) => ours !== ("output" in results[index] ? results[index].output : undefined),
  )
  return {
    templates: new Set(cases.map(({ template }) => template)).size,
    differing: [...new Set(differing.map(({ template }) => template))],
  }
}
