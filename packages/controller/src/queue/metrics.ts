import type { Instrument } from "#core"

const SECONDS = [0.001, 0.005, 0.01, 0.05, 0.1, 0.5, 1, 5, 10, 60, 300]

export const passes: Instrument = {
  name: "kubeplan_controller_passes_total",
  description: "Passes over an object, by their result",
  unit: "{pass}",
}

export const passDuration: Instrument = {
  name: "kubeplan_controller_pass_duration_seconds",
  description: "Time that a pass over an object took",
  unit: "s",
  boundaries: SECONDS,
}

export const queueWait: Instrument = {
  name: "kubeplan_controller_queue_wait_seconds",
  description: "Time that an object waited for a worker",
  unit: "s",
  boundaries: SECONDS,
}

export const queueDepth: Instrument = {
  name: "kubeplan_controller_queue_depth",
  description: "Objects that wait for a worker",
  unit: "{object}",
  goesDown: true,
}

export const activePasses: Instrument = {
  name: "kubeplan_controller_active_passes",
  description: "Passes under way",
  unit: "{pass}",
  goesDown: true,
}

export const leader: Instrument = {
  name: "kubeplan_controller_leader",
  description: "1 while this replica works, and 0 while it stands by",
  unit: "{controller}",
  goesDown: true,
}
