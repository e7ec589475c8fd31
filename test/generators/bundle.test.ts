import { build } from "esbuild";
import { expect, test } from "vitest";
import { root } from "../support/cli.js";

/** Returns the files that contribute code to a bundle of the exports `names`. */
async function getBundledFiles(names: string): Promise<string[]> {
  const { metafile } = await build({
    stdin: { contents: `export { ${names} } from "./generated/typescript/index.js";`, loader: "ts", resolveDir: root },
    bundle: true,
    format: "esm",
    metafile: true,
    write: false,
  });
  const [{ inputs }] = Object.values(metafile.outputs);
  return Object.keys(inputs).filter((file) => inputs[file].bytesInOutput > 0);
}

const validatorFiles = /node_modules\/|\/schemas\.ts$/;

test.each(["type ServerNotification", "routeOf", "hasTag, isDurable, project, forConnection"])(
  "a bundle of %s has neither Ajv nor the schemas",
  async (names) => expect((await getBundledFiles(names)).filter((file) => validatorFiles.test(file))).toEqual([]),
);

test("a bundle of a decoder has Ajv", async () => {
  expect(await getBundledFiles("decodeServerNotification")).toContainEqual(
    expect.stringContaining("node_modules/ajv/"),
  );
});
