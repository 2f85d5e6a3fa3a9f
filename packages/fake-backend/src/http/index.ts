export { type FakeServer, serveFake, type ServeOptions } from "./serveFake.ts"
