import { expect, test } from "vitest";
import { createMasker } from "../../src/traffic/masking/masker.js";
import { maskCredentials } from "../../src/traffic/masking/text.js";
import { removeDigests } from "../support/recording.js";

// «…» encloses the text that must be masked. All credentials are made up.
const getInput = (text) => text.replaceAll(/[«»]/g, "");
const getExpected = (text) => text.replaceAll(/«[^»]*»/g, "[masked]");
const createToken = (prefix, length) => prefix + "a1B2".repeat(length).slice(0, length);

const credentialCases = [
  "postgresql://app:«s3cr3t»@db.example/app",
  "redis://:«p@ss»@cache.example:6379 and amqp://u:«a/b+c»@mq.example",
  "https://«0123456789abcdef0123»@git.example/repo.git",
  "app:«s3cr3t»@tcp(db.example:3306)/app",
  "Server=db;User Id=sa;Password=«s3;cr3t!»;Initial Catalog=app",
  "Driver={x};Pwd=«secret»;",
  "AccountName=a;AccountKey=«abc+/d==»;EndpointSuffix=example",
  "host=db password=«swordfish» dbname=app",
  "https://api.example/v1?api_key=«abc»&page=2&access_token=«def»#top",
  "https://files.example/a?X-Amz-Signature=«0af3»&sig=«a%2Bb»&key=«k1»",
  "https://a.example/?next=%2Fb%3Ftoken%3D«abc123»%26page%3D2",
  "server --api-key «abcdef» --port 80 --token=«ghijkl» --password '«two words»'",
  "curl -H 'Authorization: Bearer «abc»' -H \"X-Api-Key: «def»\" https://api.example",
  "curl -H 'Authorization: Basic «dXNlcjpwdw==»' -u me:«pw» https://api.example",
  "curl -H 'Cookie: «sid=abc; theme=dark»' https://api.example",
  "server --token «-Xk2» --password --verbose",
  "mysql -u root -p«s3cr3t» app",
  "sent Bearer «abcdefgh12345678» upstream",
  '{"user":"me","password":"«a \\" b»","apiKey": "«c»"}',
  '{"body":"{\\"client_secret\\":\\"«abc»\\",\\"page\\":1}"}',
  '{"credentials":«{"pin":"1}"}»,"secret":«1234»,"page":1}',
  '[{"name":"API_KEY","value":"«abc»"}, "--token", "«def»"]',
  "{'access_token': '«abc»', 'expires_in': 60}",
  'HOME=/root\nGITHUB_TOKEN=«abc»\nDB_PASSWORD=«a(b&c»\nexport STRIPE_KEY="«d e»"\nTERM=xterm',
  "database:\n  password: «swordfish»\n  token: «abc»\n  port: 1",
  "aws_secret_access_key = «wJalr/K7MDENG+bPx»\nregion = eu",
  "//registry.example/:_authToken=«abc-def»",
  'const apiKey = "«abc»";',
  "<password>«two words»</password>",
  "key:\n-----BEGIN RSA PRIVATE KEY-----\n«MIIEvQ\nIBADAN»\n-----END RSA PRIVATE KEY-----\ndone",
  "-----BEGIN OPENSSH PRIVATE KEY-----\n«b3BlbnNzaC1rZXk»",
  ...[
    createToken("sk-proj-", 24),
    createToken("ghp_", 36),
    createToken("xoxb-12-", 24),
    createToken("AIza", 35),
    createToken("hvs.", 95),
    createToken("figd_", 40),
    "AKIA" + "A1B2".repeat(4),
    "eyJhbGciOiJub25lIn0.eyJzdWIiOiIxIn0.c2ln",
  ].map((token) => `It printed «${token}», then stopped.`),
];

test.each(credentialCases)("masks %j", (text) => {
  const masked = createMasker()("server", { text: getInput(text) }).message;
  expect(removeDigests(masked.text)).toBe(getExpected(text));
  expect(maskCredentials(masked.text)).toBe(masked.text);
});

const ordinaryTexts = [
  "Enter your password: it is not stored. The token expires, and the secret is rotated.",
  "Use --api-key to set the key, or --token <TOKEN>. Pass --no-auth when testing.",
  "SyntaxError: Unexpected token: }",
  "The bearer of this message uses Bearer authentication.",
  "interface Login { password: string; token?: string; apiKey: ApiKey | null }",
  "const token = await getToken(); let password = input.value; if (token === other) return;",
  'client = Client(api_key=api_key, token=os.environ["TOKEN"], password=None)',
  'const url = base + "?token=" + token;',
  'curl -H "Authorization: Bearer $TOKEN" postgres://app:${PASSWORD}@db; API_KEY=$API_KEY',
  "max_tokens=100 inputTokens: 5 nextPageToken=abc123 author=me1 tests passed: 12",
  "http://localhost:8080/users/@me ssh://git@git.example/a task-runner-configuration-v2 sk-learn",
  "commit 3f2a9c1d5e7b8a6c4d2e0f1a3b5c7d9e8f6a4b2c id 123e4567-e89b-12d3-a456-426614174000",
  "-----BEGIN CERTIFICATE-----\nMIIEvQ\n-----END CERTIFICATE-----",
  'if (text.startsWith("-----BEGIN PRIVATE KEY-----")) parse(text);',
  "self.password = password\nWrite `--token=` or `--key=` first.",
  "src/auth.ts:12:5: error in auth::token::parse",
];

test.each(ordinaryTexts)("keeps %j", (text) => expect(maskCredentials(text)).toBe(text));

test.each([
  [["--api-key", "«abc»", "--port", "80", "--token=«a b»", "--password", "--verbose", "--token", "«-Xk2»"]],
  [["curl", "-u", "me:«pw»", "-H", "Authorization: Bearer «abc»", "-e", "DB_PASSWORD=«a b»"]],
  [["-----BEGIN PRIVATE KEY-----", "«MIIEvQ»", "-----END PRIVATE KEY-----", "done"]],
  [{ "https://me:«pw»@a.example": { size: 1 } }],
])("masks the items and keys of %j", (value) => {
  const json = JSON.stringify({ value });
  const { message } = createMasker()("server", JSON.parse(getInput(json)));
  expect(removeDigests(message)).toEqual(JSON.parse(getExpected(json)));
});

test.each([
  "export API_KEY=ZZZZZZZZZZZZ && run",
  "Use ghp_ZZZZZZZZZZZZZZZZZZZZZZZZZZZZZZZZZZZZ and run",
  "Open postgres://app:ZZZZZZZZ@db.example and run",
  '{"password":"ZZ ZZ ZZ"} and run',
  `-----BEGIN PRIVATE KEY-----\n${"ZZZZZZZZ\n".repeat(200)}-----END PRIVATE KEY----- and run`,
])("masks a credential that is split over the deltas of interleaved streams: %#", (text) => {
  for (const size of [1, 3, 7, 50]) {
    const mask = createMasker();
    const maskDelta = (itemId, delta) => mask("server", { method: "item/delta", params: { itemId, delta } }).message;
    let output = "";
    for (let index = 0; index < text.length; index += size) {
      output += maskDelta("first", text.slice(index, index + size)).params.delta;
      expect(maskDelta("second", "other ").params.delta).toBe("other ");
    }
    expect(output).not.toContain("Z");
    expect(output).toMatch(/ run$/);
    const masks = output.match(/\[masked:\w+\]/g);
    if (size < 16) expect(new Set(masks).size).toBe(masks.length);
  }
});
