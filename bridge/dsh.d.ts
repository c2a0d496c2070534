// The parts of DSH that the bridge relies on, as far as they are the same in every host version.
// Services are reached through `ctx.get` and are untyped.

export interface Context {
  on(
    event: string,
    listener: (...args: any[]) => unknown,
    options?: { prepend: boolean },
  ): () => void
  get(service: string): any
  provide(service: string, value: unknown): void
  inject(services: string[], apply: (ctx: Context) => unknown): void
  effect(setUp: () => () => unknown): void
  logger: { warn(format: string, ...values: unknown[]): void }
}

export interface SessionEvent {
  type: string
  seq: number
  time: number
  data: any
  surfaceOp?: any
  sourceEventSeqs?: number[]
  [more: string]: unknown
}

export interface Session {
  id: string
  header: { id: string; cwd?: string; origin?: string; [more: string]: any }
  [more: string]: any
}

export interface Agent {
  id: string
  session: Session
  [more: string]: any
}

export interface ToolCall {
  name: string
  arguments?: any
  callId: string
  /** That of the outermost call, which for a call made by a script is another. */
  rootCallId?: string
  parent?: unknown
  agent: Agent
  signal: AbortSignal
}
