import type { Json } from "../json-schema/json.js";
import type {
  Cancellation,
  Persistence,
  Program,
  GenerateSettings,
  ValueSource,
  MessageGroup,
  Wait,
  Withdrawal,
} from "../ir/program.js";

type Section<T> = Record<string, T | null | undefined> | null;

/** A definition whose structure has been checked. An invalid value is `undefined`, and schemas are not yet expanded. */
export interface DefinitionNode extends Partial<Record<MessageGroup, Section<MessageNode>>> {
  name?: string;
  version?: string | number;
  description?: string;
  wire?: { jsonrpc?: boolean; envelope?: unknown; optIn?: Program["wire"]["optIn"] } | null;
  generate?: Partial<GenerateSettings> | null;
  consumers?: string[] | null;
  context?: unknown;
  scopes?: Section<string>;
  tags?: Section<string>;
  catalogs?: Section<{ frozen?: string | null }>;
  compatibility?: Partial<Program["compatibility"]> | null;
  types?: Section<unknown>;
  promises?: Section<PromiseNode>;
  metrics?: Section<Record<"from" | "to", SelectorsNode>>;
  history?: { where?: SelectorNode["where"]; event?: string } | null;
}

/** An entry of `events` or of one of the four sections of wire messages. */
export interface MessageNode {
  payload?: unknown;
  params?: unknown;
  "params?"?: unknown;
  result?: unknown;
  description?: string;
  examples?: Json[];
  aliases?: string[];
  experimental?: boolean;
  deprecated?: boolean | string;
  catalog?: string;
  tags?: string[];
  scope?: string | Record<string, string>;
  wait?: Wait;
  withdrawnBy?: Withdrawal;
  cancelledBy?: Cancellation;
  persistence?: Persistence;
  projection?: string | { to: string | string[]; set?: Record<string, ValueSource>; drop?: string[]; manual?: boolean };
}

/** A selector as it is written, with dotted paths. */
export interface SelectorNode {
  message?: string | string[];
  response?: string | string[];
  where?: Record<string, Json>;
  key?: string | string[];
  text?: string;
}

/** One selector, or a list of them. */
export type SelectorsNode = SelectorNode | SelectorNode[];

/** An entry of `promises`. */
export interface PromiseNode {
  says: string;
  lifecycle?: Record<"open" | "close", SelectorsNode> & { during?: SelectorsNode; within?: string };
  reconcile?: Record<"delta" | "final", SelectorsNode>;
  never?: Record<"after" | "then", SelectorsNode>;
  eventually?: Record<"after" | "then", SelectorsNode> & { withinMs?: number };
  test?: { file: string; name: string };
}

/** Returns the entries of a section, which may be absent or empty, with each value mapped. */
export const mapSection = <Node, Value>(
  section: Record<string, Node> | null | undefined,
  map: (node: Node, name: string) => Value,
): Map<string, Value> => new Map(Object.entries(section ?? {}).map(([name, node]) => [name, map(node, name)]));
