import * as fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { writeFiles } from "../support/cli.js";
import { generateProject } from "../support/project.js";
import { definition, startServer, advanceTime } from "./server-support.js";

let module, project;
beforeAll(async () => {
  project = await generateProject(definition);
  module = project.module;
  vi.useFakeTimers();
}, 60_000);
afterAll(() => void vi.useRealTimers());

const threadParams = { threadId: "t" };
const createEvent = (type, text, threadId = "t") => ({ id: "e", msg: { type, threadId, text } });
const getTexts = (client) => client.getMessages().map(({ params }) => params.text);
const getOutcome = (result) =>
  result.then(
    ({ ok }) => ok,
    ({ name }) => name,
  );

describe("events", () => {
  test("keep their order behind a slow store, and one that cannot be stored is not sent", async () => {
    const store = vi.fn(async ({ msg }) => {
      await new Promise((resolve) => setTimeout(resolve, 50));
      if (msg.text === "bad") throw new Error("Disk full");
    });
    const { server, connect } = startServer(module, { store });
    const client = connect("t");
    const events = [
      createEvent("said", "a"),
      createEvent("typing", "b"),
      createEvent("said", "bad"),
      createEvent("typing", "c"),
    ];
    const emitted = Promise.allSettled(events.map((event) => server.emit(event, {})));
    await advanceTime(49);
    expect(client.texts).toEqual([]);
    await advanceTime(51);
    expect(getTexts(client)).toEqual(["a", "b", "c"]);
    expect((await emitted).map(({ status }) => status)).toEqual(["fulfilled", "fulfilled", "rejected", "fulfilled"]);
    expect(store).toHaveBeenCalledTimes(2);
  });

  test("reach only subscribers, and are rejected if the scope key is invalid", async () => {
    const { server, connect } = startServer(module);
    const clients = [connect("t"), connect("u"), connect()];
    for (const id of ["t", "u"]) await server.emit(createEvent("said", `to ${id}`, id), {});
    await expect(server.emit(createEvent("said", "lost", ""), {})).rejects.toMatchObject({
      name: "InvalidMessageError",
      errors: [{ path: "/params/threadId" }],
    });
    clients[0].connection.unsubscribe("thread", "t");
    await server.emit(createEvent("said", "late"), {});
    expect(clients.map(getTexts)).toEqual([["to t"], ["to u"], []]);
  });

  test("are serialized once for each view", async () => {
    const { server, connect } = startServer(module);
    const clients = [connect("t"), connect("t"), connect("t"), connect("t")];
    for (const client of clients.slice(2)) client.send({ id: 1, method: "hello", params: { beta: true } });
    await advanceTime();
    const toJSON = vi.fn(() => "x");
    const stringify = vi.spyOn(JSON, "stringify");
    await server.notify("said", { ...threadParams, text: { toJSON }, mood: "m" });
    const serializationCount = stringify.mock.calls.filter(([value]) => value?.method === "said").length;
    stringify.mockRestore();
    expect(clients.map((client) => client.getMessages().at(-1).params.mood)).toEqual([undefined, undefined, "m", "m"]);
    expect(serializationCount).toBe(2);
    expect(toJSON).toHaveBeenCalledTimes(1);
  });

  test.each([
    ["exceeds stallMs", { stallMs: 100 }, 100],
    ["exceeds maxBacklog", { maxBacklog: 100 }, 0],
  ])("a connection that %s is closed, and the others continue", async (_, limits, ms) => {
    const { server, connect } = startServer(module, limits);
    const [slow, fast] = [connect("t"), connect("t")];
    slow.drained = new Promise(() => {});
    const emitted = Promise.all([..."abcde"].map((text) => server.emit(createEvent("said", text), {})));
    expect(getTexts(fast)).toEqual([..."abcde"]);
    await advanceTime(ms);
    await emitted;
    expect(await slow.connection.closed).toBeInstanceOf(module.PeerSilentError);
  });
});

describe("opt-in", () => {
  test.each([
    ["lab", { n: 1 }],
    ["lab", { n: "one" }],
    ["oldLab", { n: 1 }],
  ])("without it, %s with %j gets the response for an unknown method", async (method, params) => {
    const client = startServer(module).connect();
    for (const name of [method, "nothing"]) client.send({ id: 1, method: name, params });
    await advanceTime();
    expect(client.texts[0]).toBe(client.texts[1].replace("nothing", method));
  });

  test.each(["m", 7])("without it, the experimental param %j does not reach the handler", async (mood) => {
    const { connect, echoed } = startServer(module);
    const client = connect();
    client.send({ id: 1, method: "echo", params: { text: "a", mood } });
    await advanceTime();
    expect([echoed, client.getMessages()]).toEqual([[{ text: "a" }], [{ id: 1, result: { text: "a" } }]]);
  });

  test.each([false, true])(
    "applies to a pipelined request, and persists unless the handler fails (%s)",
    async (shouldFail) => {
      const client = startServer(module).connect();
      client.send({ id: 1, method: "hello", params: { beta: true, shouldFail } });
      client.send({ id: 2, method: "lab", params: { n: 1 } });
      await advanceTime();
      expect(client.getMessages()).toContainEqual({ id: 2, result: {} });
      expect(client.connection.experimental).toBe(!shouldFail);
    },
  );
});

describe("waits", () => {
  const getPermutations = (rest) =>
    rest.length === 0
      ? [[]]
      : rest.flatMap((a) => getPermutations(rest.filter((b) => b !== a)).map((tail) => [a, ...tail]));
  const outcomesByStep = {
    timed: { answer: true, abort: "InterruptedError", timeout: false, close: "ConnectionClosedError" },
    blocking: {
      answer: true,
      abort: "InterruptedError",
      invalid: "InvalidMessageError",
      disconnect: "ConnectionClosedError",
      close: "ConnectionClosedError",
    },
    lasting: { answer: true, abort: "InterruptedError", close: "ConnectionClosedError" },
  };
  const steps = ["answer", "abort", "timeout", "disconnect", "close"];

  async function runSteps(method, order) {
    const { server, connect, saved } = startServer(module);
    const [client, otherClient] = [connect("t"), connect("u")];
    const controller = new AbortController();
    const answer = getOutcome(server.request(method, threadParams, { signal: controller.signal }));
    await advanceTime();
    const { id } = client.getMessages()[0];
    const actions = {
      answer: () => client.send({ id, result: { ok: true } }),
      invalid: () => client.send({ id, result: { ok: "yes" } }),
      otherClient: () => otherClient.send({ id, result: { ok: true } }),
      abort: () => controller.abort(),
      timeout: () => advanceTime(1000),
      disconnect: client.disconnect,
      close: () => void server.close(),
    };
    for (const step of order) {
      await actions[step]();
      await advanceTime();
    }
    const isDisconnected = (index) => order.slice(0, index).includes("disconnect");
    const endIndex = order.findIndex(
      (step, index) => step in outcomesByStep[method] && !(step === "answer" && isDisconnected(index)),
    );
    const isWithdrawn = ["abort", "timeout"].includes(order[endIndex]) && !isDisconnected(endIndex);
    expect(await answer, order.join()).toBe(outcomesByStep[method][order[endIndex]]);
    expect(
      client
        .getMessages()
        .slice(1)
        .map(({ params }) => params.requestId),
    ).toEqual(isWithdrawn ? [id] : []);
    expect(saved.size).toBe(method === "lasting" && order[endIndex] === "close" ? 1 : 0);
    expect(vi.getTimerCount()).toBe(0);
  }

  test.each(Object.keys(outcomesByStep))(
    "the first step that can end %s decides, in every order",
    async (method) => {
      for (const order of getPermutations(steps)) await runSteps(method, order);
    },
    60_000,
  );

  test("a request settles once, despite repeated steps and responses from other connections", async () => {
    const order = fc.array(fc.constantFrom(...steps, "invalid", "otherClient"), { maxLength: 10 });
    const property = fc.property(fc.constantFrom(...Object.keys(outcomesByStep)), order, (method, someSteps) =>
      runSteps(method, [...someSteps, "close"]),
    );
    await fc.assert(property, { seed: 6, numRuns: 150 });
  }, 60_000);

  test("wait: block rejects if there is no recipient, or the last one responds with an error", async () => {
    const { server, connect } = startServer(module);
    expect(await getOutcome(server.request("blocking", threadParams))).toBe("ConnectionClosedError");
    const clients = [connect("t"), connect("t")];
    const answer = getOutcome(server.request("blocking", threadParams));
    clients[0].disconnect();
    await advanceTime();
    clients[1].send({ id: clients[1].getMessages()[0].id, error: { code: -32601, message: "No" } });
    expect(await answer).toBe("RpcError");
  });

  test("a suspended request gets its response after a restart, and is withdrawn from other recipients", async () => {
    const before = startServer(module);
    void getOutcome(before.server.request("lasting", threadParams));
    await before.server.close();
    const stored = JSON.parse([...before.saved.values()][0]);
    const remove = vi.fn();
    const { server, connect } = startServer(module, { suspended: { save() {}, remove } });
    const { answer } = server.restore(stored);
    const [first, second] = [connect("t"), connect("t")];
    first.send({ id: stored.id, result: { ok: true } });
    second.send({ id: stored.id, result: { ok: false } });
    expect(await answer).toEqual({ ok: true });
    expect(second.getMessages()).toEqual([
      stored,
      { method: "resolved", params: { ...threadParams, requestId: stored.id } },
    ]);
    expect(remove.mock.calls).toEqual([[stored.id]]);
  });

  test("a request that cannot be saved is not sent", async () => {
    const { server, connect } = startServer(module, {
      suspended: { save: () => Promise.reject(new Error("Disk full")) },
    });
    const client = connect("t");
    await expect(server.request("lasting", threadParams)).rejects.toThrow("Disk full");
    expect(client.texts).toEqual([]);
  });

  test("a result that is not awaited causes no unhandled rejection", async () => {
    const { server } = startServer(module);
    const { answer } = server.restore({ id: "a", method: "lasting", params: threadParams });
    await server.close();
    await advanceTime(1);
    await expect(answer).rejects.toThrow("The server was closed.");
  });
});

test("TypeScript and createServer both reject incomplete options", async () => {
  expect(() => startServer(module, { handlers: {} })).toThrow(
    "need an entry in options.handlers or options.ignore: hello, echo, lab.",
  );
  expect(() => startServer(module, { suspended: undefined })).toThrow("suspended is required");
  vi.useRealTimers();
  const source = `import { createServer } from "./generated/typescript/index.js";
    const suspended = { save() {}, remove() {} };
    const server = createServer({ suspended, ignore: ["hello", "lab"], handlers: { echo: ({ text }, { connection }) => {
      connection.subscribe("thread", text);
      // @ts-expect-error
      connection.subscribe("room", text);
      return { text };
    } } });
    export const ok: Promise<{ ok: boolean }> = server.request("timed", { threadId: "t" });
    // @ts-expect-error
    createServer({ suspended, ignore: ["hello", "lab"], handlers: {} });
    // @ts-expect-error
    createServer({ ignore: ["hello", "lab", "echo"], handlers: {} });`;
  writeFiles(project.dir, { "use.ts": source });
  expect(project.typecheck()).toBe("");
}, 60_000);
