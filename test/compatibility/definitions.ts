/** The path of the definition in a test project. */
export const file = "protocol/protocol.yaml";

/** Returns a definition with one request, whose only parameter and result field have these types. */
export const createDefinition = (param, result, extraYaml = "") => `format: 1
name: test
generate: { targets: [schema] }
clientRequests:
  read:
    params:
      path: ${param}
    result:
      text: ${result}
${extraYaml}`;

export const originalYaml = createDefinition("string", "string");
/** An edit of `originalYaml` that breaks old clients. */
export const clientBreakYaml = createDefinition("string", "string | null");
