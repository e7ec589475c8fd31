import { expect, test } from "vitest";
import { createMasker } from "../../src/traffic/masking/masker.js";
import { createMaskingEncoder, encodeVerbatim } from "../../src/traffic/recorder/line-encoder.js";
import { compileProgram } from "../support/definition.js";
import { removeDigests } from "../support/recording.js";

const masked = "[masked]";

function createTestMasker(definition) {
  const mask = createMasker(definition);
  return (from, message) => removeDigests(mask(from, message).message);
}

const program = compileProgram(`
  types:
    Pin: { type: string, secret: true }
    Tree: { fields: { pin?: Pin | null, children?: "Tree[]" } }
    Login:
      tag: type
      variants:
        private: { code: { type: integer, secret: true } }
        public: { code: integer }
  clientRequests:
    unlock:
      aliases: [open]
      params:
        tree?: Tree
        login?: Login
        pins?: { type: object, additionalProperties: Pin }
        pair?: { type: array, prefixItems: [string, Pin] }
      result: { code: Pin }
    count: { result: { code: string } }
  serverRequests:
    ask: { result: { code: string }, wait: block }
`);

const credentials = `apiKey api_key APIKEY x-api-key accessToken refresh_token authorization Proxy-Authorization password
  password2 OPENAI_API_KEY GITHUB_TOKEN AWS_SECRET_ACCESS_KEY STRIPE_KEY clientSecret Set-Cookie token apiKeys privateKey`;
test.each(credentials.split(/\s+/))("%s is masked, as a key and as a name", (name) => {
  const createMessage = (value) => ({
    deep: [{ [name]: value }, { name, value }],
    env: [`${name}=${value}`],
    httpHeaders: [[name, value]],
  });
  const input = createMessage("x");
  expect(createTestMasker()("client", input)).toEqual(createMessage(masked));
  expect(input).toEqual(createMessage("x"));
});

test.each([
  { inputTokens: 3, progressToken: "p", nextPageToken: "n", tokenUsage: { total: 1 }, timeToFirstToken: 4 },
  { apiKey: null, refreshToken: true, author: "a", key: "k", cacheKey: "c", authMode: "apiKey", bypass: "b" },
  { env: [{ name: "PATH", value: "/bin" }, "HOME=/"], required: ["password", "user"], constructor: "c" },
])("%j is not changed", (message) => expect(createMasker(program)("client", message).message).toBe(message));

test.each([
  [{ tree: { pin: null, children: [{ pin: "1" }] } }, { tree: { pin: null, children: [{ pin: masked }] } }],
  [{ login: { type: "private", code: 1 } }, { login: { type: "private", code: masked } }],
  [{ login: { type: "public", code: 1 } }, { login: { type: "public", code: 1 } }],
  [{ login: { code: 1 } }, { login: { code: masked } }],
  [{ pins: { constructor: "1" } }, { pins: { constructor: masked } }],
  [{ pair: ["a", "1"] }, { pair: ["a", masked] }],
])("secret fields of %j", (input, expected) => {
  for (const method of ["unlock", "open"]) {
    expect(createTestMasker(program)("client", { id: 1, method, params: input }).params).toEqual(expected);
  }
});

test("a result is masked by its request's method, with ids counted for each direction", () => {
  const mask = createTestMasker(program);
  mask("client", { id: 1, method: "unlock" });
  mask("client", { id: "1", method: "count" });
  mask("server", { id: 1, method: "ask" });
  const maskResponse = (from, id) => mask(from, { id, result: { code: "x" } }).result.code;
  const codes = [
    maskResponse("client", 1),
    maskResponse("server", "1"),
    maskResponse("server", 1),
    maskResponse("server", 1),
  ];
  expect(codes).toEqual(["x", "x", masked, masked]);
});

test.each([
  ['{"id": 9007199254740993,\r"n":1e999}', '"message":{"id": 9007199254740993, "n":1e999}'],
  ['{"id":9007199254740993,"s":"\\"1","token":"x"}', '"message":{"id":9007199254740993,"s":"\\"1","token":"[masked]"}'],
  ['{"apiKey":"x","apiKey":null}', '"message":{"apiKey":null}'],
  ['{"__proto__":{"api\\u004bey":"x"}}', '"message":{"__proto__":{"apiKey":"[masked]"}}'],
  ['[{"password":1}]', '"message":[{"password":"[masked]"}]'],
  ["listening on 80", '"stray":"listening on 80"'],
  ["42", '"stray":"42"'],
  ['{"apiKey":"x', '"stray":"{\\"apiKey [masked]"'],
  ["sent Bearer x y", '"stray":"sent Bearer [masked]"'],
  ["using sk-x", '"stray":"using sk-[masked]"'],
  ["at db://me:x@host", '"stray":"at db://[masked]"'],
])("the line %s is recorded as %s", (line, expected) =>
  expect(removeDigests(createMaskingEncoder(undefined)("client", line))).toBe(expected),
);

test("a truncated message shows no secret field, unless masking is off", () => {
  expect(createMaskingEncoder(program)("client", 'got {"pin":"1')).toBe('"stray":"got {[masked]"');
  expect(encodeVerbatim("client", "token 1")).toBe('"stray":"token 1"');
});

test("equal values have equal masks in one trace, and different masks in another", () => {
  const message = { password: "hunter2", secret: "hunter3", command: "login --password hunter2", credentials: 1 };
  const [first, second] = [createMasker(), createMasker()].map((mask) => mask("client", message).message);
  expect(first.password).toMatch(/^\[masked:[\da-f]{16}\]$/);
  expect(first.credentials).toMatch(/^\[masked:integer:[\da-f]{16}\]$/);
  expect(first.command).toBe(`login --password ${first.password}`);
  expect(new Set([first.password, first.secret, second.password]).size).toBe(3);
  expect(createMasker()("client", first).message).toBe(first);
});

test("secret: false unmasks its own field only", () => {
  const definition = compileProgram(`
    serverNotifications:
      text: { params: { token: { type: string, secret: false }, auth: { type: object, secret: false }, jwt: string } }
  `);
  const params = { token: "Hello", auth: { mode: "a", password: "p" }, jwt: "j" };
  expect(createTestMasker(definition)("server", { method: "text", params }).params).toEqual({
    token: "Hello",
    auth: { mode: "a", password: masked },
    jwt: masked,
  });
});

test("a private key on stray lines is masked", () => {
  const encodeLine = createMaskingEncoder(undefined);
  const lines = [
    "-----BEGIN PRIVATE KEY-----",
    "MIIEvQIBADANBg",
    "kqhkiG9w0BAQEF",
    "-----END PRIVATE KEY-----",
    "ready",
  ];
  const trace = lines.map((line) => encodeLine("server", line));
  expect(trace.join()).not.toMatch(/MIIE|kqhk/);
  expect(trace.at(-1)).toBe('"stray":"ready"');
});
