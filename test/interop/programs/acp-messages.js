/** What both ACP agents send. The command is the prompt's text, and its output is `_meta.text` of the result. */
export const initializeResult = { protocolVersion: 1, agentCapabilities: {} };

export const createPermissionParams = (sessionId) => ({
  sessionId,
  toolCall: { toolCallId: "call" },
  options: [{ optionId: "client text", name: "Allow", kind: "allow_once" }],
});

export const createUpdateParams = (sessionId, text) => ({
  sessionId,
  update: { sessionUpdate: "agent_message_chunk", content: { type: "text", text } },
});

export const createPromptResult = (text) => ({ stopReason: "end_turn", _meta: { text } });
