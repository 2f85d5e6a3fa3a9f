// Validates the address of an admission or conversion webhook, and the review versions that it
// accepts.
import { parseGoUrl } from "../custom/goUrl.ts"
import { optional, text, type Tree } from "../tree.ts"
import { dns1035Label, dnsSubdomain } from "../validation/names.ts"
import type { Problems } from "../validation/Problems.ts"

const FORM = "; desired format: https://host[/path]"

function validateUrl(problems: Problems, path: string, given: string): void {
  const url = parseGoUrl(given)
  if (typeof url === "string")
    return problems.required(path, `url must be a valid URL: ${url}${FORM}`)
  if (url.scheme !== "https")
    problems.invalid(path, url.scheme, `'https' is the only allowed URL scheme${FORM}`)
  if (!url.host) problems.invalid(path, url.host, `host must be specified${FORM}`)
  if (url.user !== undefined)
    problems.invalid(path, url.user.split(":")[0], "user information is not permitted in the URL")
  if (url.fragment) problems.invalid(path, url.fragment, "fragments are not permitted in the URL")
  if (url.query) problems.invalid(path, url.query, "query parameters are not permitted in the URL")
}

function pathComplaints(path: string): ReadonlyArray<string> {
  if (path === "" || path === "/") return []
  if (path === "//") return ["segment[0] may not be empty"]
  const segments = path.slice(1).replace(/\/$/, "").split("/")
  return [
    ...(path.startsWith("/") ? [] : ["must start with a '/'"]),
    ...segments.flatMap((segment, index) =>
      segment
        ? dnsSubdomain(segment).map((why) => `segment[${index}]: ${why}`)
        : `segment[${index}] may not be empty`,
    ),
  ]
}

export function validateClientConfig(problems: Problems, path: string, config: Tree): void {
  const service = optional(config, "service")
  if (!service === (config["url"] === undefined)) {
    return problems.required(path, "exactly one of url or service is required")
  }
  if (!service) return validateUrl(problems, `${path}.url`, text(config, "url"))
  // The real server swaps the paths of these two errors.
  if (!service["name"]) problems.required(`${path}.service.namespace`, "service name is required")
  if (!service["namespace"])
    problems.required(`${path}.service.name`, "service namespace is required")
  problems.between(`${path}.service.port`, service["port"], 1, 65_535)
  problems.check(`${path}.service.path`, text(service, "path"), pathComplaints)
}

export function validateReviewVersions(
  problems: Problems,
  path: string,
  versions: ReadonlyArray<string>,
): void {
  if (versions.length === 0) return problems.required(path, "must specify one of v1, v1beta1")
  versions.forEach((version, index) => {
    if (versions.indexOf(version) < index)
      problems.invalid(`${path}[${index}]`, version, "duplicate version")
    else problems.check(`${path}[${index}]`, version, dns1035Label)
  })
  if (!versions.includes("v1") && !versions.includes("v1beta1")) {
    problems.invalid(path, versions, "must include at least one of v1, v1beta1")
  }
}
