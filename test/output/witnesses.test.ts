import { join } from "node:path";
import { expect, test } from "vitest";
import { Cache } from "../../src/output/cache.js";
import { checkWitnesses } from "../../src/output/witnesses.js";
import { runCli, createTempDirectory, writeFiles } from "../support/cli.js";

const directory = createTempDirectory();
const [runs, skipped, missing] = [undefined, "witness-skipped", "witness-missing"];

test.each([
  ["ts", `test("w", () => {})`, runs],
  ["tsx", "it(`w`, async () => <a />, 500)", runs],
  ["js", `describe("s", () => { it.concurrent("w", run) })`, runs, "s > w"],
  ["ts", `test.each([1])("w", () => {})`, runs],
  ["ts", `test.each(["a", "b"])("w %s", () => {})`, runs, "w b"],
  ["ts", `test.each(["a", "b"])("w %s", () => {})`, missing, "w c"],
  ["ts", `const check = test.extend({}); check("w", () => {})`, runs],
  ["ts", `import { it as must } from "vitest"; must("w", () => {})`, runs],
  ["ts", `dbTest("w", { skip: false }, () => {})`, runs],
  ["ts", `Deno.test({ name: "w", fn() {} })`, runs],
  ["ts", `describe.only("s", () => { test("w", () => {}) }); test.only("x", () => {})`, runs],
  ["ts", `test.skip("x", () => {}); test("w", () => { cursor.skip(1) })`, runs],
  ["ts", `// test("w", () => {})\nconst text = 'test("w", () => {})'; /w/.test("w")`, missing],
  ["ts", `describe("w", () => {})`, missing],
  ["ts", `test.skip("w", () => {})`, skipped],
  ["ts", `test.todo("w")`, skipped],
  ["ts", `it("w")`, skipped],
  ["ts", `test.skipIf(isCi)("w", () => {})`, skipped],
  ["ts", `test.skip.each([1])("w", () => {})`, skipped],
  ["ts", `xit("w", () => {})`, skipped],
  ["ts", `test("w", { skip: true }, () => {})`, skipped],
  ["ts", `describe.skip("s", () => describe("t", () => test("w", () => {})))`, skipped],
  ["ts", `test("w", () => {}); it.only("x", () => {})`, skipped],
  ["ts", `describe.only("s", () => { test("w", () => {}); test.only("x", () => {}) })`, skipped],
  ["ts", `const maybe = isCi ? test.skip : test; maybe("w", () => {})`, skipped],
  ["ts", `test("w", (t) => { t.skip() })`, skipped],
  ["ts", `if (false) test("w", () => {})`, skipped],
  ["rs", `mod tests { #[tokio::test]\n/// Why.\nasync fn w() {} }`, runs, "tests::w"],
  ["rs", `#[test] #[ignore] fn x() {}\n#[test] fn w() {}`, runs],
  ["rs", `#[ignore = "slow"]\n#[test]\nfn w() {}`, skipped],
  ["rs", `#[test]\n#[cfg_attr(windows, ignore)]\nfn w() {}`, skipped],
  ["rs", `// #[test]\nfn w() {}`, missing],
  ["py", `@pytest.mark.skip\ndef test_x(): pass\n@pytest.mark.asyncio\nasync def test_w(): pass`, runs, "test_w"],
  ["py", `@pytest.mark.skipif(True, reason="")\ndef test_w(): pass`, skipped, "test_w"],
  ["py", `@unittest.skip("")\nclass TestA:\n  def test_w(self): pass`, skipped, "TestA::test_w"],
  ["py", `pytestmark = [pytest.mark.skip]\ndef test_w(): pass`, skipped, "test_w"],
  ["py", `slow = pytest.mark.skipif(True)\n@slow\ndef test_w(): pass`, skipped, "test_w"],
  ["py", `def test_w():\n  pytest.skip("later")`, skipped, "test_w"],
  ["py", `# def test_w(): pass`, missing, "test_w"],
  ["txt", `test("w", () => {})`, missing],
])("%s: %s", async (extension, text, expected, name = "w") => {
  const declaredPath = `a.${extension}`;
  writeFiles(directory, { [declaredPath]: text });
  const span = { file: "protocol.yaml", line: 1, column: 1 };
  const findings = await checkWitnesses(
    [{ promise: "p", span, file: join(directory, declaredPath), declaredPath, testName: name }],
    new Cache(),
  );
  expect(findings.map(({ code }) => code)).toEqual(expected ? [expected] : []);
});

test("gen warns and check fails until the test runs, whatever the cache holds", async () => {
  const cwd = createTempDirectory({
    "protocol/protocol.yaml":
      "format: 1\nname: t\ngenerate: { targets: [docs] }\npromises:\n  p: { says: S, test: { file: ../a b.ts, name: works } }\n",
  });
  const run = async (command) => {
    const { status, stdout } = await runCli([command, "--format", "json"], { cwd });
    return [status, ...JSON.parse(stdout).findings.map(({ severity, code, line }) => `${severity} ${code} ${line}`)];
  };
  expect(await run("gen")).toEqual([0, "warning witness-missing 5"]);
  expect(await run("check")).toEqual([1, "error witness-missing 5"]);
  writeFiles(cwd, { "a b.ts": 'test("works", () => {});' });
  expect(await run("check")).toEqual([0]);
  writeFiles(cwd, { "a b.ts": 'test.skip("works", () => {});' });
  expect(await run("check")).toEqual([1, "error witness-skipped 5"]);
});
