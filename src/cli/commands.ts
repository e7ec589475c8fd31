import { faultKinds } from "../traffic/fault-injection/parse-fault.js";
import { type Action, actions } from "./actions.js";

/** The usage, help text and action of one command. */
export interface CommandSpec {
  usage: string;
  description: string;
  options?: Record<string, string>;
  repeatableOptions?: Record<string, string>;
  examples: string[];
  /** Its stdout is that of a child process, so a failure is printed only to stderr. */
  forwardsStdout?: boolean;
  action: Action;
}

/** The commands, in the order of the help. */
export const commands: CommandSpec[] = [
  {
    usage: "init",
    description: "Write a starter definition.",
    examples: ["init", "init -f api/protocol.yaml"],
    action: actions.init,
  },
  {
    usage: "import <schema...>",
    description: "Convert published schemas to a definition, or update one from them.",
    options: {
      "-o, --output <file>": "where to write the definition",
      "--experimental <schema>": "mark whatever only this schema has as experimental",
      "--allow-dangling": "write unknown for an unresolved reference",
      "--open": "make the enums and unions that a client reads accept unknown members",
      "--no-open": "undo the --open of an earlier import",
    },
    repeatableOptions: { "--only <patterns>": "keep only these messages, and the types they reach" },
    examples: [
      "import schema.json -o protocol/protocol.yaml",
      'import schema.json --open --only "initialize,thread/*"',
    ],
    action: actions.import,
  },
  {
    usage: "gen",
    description: "Write the generated files, and append missing stubs.",
    options: { "-w, --watch": "generate again after each save" },
    examples: ["gen", "gen --watch"],
    action: actions.gen,
  },
  {
    usage: "check",
    description: "Fail on stale generated files, stubs and todo values.",
    repeatableOptions: {
      "--against <old>": "also fail on what breaks this earlier version, and on swallowed new variants",
    },
    examples: ["check", "check --against origin/main --format github"],
    action: actions.check,
  },
  {
    usage: "diff <old> [new]",
    description: "Report which peers a change breaks. Each side is a definition, a published schema or a git revision.",
    options: { "--allow-dangling": "count an unresolved reference as undecided instead of failing" },
    repeatableOptions: { "--fail-on <pairing>": "also fail on breaks of old-client or old-server" },
    examples: ["diff origin/main", "diff v1/schema.json v2/schema.json --fail-on old-server --format markdown"],
    action: actions.diff,
  },
  {
    usage: "impact [variant...]",
    description: "Report the code that a variant affects. With no name, report each variant that changed.",
    options: {
      "--against <old>": "the earlier definition, schema or git revision (default: HEAD)",
      "--union <type>": "the variant's union; with --scan, no definition is needed",
      "--all": "list the sites that are folded into a count",
    },
    repeatableOptions: {
      "--like <variant>": "rank sites by this sibling",
      "--scan <dir>": "scan this directory instead of consumers",
    },
    examples: ["impact guardian_warning", "impact --against origin/main", "impact Warning --union EventMsg --scan src"],
    action: actions.impact,
  },
  {
    usage: "verify [trace...]",
    description: "Check recorded traffic against the promises. A trace of - is standard input.",
    options: {
      "--require-coverage": "fail on a promise that no trace exercised",
      "--baseline <trace>": "fail on metrics that are slower than in this earlier trace",
      "--html <file>": "write a timeline as one page",
    },
    repeatableOptions: { "--history <file>": "check that this file of stored events holds nothing transient" },
    examples: [
      "verify traces/*.jsonl --require-coverage",
      "verify run.jsonl.gz --history stored.jsonl --html run.html",
    ],
    action: actions.verify,
  },
  {
    usage: "record <command...>",
    description: "Proxy a stdio server, and write its traffic to a trace.",
    options: {
      "-o, --output <trace>": "where to write the trace",
      "--force": "replace an existing trace, instead of writing to the next free number",
      "--no-mask": "keep secret fields and credentials in the trace",
    },
    repeatableOptions: { "--fault <kind>": `inject a fault: ${faultKinds.join(", ")}` },
    examples: ["record -o trace.jsonl -- node server.js", "record -o trace.jsonl --fault kill:5 -- node server.js"],
    forwardsStdout: true,
    action: actions.record,
  },
];
