import type { KubeObject } from "kubeplan"
import { recordAt } from "#core"
import { PackageError } from "../errors.ts"
import { type OperatorPackage, templateFile } from "../package/model.ts"
import type { Renderer } from "./Renderer.ts"

/** The instance's Namespace, from the package's `namespaceManifest` if it has one. */
export function renderNamespace(
  operator: OperatorPackage,
  renderer: Renderer,
  name: string,
): KubeObject {
  const template = operator.namespaceManifest
  const documents = template === undefined ? [{ kind: "Namespace" }] : renderer.documents(template)
  const [written] = documents
  if (documents.length !== 1 || written?.kind !== "Namespace") {
    const detail = "a namespaceManifest must hold exactly one Namespace"
    throw new PackageError({ file: templateFile(operator, template ?? ""), detail })
  }
  const annotations = { ...recordAt(written, "metadata", "annotations"), "created-by": "kudo-cli" }
  const metadata = { ...recordAt(written, "metadata"), name, annotations }
  return { apiVersion: "v1", ...written, kind: "Namespace", metadata }
}
