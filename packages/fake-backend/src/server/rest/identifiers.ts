const NAME_LETTERS = "bcdfghjklmnpqrstvwxz2456789"
const LONGEST_PREFIX = 58
const ATTEMPTS = 8

export function generateUid(random: () => number): string {
  const hex = (): string => (Math.floor(random() * 2 ** 24) + 2 ** 24).toString(16).slice(1)
  const [first, second, third] = [hex(), hex(), hex()]
  const variant = "89ab"[Math.floor(random() * 4)]
  const head = `${first}${second.slice(0, 2)}-${second.slice(2)}`
  return `${head}-4${third.slice(0, 3)}-${variant}${third.slice(3)}-${hex()}${hex()}`
}

export function generateName(
  prefix: string,
  random: () => number,
  isTaken: (name: string) => unknown,
): string {
  const letter = (): string => NAME_LETTERS.charAt(Math.floor(random() * NAME_LETTERS.length))
  for (let attempt = 1; ; attempt++) {
    const name = prefix.slice(0, LONGEST_PREFIX) + Array.from({ length: 5 }, letter).join("")
    if (attempt === ATTEMPTS || !isTaken(name)) return name
  }
}
