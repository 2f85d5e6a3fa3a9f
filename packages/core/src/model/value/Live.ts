import type { ObjectMeta } from "../object/KubeObject.ts"

/** A field that no type declares. It passes for text, and for a map or a list of more such fields. */
export type UntypedField = string &
  UntypedList & {
    readonly [field: string]: UntypedField
    readonly [index: number]: UntypedField
  }

/** The methods of a list that a `select` function is likely to use, and that text lacks. */
interface UntypedList extends Pick<
  ReadonlyArray<UntypedField>,
  "find" | "filter" | "map" | "flatMap" | "some" | "every" | "join"
> {}

type Untyped = { readonly [field: string]: UntypedField }

/** The server adds fields to an object, and may hold other values than a literal type says. */
type Opened<T> = T extends string
  ? string
  : T extends number
    ? number
    : T extends boolean
      ? boolean
      : T extends ReadonlyArray<infer Item>
        ? ReadonlyArray<Opened<Item>>
        : T extends object
          ? { readonly [Key in keyof T]: Opened<T[Key]> } & Untyped
          : T

type Metadata = { readonly metadata: ObjectMeta & { readonly uid: string } }

type AnyObject = Metadata & {
  readonly spec: Untyped
  readonly data: Untyped
  readonly status?: Untyped
} & Untyped

/** A stored object always has these, though the models call every field optional. */
type Model<T> = T & { readonly [Key in keyof T & ("metadata" | "spec")]-?: NonNullable<T[Key]> }

/**
 * The type of the live object for a manifest or a reference. A model of client-node or
 * kubernetes-models keeps its own fields. A literal also has any other, as text.
 */
export type Live<T> = string extends keyof T
  ? AnyObject
  : T extends { readonly metadata: object }
    ? Opened<Omit<T, "metadata">> & Metadata
    : "metadata" extends keyof T
      ? Model<T>
      : AnyObject

/** What a `select` function's result holds once it is known. */
export type Selected<A> = A extends undefined ? never : A extends UntypedField ? string : A
