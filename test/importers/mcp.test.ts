import { expect, test } from "vitest";
import { filterMessages } from "../../src/importers/filter-messages.js";
import { createDocuments, importValues, createObject, importProgram, isValidAs, createRef, string } from "./support.js";

const createFrame = (method, params = createObject({}), extra = {}) =>
  createObject({ method: { const: method }, params }, extra);
const anyOf = (...names) => ({ anyOf: names.map(createRef) });
const formatFindings = ({ findings }) => findings.map(({ severity, message }) => `${severity}: ${message}`);
const importDefinitions = (definitions) =>
  importValues({ definitions: { ClientRequest: anyOf("RunRequest"), ...definitions } });

test("the unions give the sender of a message, which can be both sides", () => {
  const result = importValues({
    definitions: {
      ClientRequest: anyOf("PingRequest", "Calls"),
      Calls: anyOf("RunRequest"),
      ServerRequest: createRef("PingRequest"),
      ClientNotification: createFrame("ready"),
      PingRequest: createFrame("ping", createObject({}), { required: ["method"] }),
      RunRequest: createFrame("run", createObject({ name: string })),
      RunResult: createObject({ text: string }),
      EmptyResult: { type: "object" },
    },
  });
  const ping = { "params?": {}, result: "EmptyResult" };
  expect(result.definition.clientRequests).toEqual({ ping, run: { params: { name: "string" }, result: "RunResult" } });
  expect(result.definition.serverRequests).toEqual({ ping: { ...ping, wait: "block" } });
  expect(result.definition.clientNotifications).toEqual({ ready: { params: {} } });
  expect(formatFindings(result)).toEqual(["note: ping has no result type of its own, so its result is EmptyResult."]);
});

test.each([
  [
    "the result field of its response",
    { RunResultResponse: createObject({ result: anyOf("RunResult", "More") }), More: createObject({}) },
    "RunResult | More",
  ],
  ["its own type, when it cannot request a task", { CreateTaskResult: createObject({}) }, "RunResult"],
  [
    "a task too, when it can request one",
    {
      RunRequest: createFrame("run", createRef("Params")),
      Params: createObject({ task: string }),
      CreateTaskResult: createObject({}),
    },
    "RunResult | CreateTaskResult",
  ],
])("the result of a request is %s", (_, extra, expected) => {
  const { definition } = importDefinitions({ RunRequest: createFrame("run"), RunResult: createObject({}), ...extra });
  expect(definition.clientRequests.run.result).toBe(expected);
});

test("a message that no union lists is reported, unless another type refers to it", () => {
  const result = importDefinitions({
    RunRequest: createFrame("run"),
    RunResult: createObject({ next: createRef("InnerRequest") }),
    InnerRequest: createFrame("inner"),
    StrayRequest: createFrame("stray"),
  });
  expect(formatFindings(result)).toEqual(["warning: Omitted stray, because no union of messages gives its sender."]);
});

test.each([
  [{ additionalProperties: false }, ['Omitted "additionalProperties"']],
  [{ maxProperties: 4 }, ['Omitted "maxProperties"']],
  [{ additionalProperties: {} }, []],
])("a constraint on the whole frame is reported: %j", (extra, expected) => {
  const { findings } = importDefinitions({
    RunRequest: createFrame("run", createObject({}), extra),
    RunResult: createObject({}),
  });
  expect(findings.map(({ message }) => message.split(",")[0])).toEqual(expected);
});

test("a dangling union member fails the import", () => {
  const { definition, findings } = importDefinitions({ RunRequest: createFrame("run"), ServerRequest: anyOf("Gone") });
  expect(definition).toBeUndefined();
  expect(findings).toContainEqual(expect.objectContaining({ code: "dangling-reference", severity: "error" }));
});

test("a side that can cancel withdraws any request but initialize", () => {
  const { definition } = importDefinitions({
    ClientRequest: anyOf("RunRequest", "InitializeRequest"),
    ServerRequest: createRef("RunRequest"),
    ClientNotification: createFrame("notifications/cancelled", createObject({ requestId: string })),
    RunRequest: createFrame("run"),
    InitializeRequest: createFrame("initialize"),
  });
  const { clientRequests, serverRequests } = definition;
  expect([clientRequests.run, clientRequests.initialize, serverRequests.run].map((each) => each.withdrawnBy)).toEqual([
    { message: "notifications/cancelled", id: "params.requestId" },
    undefined,
    undefined,
  ]);
  expect(filterMessages(definition, ["run"]).clientRequests.run).toEqual({ params: {} });
  expect(filterMessages(definition, ["run", "*/cancelled"]).clientRequests.run).toEqual(clientRequests.run);
});

test.each([
  [{ resultType: "complete", text: "a" }, true],
  [{ text: "a" }, true],
  [{ resultType: "input_required", requestState: "a" }, true],
  [{ resultType: "complete", text: 1 }, false],
  [{ resultType: "unheard_of", text: "a" }, false],
  [{ requestState: "a" }, false],
])("resultType selects the result's type and defaults to complete: %j", (value, isValid) => {
  const definitions = {
    ClientRequest: anyOf("RunRequest"),
    RunRequest: createFrame("run"),
    RunResultResponse: createObject({ result: anyOf("InputRequiredResult", "RunResult") }),
    RunResult: createObject({ resultType: string, text: string }),
    InputRequiredResult: createObject({ resultType: string, requestState: string }, { required: ["resultType"] }),
  };
  const { messages } = importProgram(createDocuments({ definitions }));
  expect(isValidAs(messages.clientRequests.get("run").output, value)).toBe(isValid);
});

test("a server may cancel subscriptions/listen and no other request", () => {
  const { definition } = importDefinitions({
    ClientRequest: anyOf("RunRequest", "ListenRequest"),
    RunRequest: createFrame("run"),
    ListenRequest: createFrame("subscriptions/listen"),
    ServerNotification: createFrame("notifications/cancelled", createObject({ requestId: string })),
  });
  const getCancellations = ({ clientRequests }) => Object.values(clientRequests).map((request) => request.cancelledBy);
  const expected = { message: "notifications/cancelled", id: "params.requestId" };
  expect(getCancellations(definition)).toEqual([undefined, expected]);
  expect(getCancellations(filterMessages(definition, ["subscriptions/*"]))).toEqual([undefined]);
});
