import { type GoUrl, parseGoUrl, requestUriProblem } from "../../custom/goUrl.ts"
import { Boxed, BuiltMap, fail } from "../values.ts"
import { define, type Overload, traversal } from "./Overload.ts"

type Url = Boxed<GoUrl>

function url(text: string): Url {
  const parsed = requestUriProblem(text) ?? parseGoUrl(text)
  if (typeof parsed !== "string") return new Boxed("kubernetes.URL", parsed, JSON.stringify(parsed))
  return fail(`URL parse error during conversion from string: ${parsed}`)
}

function queryOf({ value }: Url): BuiltMap {
  const pairs = value.query.split("&").filter((pair) => !/;|%(?![\da-f]{2})/i.test(pair))
  const query = new URLSearchParams(`?${pairs.join("&")}`)
  return new BuiltMap(Array.from(query.keys(), (key) => [key, query.getAll(key)] as const))
}

export const urlFunctions = (): ReadonlyArray<Overload> => [
  ...define({ "url(string): kubernetes.URL": url }, ({ size }) => ({
    cost: traversal(size),
    size,
  })),
  ...define({
    "isURL(string): bool": (text: string) => requestUriProblem(text) === undefined,
    "(kubernetes.URL).getScheme(): string": ({ value }: Url) => value.scheme,
    "(kubernetes.URL).getHost(): string": ({ value }: Url) => value.host,
    "(kubernetes.URL).getHostname(): string": ({ value }: Url) =>
      value.host.replace(/:\d*$/, "").replace(/^\[(.*)\]$/, "$1"),
    "(kubernetes.URL).getPort(): string": ({ value }: Url) => /:(\d*)$/.exec(value.host)?.[1] ?? "",
    "(kubernetes.URL).getEscapedPath(): string": ({ value }: Url) => value.path,
    "(kubernetes.URL).getQuery(): map<string, list<string>>": queryOf,
  }),
]
