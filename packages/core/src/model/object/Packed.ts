/** JSON text is cut here, so names and UIDs are pieces of their own, and no piece holds a quote. */
const QUOTE = '"'

/** Answers with a text that has as many pieces, which may be the given one. */
export type ModelFor = (text: string, pieces: number) => string

/** A JSON value, held as the pieces of its text that differ from a similar text. */
export class Packed<A> {
  readonly #model: string
  /** For each piece that differs, where it starts in the model, and then what replaces it. */
  readonly #differences: string

  constructor(value: A, modelFor: ModelFor) {
    const text = JSON.stringify(value)
    const pieces = text.split(QUOTE)
    this.#model = modelFor(text, pieces.length)
    const differences: Array<number | string> = []
    let start = 0
    for (const piece of pieces) {
      const end = this.#endOfPiece(start)
      if (piece.length !== end - start || !this.#model.startsWith(piece, start))
        differences.push(start, piece)
      start = end + 1
    }
    this.#differences = differences.join(QUOTE)
  }

  /** A new copy of the value. */
  unpack(): A {
    const differences = this.#differences.split(QUOTE)
    let [text, copied] = ["", 0]
    for (let at = 1; at < differences.length; at += 2) {
      const start = Number(differences[at - 1])
      text += `${this.#model.slice(copied, start)}${differences[at]}`
      copied = this.#endOfPiece(start)
    }
    return JSON.parse(text + this.#model.slice(copied)) as A
  }

  #endOfPiece(start: number): number {
    const end = this.#model.indexOf(QUOTE, start)
    return end < 0 ? this.#model.length : end
  }
}
