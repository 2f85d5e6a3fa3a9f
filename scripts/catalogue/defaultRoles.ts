// Regenerates the fake's default roles and bindings from a real kube-apiserver.
import { writeFileSync } from "node:fs"
import { readDefaultRoles } from "../../test/admission/defaultRoles.ts"
import { connect } from "../../test/differential/realServer.ts"
import { startControlPlane } from "../../test/support/controlPlane.ts"

const OUTPUT = "../../packages/fake-backend/src/server/rbac/defaultRoles.generated.ts"

const plane = await startControlPlane()
try {
  const server = connect(plane)
  const lines = (await readDefaultRoles(server)).map((object) => JSON.stringify(object))
  server.close()
  writeFileSync(
    new URL(OUTPUT, import.meta.url),
    `// Generated from kube-apiserver by scripts/catalogue/defaultRoles.ts. Do not edit.

export const defaultRolesJson: string = \`[
${lines.join(",\n")}
]\`
`,
  )
} finally {
  await plane.stop()
}
