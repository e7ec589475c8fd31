import type { NodePath } from "../diagnostics/source-location.js";
import type { BreakTarget, Pairing } from "../ir/program.js";
import type { Json } from "../json-schema/json.js";
import type { PartName } from "./message-parts.js";
import type { VersionSide } from "./version-pair.js";

/** A whole `params`, `result` or `payload` that one version accepts and the other rejects. */
export interface Witness {
  message: string;
  /** `envelope` is the user's members of a frame. With `value`, `message` is the name of a type. */
  part: PartName | "envelope" | "value";
  value: Json;
  validIn: VersionSide;
}

/** What a difference is and where, without its effects. Approvals quote `path` and `text`, so neither may be reworded. */
export interface ChangeDescription {
  /** Such as `field-added` or `message-removed`. */
  code: string;
  /** Starts at the nearest named type or message, as in `SkillSummary.path` or `turn/start.params.input[]`. */
  path: string;
  /** A sentence that states what changed, without the path. */
  text: string;
  /** The changed node in the new definition, or its nearest ancestor there. */
  sourcePath: NodePath;
}

/** A difference between two versions, and what it breaks. */
export interface Change extends ChangeDescription {
  /** The names of the affected messages. */
  messages: string[];
  /** It affects only the experimental surface, which has no compatibility guarantee. */
  experimental: boolean;
  breaks: Pairing[];
  /** Events that the old version stored no longer decode, or are no longer stored. */
  breaksHistory: boolean;
  /** What it would also break if the experimental surface were not exempt. */
  exempt: BreakTarget[];
  /** It counts as a break because it could be neither proved nor disproved. */
  undecided: boolean;
  /** The targets that break only through a rollback or a semantic break. An approval need not list them. */
  indirect?: BreakTarget[];
  /** Why it is a break although the values stay valid. Unlike `text`, approvals do not quote it. */
  explanation?: string;
  witness?: Witness;
  /** The `reason` of the approval that covers it. */
  approved?: string;
}
