import { createCommandCases } from "../commands.js";
import { runBenchmark } from "../benchmark.js";
import { getCodexProtocol } from "../protocols.js";
import { scaleSchema } from "../scale-schema.js";

/** These do the same work as another case. */
const redundantCase = /own Prettier|check, no cache|shared type/;

export default async function () {
  const [once, tenTimes] = [getCodexProtocol(), getCodexProtocol(scaleSchema)].map(createCommandCases);
  for (const name of Object.keys(once).filter((each) => !redundantCase.test(each))) {
    const larger = { name: "ten times Codex", target: 12, maxMegabytes: 1024, ...tenTimes[name] };
    await runBenchmark(name, [{ name: "Codex", ...once[name] }, larger], 3);
  }
}
