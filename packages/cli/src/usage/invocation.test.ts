import { expect, it } from "vitest"
import { checkCombination } from "./combinations.ts"
import { COMMANDS } from "./commands.ts"
import { parseTimeout } from "./duration.ts"
import { splitCommandLine, toInvocation } from "./invocation.ts"

function parse(line) {
  const invocation = toInvocation(splitCommandLine(line.split(" ")))
  checkCombination(invocation)
  return invocation
}

it.each([
  ["apply -f a b -R -f -", { filename: ["a", "b", "-"], recursive: true }],
  ["-n shop -f a apply -o=json", { namespace: "shop", filename: ["a"], output: "json" }],
  ["apply -Rf a --prune=false", { filename: ["a"], recursive: true, prune: false }],
  ["run -p A=1 pkg -p=B=x=y --set i", { parameter: ["A=1", "B=x=y"], set: "i" }],
  [
    "fake --workloads ready serve --write-kubeconfig=k",
    { workloads: "ready", "write-kubeconfig": "k" },
  ],
])("reads %s", (line, flags) => {
  expect(parse(line).flags).toEqual(flags)
})

it.each([
  ["aply", '"aply" is not a command; did you mean apply?'],
  ["fake", "serve or capture"],
  ["apply", "apply needs manifests"],
  ["apply a.yaml", "manifests go after -f"],
  ["apply -f", "-f needs a value"],
  ["apply -f a --set --prune", "--set needs a value"],
  ["apply -f a --context=", "--context needs a value"],
  ["apply -f a --prune", "--prune needs --set"],
  ["apply -f a --dry-run=none", "takes no value"],
  ["apply -f a --constructor", "has no option --constructor"],
  ["apply -f a --on-conflict skip", 'force or fail, not "skip"'],
  ["apply -f a -o yaml", "only render"],
  ["apply -f a --snapshot s", "needs --fake"],
  ["delete -f a --dry-run", "delete has no option --dry-run"],
  ["delete", "delete needs manifests"],
  ["delete pkg -f a --set s", "not both"],
  ["delete a.yaml", "manifests go after -f"],
  ["render -f a -p A=1", "for a PACKAGE"],
  ["run pkg", "needs --set"],
  ["status", "needs --set"],
  ["fake capture", "needs --out"],
])("refuses %s", (line, words) => {
  expect(() => parse(line)).toThrow(words)
})

it.each(Object.entries(COMMANDS))("accepts the example in the help of %s", (name, { example }) => {
  expect(parse(`${name} ${example}`).command).toBe(name)
})

it("reads durations as kubectl writes them", () => {
  expect(["250ms", "1.5s", "1h30m"].map(parseTimeout)).toEqual([250, 1500, 5_400_000])
  for (const text of ["5", "0s", "-1s", "5 m", "1d", "9999h"]) {
    expect(() => parseTimeout(text)).toThrow("--timeout")
  }
})
