// These are saved when the module loads, because a test may turn on fake timers later.
export const realTimeout: (callback: () => void, milliseconds: number) => unknown = setTimeout
export const realNow = performance.now.bind(performance)
