import { jsonEquals } from "../object/json.ts"
import { identityOf, type ObjectRef } from "../object/ref.ts"

/** Who applied a member: a plan, and the task too if it is a custom one, whose objects are not data. */
export interface Claim {
  readonly plan: string
  readonly task?: string
}

export interface Member {
  readonly ref: ObjectRef
  readonly claims: ReadonlyArray<Claim>
  /** The start of the digest of its UID, once we have seen it exist. */
  readonly uid?: string | undefined
  /** A digest of how the object looked right after our last apply. */
  readonly seal?: string | undefined
  /** Some run is about to delete it. */
  readonly doomed?: boolean | undefined
  /**
   * How often it was wanted again while doomed. This is part of the applied mark, so the next
   * apply really writes, and the other run's delete fails its precondition.
   */
  readonly revivals?: number | undefined
}

/** A set's record. It is edited as a copy, which knows whether it needs to be written. */
export class SetRecord {
  /** Keys the applied marks, so that they reveal nothing of a Secret. */
  readonly key: Uint8Array
  /** By plan, the revision that started last. Only that one may prune. */
  readonly leads: Map<string, string>
  /** By identity. */
  readonly members: Map<string, Member>
  /** `undefined` while the record is not stored. */
  resourceVersion: string | undefined
  uid: string | undefined
  changed = false

  constructor(
    fields: Pick<SetRecord, "key"> &
      Partial<Pick<SetRecord, "leads" | "members" | "resourceVersion" | "uid">>,
  ) {
    this.key = fields.key
    this.leads = new Map(fields.leads)
    this.members = new Map(fields.members)
    this.resourceVersion = fields.resourceVersion
    this.uid = fields.uid
  }

  lead(plan: string, revision: string): void {
    if (this.leads.get(plan) === revision) return
    this.leads.set(plan, revision)
    this.changed = true
  }

  put(member: Member): void {
    const identity = identityOf(member.ref)
    if (sameMember(this.members.get(identity), member)) return
    this.members.set(identity, member)
    this.changed = true
  }

  forget(identity: string): void {
    if (this.members.delete(identity)) this.changed = true
  }

  /** Records that an object is wanted, before it is written. */
  claim(ref: ObjectRef, claim: Claim): void {
    const member = this.members.get(identityOf(ref))
    const claims = member?.claims ?? []
    const isKnown = claims.some((other) => sameClaim(other, claim))
    if (member && isKnown && !member.doomed) return
    this.put({ ...revived(member), ref, claims: isKnown ? claims : [...claims, claim] })
  }

  /** The member that a manifest names, whether or not its kind is namespaced. */
  find(ref: ObjectRef, namespace: string): Member | undefined {
    return (
      this.members.get(identityOf({ ...ref, namespace: ref.namespace || namespace })) ??
      this.members.get(identityOf({ ...ref, namespace: undefined }))
    )
  }
}

export const sameClaim = (left: Claim, right: Claim): boolean =>
  left.plan === right.plan && left.task === right.task

export const sameMember = (left: Member | undefined, right: Member): boolean =>
  left !== undefined &&
  left.ref.apiVersion === right.ref.apiVersion &&
  left.uid === right.uid &&
  left.seal === right.seal &&
  !left.doomed === !right.doomed &&
  left.revivals === right.revivals &&
  jsonEquals(left.claims, right.claims)

/** Whether some run has claimed or applied the member since `basis` was read. */
export function hasMoved(basis: SetRecord, member: Member): boolean {
  const known = basis.members.get(identityOf(member.ref))
  return !sameMember(known && { ...known, doomed: member.doomed }, member)
}

export const revived = <M extends Member | undefined>(member: M): M =>
  member?.doomed ? { ...member, doomed: undefined, revivals: (member.revivals ?? 0) + 1 } : member
