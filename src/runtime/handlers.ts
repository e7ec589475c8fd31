/** The untyped form of a user's handler. */
export type Handler = (params: unknown, context: unknown) => unknown;

/** Returns the handlers by method. Throws for the mistakes that TypeScript reports, since a caller can be JavaScript. */
export function createHandlerTable(
  { handlers = {}, ignore = [] }: { handlers?: object; ignore?: readonly string[] | undefined },
  methods: readonly string[],
  optionalMethods: readonly string[] = [],
): Map<string, Handler> {
  const table = new Map(Object.entries(handlers).filter(([, handler]) => handler !== undefined));
  const handledMethods = [...table.keys()];
  const knownMethods = new Set(methods);
  const coveredMethods = new Set([...handledMethods, ...ignore, ...optionalMethods]);
  const violations = Object.entries({
    "These methods need an entry in options.handlers or options.ignore": methods.filter(
      (method) => !coveredMethods.has(method),
    ),
    "Remove these methods, which the peer does not send, from options.handlers and options.ignore": [
      ...handledMethods,
      ...ignore,
    ].filter((method) => !knownMethods.has(method)),
    "These methods must not be in both options.handlers and options.ignore": ignore.filter((method) =>
      table.has(method),
    ),
    "These members of options.handlers must be functions": handledMethods.filter(
      (method) => typeof table.get(method) !== "function",
    ),
  }).filter(([, names]) => names.length > 0);
  if (violations.length === 0) return table;
  throw new TypeError(violations.map(([message, names]) => `${message}: ${names.join(", ")}.`).join(" "));
}
