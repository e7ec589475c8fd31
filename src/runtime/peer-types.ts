import type { Id } from "./json-rpc.js";

/** A union of messages as a table by method, in which a lookup is cheap for TypeScript at any size. */
export type ByMethod<Union extends { method: string }> = { [Message in Union as Message["method"]]: Message };

/** The type of a message's `params`. */
export type MessageParams<Message> = "params" extends keyof Message ? Message["params" & keyof Message] : undefined;

/** The arguments that follow a method's name. `params` can be omitted where the definition allows it. */
export type Arguments<Message, Rest extends unknown[] = []> = Message extends { params: unknown }
  ? [params: Message["params"], ...Rest]
  : [params?: MessageParams<Message>, ...Rest];

/** The return type of a request handler. If the result can be null, the handler need not return anything. */
export type HandlerResult<Result> = null extends Result
  ? Result | void | PromiseLike<Result | void>
  : Result | PromiseLike<Result>;

/** The second argument of a request handler. */
export interface RequestContext {
  /** An integer beyond 2^53 is given as a string of its digits. */
  readonly id: Id;
  /** Aborts when the request is withdrawn or the connection ends. */
  readonly signal: AbortSignal;
}

/** Every object inherits these keys, such as `constructor`, so a type cannot require their absence. */
type InheritedKey = keyof typeof Object.prototype;

/** The items of a list of methods. They are known only for a literal list. */
type LiteralItems<List extends readonly unknown[]> = number extends List["length"] ? never : List[number];

type OptionalHandlers<All, Methods extends keyof All> = {
  [Method in Methods]?: All[Method] | (Method extends InheritedKey ? (typeof Object.prototype)[Method] : never);
};

/** Requires a handler for each method of `All`, except those in `Ignored` and `OptionalMethods`. */
export type HandlerMap<All, Ignored extends readonly unknown[], OptionalMethods = never> = [keyof All] extends [never]
  ? Record<string, never>
  : { [Method in Exclude<keyof All, Ignored[number] | OptionalMethods>]: All[Method] } & OptionalHandlers<
      All,
      Exclude<Extract<keyof All, Ignored[number] | OptionalMethods>, LiteralItems<Ignored>>
    > & { [Method in Exclude<Extract<keyof All, LiteralItems<Ignored>>, InheritedKey>]?: "is also named in ignore" };

/** A value that does not have `true` at this path. */
export type WithoutFlag<Value, Path> = Path extends readonly [infer Key, ...infer Rest]
  ? { [Name in keyof Value]: Name extends Key ? WithoutFlag<Value[Name], Rest> : Value[Name] }
  : Exclude<Value, true>;
