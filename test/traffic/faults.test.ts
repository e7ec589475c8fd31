import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { parseFault, withFault } from "../../src/traffic/fault-injection/with-fault.js";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Creates a connection to a mock server. `received` is what reaches the client, and `sent` what reaches the server. */
function connect(fault, options?) {
  const [received, sent] = [[], []];
  let receiver;
  const close = vi.fn(() => receiver.closed());
  const transport = { listen: (listener) => (receiver = listener), send: (text) => void sent.push(text), close };
  const client = withFault(transport, fault, options);
  client.listen({
    message: (text) => received.push(text),
    closed: (error) => received.push(error?.message ?? "closed"),
  });
  const sendFromServer = (...texts) => texts.forEach((text) => receiver.message(text));
  return { client, received, sent, close, sendFromServer, closeFromServer: () => receiver.closed() };
}

const formatRequest = (method, id = 1) => JSON.stringify({ id, method });
const formatResponse = (id = 1) => JSON.stringify({ id, result: {} });
const formatNotification = (method, params = {}) => JSON.stringify({ method, params });

describe("parseFault", () => {
  test.each([
    ["kill:3", { kind: "kill", at: 3 }],
    ["kill:turn/started", { kind: "kill", at: "turn/started" }],
    ["kill:turn:2", { kind: "kill", at: "turn:2" }],
    ["stall-handshake", { kind: "stall-handshake" }],
    ["keepalives", { kind: "keepalives", methods: [] }],
    ["keepalives:50", { kind: "keepalives", methods: [], everyMs: 50 }],
    ["keepalives:ping,$/alive:50", { kind: "keepalives", methods: ["ping", "$/alive"], everyMs: 50 }],
    ["delay:a:b:250", { kind: "delay", method: "a:b", ms: 250 }],
  ])("%s", (input, expected) => expect(parseFault(input)).toEqual(expected));

  test.each([
    ["", "The kinds are kill:<count|method>, stall-handshake"],
    ["constructor", "The kinds are"],
    ["kill", "Write it as kill:<count|method>."],
    ["kill:", "Write it as kill:"],
    ["kill:0", "numbers from 1"],
    ["kill:-1", "numbers from 1"],
    ["delay:ping", "Write it as delay:<method>:<ms>"],
    ["delay:100", "Write it as delay:"],
    ["delay:ping:9999999999", "to 2147483647"],
    ["never-close:1", "Write it as never-close."],
  ])("rejects %j", (input, expected) => expect(() => parseFault(input)).toThrow(expected));
});

describe("kill", () => {
  test("counts both directions, and lets nothing pass afterwards", async () => {
    const { client, sendFromServer, received, sent, close } = connect("kill:3");
    client.send(formatRequest("start"));
    sendFromServer(formatResponse(), formatNotification("a"), formatNotification("b"));
    client.send(formatRequest("again", 2));
    await vi.runAllTimersAsync();
    expect(received).toEqual([formatResponse(), formatNotification("a"), "The server was killed at message 3."]);
    expect(sent).toEqual([formatRequest("start")]);
    expect(close).toHaveBeenCalledOnce();
  });

  test("at a request, which gets no response, kills the real server", async () => {
    const kill = vi.fn();
    const { client, sendFromServer, closeFromServer, received, sent } = connect("kill:start", { kill });
    client.send(formatRequest("start"));
    sendFromServer(formatResponse());
    closeFromServer();
    await vi.runAllTimersAsync();
    expect([sent, received]).toEqual([[formatRequest("start")], ["The server was killed at start."]]);
    expect(kill).toHaveBeenCalledOnce();
  });

  test("changes nothing when its message never comes", () => {
    const { sendFromServer, closeFromServer, received } = connect("kill:start");
    sendFromServer("not json", "null", formatNotification("a"));
    closeFromServer();
    expect(received).toEqual(["not json", "null", formatNotification("a"), "closed"]);
  });
});

test("stall-handshake delivers nothing, and can be closed", () => {
  const { client, sendFromServer, received, sent } = connect("stall-handshake");
  client.send(formatRequest("initialize"));
  sendFromServer(formatResponse(), formatNotification("a"));
  client.close();
  expect([sent, received]).toEqual([[formatRequest("initialize")], ["closed"]]);
});

test("never-close hides the close from the client, and closes the real connection", async () => {
  const { client, sendFromServer, received, close } = connect("never-close");
  const settled = vi.fn();
  sendFromServer(formatNotification("a"));
  client.close().finally(settled);
  await vi.runAllTimersAsync();
  expect(received).toEqual([formatNotification("a")]);
  expect(settled).not.toHaveBeenCalled();
  expect(close).toHaveBeenCalledOnce();
});

describe("keepalives", () => {
  test("are injected after the handshake, with the server's constant members, until the close", () => {
    const { client, sendFromServer, received } = connect("keepalives");
    const handshake = '{"jsonrpc":"2.0","id":1,"result":1}';
    const keepalive = '{"jsonrpc":"2.0","method":"keepalive","params":{}}';
    sendFromServer(handshake, formatNotification("progress"), formatResponse(2));
    vi.advanceTimersByTime(2500);
    client.close();
    expect(received).toEqual([handshake, keepalive, keepalive, "closed"]);
    expect(vi.getTimerCount()).toBe(0);
  });

  test("from the server are forwarded, and the last is repeated while the server is idle", () => {
    const { sendFromServer, received } = connect("keepalives:ping,alive:100");
    const alive = formatNotification("alive", { n: 1 });
    sendFromServer(formatResponse());
    vi.advanceTimersByTime(90);
    sendFromServer(alive, formatNotification("progress"));
    vi.advanceTimersByTime(90);
    expect(received).toEqual([formatResponse(), alive]);
    vi.advanceTimersByTime(10);
    expect(received).toEqual([formatResponse(), alive, alive]);
  });
});

describe("delay", () => {
  test("delays only one method's notifications and responses, and the close follows them", () => {
    const { client, sendFromServer, closeFromServer, received } = connect("delay:slow:100");
    client.send(formatRequest("slow", 1));
    client.send(formatRequest("quick", "1"));
    const undelayed = [formatRequest("ask", 1), formatResponse("1")];
    sendFromServer(...undelayed, formatResponse(1), formatNotification("slow"), formatNotification("quick"));
    closeFromServer();
    vi.advanceTimersByTime(99);
    expect(received).toEqual([...undelayed, formatNotification("quick")]);
    vi.advanceTimersByTime(1);
    expect(received.slice(3)).toEqual([formatResponse(1), formatNotification("slow"), "closed"]);
  });

  test("delivers the delayed messages when the client closes", () => {
    const { client, sendFromServer, received } = connect("delay:slow:100");
    sendFromServer(formatNotification("slow"));
    client.close();
    expect(received).toEqual([formatNotification("slow"), "closed"]);
    expect(vi.getTimerCount()).toBe(0);
  });
});

describe("unknown", () => {
  test.each([
    ['{"method":"a","params":{ }}', '{+,"method":"a","params":{+ }}'],
    [
      '{"method":"a","params":{"n":9007199254740993,"o":{}}}',
      '{+,"method":"a","params":{+,"n":9007199254740993,"o":{}}}',
    ],
    ['{"method":"{\\"[\\\\","params":{"s":"}"}}', '{+,"method":"{\\"[\\\\","params":{+,"s":"}"}}'],
    ['{"method":"a","params":[{}]}', '{+,"method":"a","params":[{}]}'],
    ["log {line}", "log {line}"],
  ])("%s", (input, expected) => {
    const { sendFromServer, received } = connect("unknown");
    sendFromServer(input);
    expect(received).toEqual([expected.replaceAll("+", '"fieldFromTheFuture":"unknown"')]);
  });

  test("sends two new methods once, and does not forward the response to the server", () => {
    const { client, sendFromServer, received, sent } = connect("unknown");
    sendFromServer(formatResponse(1), formatResponse(2));
    const messages = received.map((text) => JSON.parse(text));
    expect(messages.map(({ method }) => method)).toEqual([
      undefined,
      "future/notification",
      "future/request",
      undefined,
    ]);
    client.send(formatResponse(messages[2].id));
    client.send(formatResponse(7));
    expect(sent).toEqual([formatResponse(7)]);
  });
});
