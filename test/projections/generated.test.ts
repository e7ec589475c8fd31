import * as fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { planProjection, getFieldSources } from "../../src/projections/plan.js";
import { runProjection } from "../../src/projections/run.js";
import { getValidator } from "../../src/validation/validators.js";
import { compileProgram } from "../support/definition.js";
import { generateProject } from "../support/project.js";
import { conversions, definition } from "./conversions.js";
import { generateValues } from "./values.js";

const context = { threadId: "t", sent_at: 7 };
const createMessage = (method, params) => ({ jsonrpc: "2.0", method, ...(params && { params }), sentAt: 7 });
let project, program;
const projectEvent = (type, payload) => project.module.project({ id: "turn", msg: { ...payload, type } }, context);

beforeAll(async () => {
  program = compileProgram(definition);
  project = await generateProject(definition);
});

test("the generated code compiles under the strictest settings", () => expect(project.typecheck()).toBe(""));

describe("converts", () => {
  test.each(conversions.map(([name, , , ...pairs], index) => [name, index, pairs]))("%s", (_, index, pairs) => {
    for (const [payload, expected] of pairs) {
      const messages = JSON.stringify(projectEvent(`e${index}`, payload));
      expect(JSON.parse(messages)).toEqual([createMessage(`m${index}`, expected)]);
    }
  });
});

test("set, drop, the context and the envelope apply to every target", () => {
  const payload = { text: "cut", attempt: 2, error: { code: 5, secret: "s" }, hint: "h" };
  const params = { threadId: "t", turnId: "turn", willRetry: true, error: { message: "cut", code: 5, hint: "h" } };
  expect(projectEvent("failed", payload)).toStrictEqual([createMessage("error", params), createMessage("ping")]);
});

test("a dotted drop omits one field, not every field of that type", () => {
  expect(projectEvent("moved", { from: { a_b: "x" }, to: { a_b: "y" } })[0].params).toStrictEqual({
    from: {},
    to: { aB: "y" },
  });
});

test("the whole payload is sent without the event's tag", () => {
  expect(projectEvent("wrapped", { a_b: "x" })[0].params).toStrictEqual({ all: { a_b: "x" } });
});

test("an unknown payload is sent whole, without the event's tag", () => {
  expect(projectEvent("opaque", { a: { type: 1 } })[0].params).toStrictEqual({ a: { type: 1 } });
});

test("a payload that is a union is converted variant by variant", () => {
  const { params } = projectEvent("either", { kind: "agentMessage", itemId: "i" })[0];
  expect(params).toStrictEqual({ is: "agent_message", item_id: "i", threadId: "t" });
});

test("none and todo send nothing, and an unknown event or variant throws", () => {
  expect([projectEvent("hidden"), projectEvent("undecided")]).toEqual([[], []]);
  expect(() => projectEvent("nonesuch")).toThrow("Unknown event type: nonesuch");
  expect(() => projectEvent("either", { kind: "nonesuch" })).toThrow("matches no variant");
});

test("only transient events are not durable", () => {
  expect(["failed", "moved", "wrapped"].map((type) => project.module.isDurable({ type }))).toEqual([false, true, true]);
});

test("each wire field's source can be listed", () => {
  const [plan] = planProjection(program, program.messages.events.get("failed")).plans;
  expect(Object.fromEntries(getFieldSources(plan).map(({ field, source }) => [field, source]))).toEqual({
    threadId: "context.threadId",
    turnId: "event.id",
    willRetry: "{ const: true }",
    "error.message": "payload.text",
    "error.code": "payload.error.code",
    "error.hint": "payload.hint",
  });
});

test("every valid event gives valid messages, and the interpreter agrees with the code", async () => {
  for (const event of program.messages.events.values()) {
    if (event.projection.kind !== "automatic") continue;
    const payloadType = event.name === "opaque" ? program.graph.getReference({ type: "object" }) : event.input;
    const validate = getValidator(event.input);
    const payloads = generateValues(payloadType).filter((value) => validate(value).length === 0);
    const property = fc.property(payloads, (payload) => {
      const messages = projectEvent(event.name, payload);
      expect(JSON.stringify(messages)).toBe(
        JSON.stringify(runProjection(program, event, { event: { id: "turn" }, payload, context })),
      );
      for (const message of messages) expect(project.module.decodeServerNotification(message).kind).toBe("ok");
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  }
});
