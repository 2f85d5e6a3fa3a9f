/** What is used of the module `@opentelemetry/api`, so that kubeplan need not depend on it. */
export interface OpenTelemetry {
  readonly context: {
    active(): object
    with<A>(context: object, run: () => A): A
  }
  readonly trace: {
    getTracer(name: string): {
      startSpan(name: string, options: { kind: number }, context?: object): OpenTelemetrySpan
    }
    getSpan(context: object): object | undefined
    setSpan(context: object, span: OpenTelemetrySpan): object
  }
  readonly metrics: {
    getMeter(name: string): {
      createCounter(
        name: string,
        options: { description?: string; unit?: string },
      ): { add(value: number, attributes?: object): void }
      createUpDownCounter?(
        name: string,
        options: { description?: string; unit?: string },
      ): { add(value: number, attributes?: object): void }
      createHistogram(
        name: string,
        options: {
          description?: string
          unit?: string
          advice?: { explicitBucketBoundaries?: number[] }
        },
      ): { record(value: number, attributes?: object): void }
    }
  }
}

export interface OpenTelemetrySpan {
  setAttribute(key: string, value: string | number | boolean): unknown
  setStatus(status: { code: number }): unknown
  end(): void
}

export const INSTRUMENTATION_NAME = "kubeplan"
