import { expect, test } from "vitest";
import { findHomeError } from "../codex/scripted-home.js";
import { createTempDirectory } from "../support/cli.js";

const createConfig = (url, provider = "scripted") => ({
  "config.toml": `model_provider = "${provider}"\nmodel_providers.scripted = { base_url = "${url}" }`,
});
const loopback = "http://127.0.0.1:1/v1";

test("the Codex tests accept a home with a scripted model on loopback", () => {
  expect(findHomeError({ CODEX_HOME: createTempDirectory(createConfig(loopback)) })).toBeUndefined();
});

test.each([
  [undefined, "is not set"],
  [{}, "does not exist"],
  [createConfig(loopback, "other"), "does not choose"],
  [createConfig("http://127.0.0.1.invalid/v1"), "not on 127.0.0.1"],
  [{ ...createConfig(loopback), "auth.json": "{}" }, "signed in"],
])("the Codex tests reject the home %j", (files, expected) => {
  expect(findHomeError({ CODEX_HOME: files && createTempDirectory(files) })).toContain(expected);
});
