// Preloaded into each timed process, which reports its own peak on descriptor 3.
process.on("exit", () => require("node:fs").writeSync(3, String(process.resourceUsage().maxRSS)));
