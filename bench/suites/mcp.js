import { createCommandCases, toCaseList } from "../commands.js";
import { runBenchmark } from "../benchmark.js";
import { getMcpProtocol } from "../protocols.js";
import { createJson2tsCases } from "../workspace.js";

export default async function () {
  const sampleProtocol = getMcpProtocol();
  await runBenchmark(
    "MCP 2025-11-25, and 2025-06-18 for diff",
    [...createJson2tsCases(sampleProtocol.schema), ...toCaseList(createCommandCases(sampleProtocol))],
    5,
  );
}
