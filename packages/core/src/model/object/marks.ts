/** Labels and annotations of the ApplySet convention. */
export const SET_ID = "applyset.kubernetes.io/id"
export const PART_OF = "applyset.kubernetes.io/part-of"
export const SET_TOOLING = "applyset.kubernetes.io/tooling"
export const SET_KINDS = "applyset.kubernetes.io/contains-group-kinds"
export const SET_NAMESPACES = "applyset.kubernetes.io/additional-namespaces"

/** A keyed digest of what was last applied, on every member of a set. */
export const APPLIED = "kubeplan.dev/applied"

/** On a create-only member that was wanted again while another run was about to delete it. */
export const REVIVED = "kubeplan.dev/revived"

/** On a pod template: a keyed digest of what the workload restarts on. */
export const RESTART_MARK = "kubeplan.dev/restart-on"

/** Annotations by which one object chooses its own policy. */
export const KEEP = "kubeplan.dev/keep"
export const CREATE_ONLY = "kubeplan.dev/create-only"
export const IGNORE = "kubeplan.dev/ignore"
export const RECREATE = "kubeplan.dev/recreate"
export const READY_WHEN = "kubeplan.dev/ready-when"

/** The type of the Secret that holds a set's record. */
export const RECORD_TYPE = "kubeplan.dev/set"

export const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"

/** Holds a set's record until its teardown, while the garbage collector cannot reach every member. */
export const RECORD_FINALIZER = "kubeplan.dev/teardown"

export const HELM_RELEASE = "meta.helm.sh/release-name"
