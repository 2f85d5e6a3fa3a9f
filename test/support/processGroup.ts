import { type ChildProcess, spawn } from "node:child_process"
import { once } from "node:events"
import { closeSync, mkdtempSync, openSync, readFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { basename, join } from "node:path"

// The guard is told the current pids, a line at a time. Its input ends when this process does,
// even by SIGKILL, which no exit handler could catch.
const GUARD = `while read -r line; do pids=$line; done
[ -z "$pids" ] || { kill -9 $pids; sleep 1; }
rm -rf "$1"`

const hasEnded = (child: ChildProcess): boolean =>
  child.exitCode !== null || child.signalCode !== null

/** Servers that share a scratch folder. Neither they nor the folder outlive this process. */
export class ProcessGroup {
  readonly dir = mkdtempSync(join(tmpdir(), "kubeplan-plane-"))
  readonly #children = new Set<ChildProcess>()
  readonly #guard = spawn("sh", ["-c", GUARD, "guard", this.dir], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  })

  start(binary: string, flags: ReadonlyArray<string>): ChildProcess {
    const log = openSync(this.#logFile(binary), "a")
    const child = spawn(binary, flags, { cwd: this.dir, stdio: ["ignore", log, log] })
    closeSync(log)
    this.#children.add(child)
    this.#tellGuard()
    child.once("exit", () => {
      this.#children.delete(child)
      this.#tellGuard()
    })
    return child
  }

  /** Throws, with the end of its log, if the child is no longer running. */
  assertRunning(child: ChildProcess): void {
    if (!hasEnded(child)) return
    const tail = readFileSync(this.#logFile(child.spawnfile), "utf8").slice(-2000)
    throw new Error(`${basename(child.spawnfile)} ended:\n${tail}`)
  }

  async kill(child: ChildProcess): Promise<void> {
    if (hasEnded(child)) return
    const exited = once(child, "exit")
    child.kill("SIGKILL")
    await exited
  }

  async stop(): Promise<void> {
    await Promise.all([...this.#children].map((child) => this.kill(child)))
    if (hasEnded(this.#guard)) return
    const exited = once(this.#guard, "exit")
    this.#guard.stdin.end()
    await exited
  }

  #logFile(binary: string): string {
    return join(this.dir, `${basename(binary)}.log`)
  }

  #tellGuard(): void {
    const pids = [...this.#children].map((child) => child.pid)
    if (this.#guard.stdin.writable) this.#guard.stdin.write(`${pids.join(" ")}\n`)
  }
}
