import * as Cause from "effect/Cause"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type * as Exit from "effect/Exit"
import * as Option from "effect/Option"
import * as Tracer from "effect/Tracer"
import { tagOf } from "#core"
import {
  INSTRUMENTATION_NAME,
  type OpenTelemetry,
  type OpenTelemetrySpan,
} from "./OpenTelemetry.ts"

type SpanOptions = Parameters<Tracer.Tracer["span"]>[0]

// The values of OpenTelemetry's SpanKind and SpanStatusCode.
const KINDS = { internal: 0, server: 1, client: 2, producer: 3, consumer: 4 }
const ERROR_STATUS = 2

const Api = Context.Reference<OpenTelemetry | undefined>("kubeplan/OpenTelemetry", {
  defaultValue: () => undefined,
})

/** The OpenTelemetry context in which a span's children start. */
class ChildContext extends Context.Service<ChildContext, object>()("kubeplan/ChildContext") {}

const childContextOf = (span: Option.Option<Tracer.AnySpan>): object | undefined =>
  Option.isSome(span) ? Context.getOrUndefined(span.value.annotations, ChildContext) : undefined

/** OpenTelemetry takes the times itself, since a fake cluster's clock is not the wall's. */
class ForwardedSpan extends Tracer.NativeSpan {
  readonly #span: OpenTelemetrySpan

  constructor(api: OpenTelemetry, options: SpanOptions) {
    const parent = childContextOf(options.parent) ?? api.context.active()
    const tracer = api.trace.getTracer(INSTRUMENTATION_NAME)
    const span = tracer.startSpan(options.name, { kind: KINDS[options.kind] }, parent)
    const inside = api.trace.setSpan(parent, span)
    super({ ...options, annotations: Context.add(options.annotations, ChildContext, inside) })
    this.#span = span
  }

  override attribute(key: string, value: unknown): void {
    if (typeof value === "string" || typeof value === "number" || typeof value === "boolean") {
      this.#span.setAttribute(key, value)
    }
  }

  /** Only an error's tag is recorded: a custom task's message may quote a Secret. */
  override end(endTime: bigint, exit: Exit.Exit<unknown, unknown>): void {
    if (this.status._tag === "Ended") return
    super.end(endTime, exit)
    if (exit._tag === "Failure" && !Cause.hasInterruptsOnly(exit.cause)) {
      this.#span.setAttribute("error.type", tagOf(Cause.squash(exit.cause)))
      this.#span.setStatus({ code: ERROR_STATUS })
    }
    this.#span.end()
  }
}

export const tracingContext = (api: OpenTelemetry): Context.Context<never> =>
  Context.make(Api, api).pipe(
    Context.add(Tracer.Tracer, { span: (options) => new ForwardedSpan(api, options) }),
  )

/** Puts the effect under the caller's active span. It must be the first thing that a call runs. */
export const withActiveSpan = <A, E, R>(effect: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> =>
  Effect.withFiber((fiber) => {
    const api = fiber.getRef(Api)
    const active = api?.context.active()
    // Without a context manager nothing is ever active, and a task's calls stay under the task.
    if (!active || !api?.trace.getSpan(active)) return effect
    const annotations = Context.make(ChildContext, active)
    const parent = Tracer.externalSpan({ traceId: "", spanId: "", annotations })
    return Effect.provideService(effect, Tracer.ParentSpan, parent)
  })

/** Runs the user's code with the effect's span as the active one. */
export function inCurrentSpan<A>(context: Context.Context<never>, run: () => A): A {
  const inside = childContextOf(Context.getOption(context, Tracer.ParentSpan))
  const api = Context.get(context, Api)
  return api && inside ? api.context.with(inside, run) : run()
}
