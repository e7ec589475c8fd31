import { expect, test } from "vitest";
import { checkTraffic } from "../../src/traffic/checked.js";
import { compileProgram } from "../support/definition.js";

const program = compileProgram(`
  wire: { jsonrpc: false }
  clientRequests:
    start: { params: {}, result: {} }
  serverNotifications:
    started: { params: { id: string } }
    completed: { params: { id: string } }
  promises:
    turn-ends:
      says: Every turn completes.
      lifecycle:
        open: { message: started, key: [params.id] }
        close: { message: completed, key: [params.id] }
`);

const started = '{"method":"started","params":{"id":"a"}}';
const completed = '{"method":"completed","params":{"id":"a"}}';
const request = '{"id":1,"method":"start","params":{}}';
const response = '{"id":1,"result":{}}';

function connect(traffic, options?, reply?) {
  const forwarded = [];
  let peer;
  function send(text) {
    forwarded.push(text);
    if (reply) peer.message(reply);
    return "sent";
  }
  const transport = traffic.wrap(
    { listen: (receiver) => (peer = receiver), send, close: () => peer.closed() },
    options,
  );
  transport.listen({ message: (text) => forwarded.push(text), closed: (error) => forwarded.push(error) });
  return { transport, peer, forwarded };
}

function getAssertError(traffic) {
  try {
    return traffic.assert();
  } catch (error) {
    return error;
  }
}
const getViolationCodes = (traffic) => getAssertError(traffic)?.violations.map(({ code }) => code);

test("valid traffic passes unchanged, even when the response arrives before send returns", () => {
  const traffic = checkTraffic(program);
  const { transport, peer, forwarded } = connect(traffic, {}, response);
  const error = new Error("gone");
  expect(transport.send(request)).toBe("sent");
  [started, completed].forEach(peer.message);
  peer.closed(error);
  expect(forwarded).toEqual([request, response, started, completed, error]);
  expect(getAssertError(traffic)).toBeUndefined();
});

test.each([
  ["a turn left open", [started], ["turn-ends"]],
  ["an invalid message", ['{"method":"started"}'], expect.arrayContaining(["schema"])],
  ["text that is no message", ["oops", "null"], ["schema", "schema"]],
  ["a valid batch", [`[${started},${completed}]`], undefined],
  ["an invalid batch", [`[${started},1]`], ["schema", "turn-ends"]],
  ["a response without a request", [response], ["pairing"]],
  ["an unknown method, which is only a warning", ['{"method":"new"}'], undefined],
])("%s", (_name, input, expected) => {
  const traffic = checkTraffic(program);
  input.forEach(connect(traffic).peer.message);
  expect(getViolationCodes(traffic)).toEqual(expected);
});

test("connections are checked separately, and the error quotes the promise and names the message", () => {
  const traffic = checkTraffic(program);
  [started, completed].forEach(connect(traffic).peer.message);
  connect(traffic).peer.message(completed);
  expect(getAssertError(traffic).message).toMatch(
    /^connection 2:1 error .*Every turn completes.* \[turn-ends\]\n {2}1 \| server: completed$/,
  );
});

test("the server's side reverses the directions", () => {
  const traffic = checkTraffic(program);
  const { transport, peer } = connect(traffic, { side: "server" });
  peer.message(request);
  [response, started].forEach(transport.send);
  expect(getViolationCodes(traffic)).toEqual(["turn-ends"]);
});

test("an expected violation must happen, suppresses no other, and applies to one test", () => {
  const traffic = checkTraffic(program);
  traffic.expectViolation("turn-ends");
  [started, response].forEach(connect(traffic).peer.message);
  expect(getViolationCodes(traffic)).toEqual(["pairing"]);
  connect(traffic).peer.message(started);
  expect(getViolationCodes(traffic)).toEqual(["turn-ends"]);
  traffic.expectViolation("turn-ends");
  expect(getAssertError(traffic).message).toBe("The test expects a violation of turn-ends, and there was none.");
});

test("expectCut suppresses only the violations of open spans, and applies to one test", () => {
  const traffic = checkTraffic(program);
  const { transport, peer } = connect(traffic);
  traffic.expectCut();
  transport.send(request);
  [started, "oops"].forEach(peer.message);
  transport.close();
  connect(traffic).peer.message(started);
  expect(getViolationCodes(traffic)).toEqual(["schema"]);
  connect(traffic, { cut: true }).peer.message(started);
  connect(traffic).transport.send(request);
  expect(getViolationCodes(traffic)).toEqual(["pairing"]);
});
