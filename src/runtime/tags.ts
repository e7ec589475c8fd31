interface Tagged {
  types: readonly string[];
  methods: readonly string[];
}

/** Creates the generated `hasTag`, from the event types and methods that have each tag. */
export function createTagTest<Tag extends string>(tags: Record<Tag, Tagged>) {
  return <Message extends { type: string } | { method: string }>(message: Message, tag: Tag): boolean => {
    const { type, method } = message as { type?: unknown; method?: unknown };
    const { types, methods } = tags[tag];
    // An event's payload may have a field named `method`.
    const isEvent = typeof type === "string" && !(typeof method === "string" && "params" in message);
    return isEvent ? types.includes(type) : methods.includes(method as string);
  };
}
