import { join } from "node:path";
import { createCommandCases, toCaseList } from "../commands.js";
import { runBenchmark } from "../benchmark.js";
import { getOwnProtocol } from "../protocols.js";
import { createJson2tsCases, root } from "../workspace.js";

export default async function () {
  const baselines = createJson2tsCases(join(root, "generated/schema/protocol.schema.json"));
  await runBenchmark(
    "This repository's definition",
    [...baselines, ...toCaseList(createCommandCases(getOwnProtocol()))],
    5,
  );
}
