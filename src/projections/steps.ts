import type { TypeReference } from "../ir/type-reference.js";
import type { Json, JsonType } from "../json-schema/json.js";

/** A language-neutral instruction that builds a wire value from the current source value. */
export type Step =
  | { kind: "copy" }
  | { kind: "constant"; value: Json; target?: TypeReference }
  | Read
  | { kind: "object"; fields: FieldStep[]; maps: MapEntries[] }
  | { kind: "list"; each: Step }
  | Tuple
  | Choice
  | { kind: "call"; conversion: Conversion };

/** The step that builds one field of an object. */
export interface FieldStep {
  name: string;
  step: Step;
}

/** The inputs of a projection, which are the first segment of a source in `set`. */
export type Root = "event" | "payload" | "context";

/** Applies `step` to the value at `path`, under a root or under the current value. */
export interface Read {
  kind: "read";
  root: Root | "value";
  path: string[];
  /** The source can be absent. Without `fallback`, the wire field is then omitted. */
  optional: boolean;
  /** The source's default, which is used when the source is absent. */
  fallback?: Json;
  /** The wire type of the converted `fallback`. */
  target?: TypeReference;
  /** The wire field is omitted when the source is null. */
  skipsNull: boolean;
  step: Step;
}

/** Converts the entries of a map whose keys match `matching`, match none of `notMatching`, and are not in `except`. */
export interface MapEntries {
  matching: string | undefined;
  notMatching: string[];
  except: string[];
  each: Step;
}

/** Converts each element of an array with the step at its index in `prefix`, or else with `rest`. */
export interface Tuple {
  kind: "tuple";
  prefix: Step[];
  rest: Step;
  /** The array is always as long as the prefix. */
  exact: boolean;
}

/** The condition of one arm of a `Choice`. */
export type Test =
  | { by: "value"; value: Json }
  | { by: "type"; type: JsonType; isBigInt?: true }
  | { by: "tag"; tag: string; name: string }
  | { by: "key"; name: string };

/** The first arm whose test passes applies. Null is tested first, and objects last. */
export interface Choice {
  kind: "choice";
  /** The arm with `isUnknownVariant` applies `drop` to the unknown variants of an open union. */
  arms: { test: Test; step: Step; isUnknownVariant?: true }[];
  /** For a value that matches no arm. Without it, the arms cover every valid value. */
  otherwise: Step | undefined;
  /** The source can be a variant that the definition does not declare. */
  open: boolean;
}

/** A conversion that becomes a function of its own, because its types are named or because it is recursive. */
export interface Conversion {
  from: string | undefined;
  to: string | undefined;
  step: Step;
}

/** The step that returns its value unchanged. It is compared by identity. */
export const copyStep: Step = { kind: "copy" };

/** Creates the step that returns `value`. */
export const createConstantStep = (value: Json): Step => ({ kind: "constant", value });

/** Creates the step that builds an object with exactly `fields`. */
export const createObjectStep = (fields: FieldStep[]): Step => ({ kind: "object", fields, maps: [] });

/** Creates the step that reads a required value. */
export const createReadStep = (root: Read["root"], path: string[], step: Step): Read => ({
  kind: "read",
  root,
  path,
  optional: false,
  skipsNull: false,
  step,
});
