import type { Code } from "../diagnostics/codes.js";
import type { FindingOptions } from "../diagnostics/finding.js";
import type { SourceLocation } from "../diagnostics/source-location.js";
import { createFinding, type UnresolvedFinding } from "../diagnostics/unresolved-finding.js";
import type { AutomaticProjection, Message, Program } from "../ir/program.js";
import type { TypeGraph } from "../ir/type-graph.js";
import type { TypeReference } from "../ir/type-reference.js";
import type { Field, Type } from "../ir/types.js";
import type { Schema } from "../json-schema/schema.js";
import type { planConversion, planLeaf } from "./convert.js";
import type { planField } from "./objects.js";
import { hasPrefix } from "./pairing.js";
import { type Conversion, copyStep, type Step } from "./steps.js";

/** The position of one conversion in the source value, in the wire message and in the definition. */
export interface ConversionSite {
  /** Field names, starting with `payload`, `context` or `event`. Arrays and unions add no segment. */
  sourcePath: string[];
  /** Field names from the input of the wire message. */
  wirePath: string[];
  /** The innermost named variant around the conversion. */
  variantName?: string;
  /** Where findings are reported. */
  location: SourceLocation;
  /** The target is the input itself, whose fields can also come from `set` and the context. */
  isTopLevel?: boolean;
  /** The source is an element of an array or a map, which `sourcePath` does not show. */
  isElement?: boolean;
}

/** Records that a source field was `available` to a conversion, or was read in part or whole. */
export interface FieldUsage {
  kind: "available" | "partlyRead" | "read";
  path: string[];
  /** Absent when the record applies to every variant of a union. */
  field?: Field | undefined;
}

/** A conversion between two types that is being planned or is complete. */
export interface ConversionEntry {
  source: Type;
  target: Type;
  /** The source path, if `drop` names a field inside it. Such a conversion cannot be reused at another path. */
  dropPath: string | undefined;
  conversion: Conversion;
  isComplete: boolean;
  /** It is used through a `call` step instead of being inlined. */
  isCalled: boolean;
}

/** The entry points through which planning recurses into nested types. Passing them keeps the modules free of import cycles. */
export interface PlanRecursion {
  planConversion: typeof planConversion;
  planLeaf: typeof planLeaf;
  planField: typeof planField;
}

/** The state of planning the projection of one event to the wire message `target`. */
export class Planner {
  readonly graph: TypeGraph;
  readonly findings: UnresolvedFinding[] = [];
  readonly usages: FieldUsage[] = [];
  /** The keys of `set` that matched a wire field. */
  readonly appliedSetKeys: string[] = [];
  readonly conversions: ConversionEntry[] = [];
  readonly #droppedPaths: string[][];

  constructor(
    readonly program: Program,
    readonly projection: AutomaticProjection,
    readonly target: Message,
    readonly recursion: PlanRecursion,
  ) {
    this.graph = program.graph;
    this.#droppedPaths = projection.drop.map((entry) => ["payload", ...entry.split(".")]);
  }

  /** Whether `drop` lists `sourcePath` or one of its ancestors. */
  isDropped(sourcePath: readonly string[]): boolean {
    return this.#droppedPaths.some((droppedPath) => hasPrefix(sourcePath, droppedPath));
  }

  /** Whether `drop` lists `sourcePath` or one of its descendants. */
  hasDropInside(sourcePath: readonly string[]): boolean {
    return this.#droppedPaths.some((droppedPath) => hasPrefix(droppedPath, sourcePath));
  }

  /** Returns the entries of `drop` that are descendants of `sourcePath`, relative to it. */
  getDropsInside(sourcePath: readonly string[]): string[][] {
    const descendants = this.#droppedPaths.filter(
      (path) => path.length > sourcePath.length && hasPrefix(path, sourcePath),
    );
    return descendants.map((path) => path.slice(sourcePath.length));
  }

  /** Adds a finding, and returns a placeholder step so that planning continues and one run reports every finding. */
  report(code: Code, site: ConversionSite, message: string, options: FindingOptions): Step {
    const suffix = site.variantName === undefined ? "" : ` (variant "${site.variantName}")`;
    this.findings.push(createFinding(code, site.location, `${message}${suffix}.`, options));
    return copyStep;
  }

  /** Reports that the source at `site` is not assignable to its wire field. */
  reportMismatch(site: ConversionSite, reason: string, options: FindingOptions = {}): Step {
    const message = `Cannot convert ${site.sourcePath.join(".")} to ${this.formatWireField(site)}: ${reason}`;
    const fix = "Change one of the two types, or set manual: true and implement the projection.";
    return this.report("projection-type", site, message, { fix, ...options });
  }

  formatWireField({ wirePath }: ConversionSite): string {
    return `${wirePath.length === 0 ? "the params" : `"${wirePath.join(".")}"`} of ${this.target.name}`;
  }

  /** Plans the candidate that has the fewest findings and, among those, reads the most fields. */
  planBestCandidate<Candidate>(candidates: readonly Candidate[], plan: (candidate: Candidate) => Step): Step {
    if (candidates.length === 1) return plan(candidates[0]!);
    const logs = [this.findings, this.usages, this.appliedSetKeys, this.conversions];
    const initialLengths = logs.map((log) => log.length);
    const trials = candidates.map((candidate) => {
      plan(candidate);
      const findingCount = this.findings.length;
      const readCount = this.usages.filter(({ kind }) => kind === "read").length + this.appliedSetKeys.length;
      for (const [index, log] of logs.entries()) log.length = initialLengths[index]!;
      return { candidate, findingCount, readCount };
    });
    trials.sort((a, b) => a.findingCount - b.findingCount || b.readCount - a.readCount);
    return plan(trials[0]!.candidate);
  }
}

/** Whether the source is the whole payload or the whole context. */
export const isRootSource = (site: ConversionSite): boolean => site.sourcePath.length === 1 && !site.isElement;

const emptyObjectSchema: Schema = { type: "object", properties: {} };

/** Returns the type of an object with no fields, which is the payload of an event that declares none. */
export const getEmptyObjectType = (graph: TypeGraph): TypeReference => graph.getReference(emptyObjectSchema);
