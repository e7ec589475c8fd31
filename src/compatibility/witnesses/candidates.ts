import type { Side } from "../../ir/program.js";
import type { Json } from "../../json-schema/json.js";

/** Values that one version may write and the other probably rejects. Having candidates is what makes a break. */
export interface WitnessCandidates {
  /** Generates the values lazily. `undefined` stands for a value that could not be built. */
  generate(): Iterable<Json | undefined>;
  /** It is a break even if no value shows it. */
  isCertain?: boolean;
  /** It is a break only when this side sends the value. */
  onlyFrom?: Side;
}

/** Returns `candidates` with `transform` applied to each value. */
export function mapCandidates(
  candidates: WitnessCandidates | undefined,
  transform: (value: Json) => Json | undefined,
): WitnessCandidates | undefined {
  if (!candidates) return undefined;
  return {
    *generate() {
      for (const value of candidates.generate()) if (value !== undefined) yield transform(value);
    },
  };
}

/** Concatenates `sources`. Returns `undefined` if all of them are `undefined`. */
export function mergeCandidates(sources: readonly (WitnessCandidates | undefined)[]): WitnessCandidates | undefined {
  const definedSources = sources.filter((source) => source !== undefined);
  if (definedSources.length < 2) return definedSources[0];
  return {
    *generate() {
      for (const source of definedSources) yield* source.generate();
    },
  };
}
