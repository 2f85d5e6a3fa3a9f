// Writes the report of the public API, api/kubeplan.api.md. A test fails while it is out of date.
import { writeFileSync } from "node:fs"
import { apiReport, REPORT_FILE } from "../test/packaging/apiReport.ts"

writeFileSync(REPORT_FILE, await apiReport())
console.log(`Wrote ${REPORT_FILE}`)
