/** One reason why a value is invalid. */
export interface ValidationError {
  /** A JSON Pointer to the invalid value, such as `/params/threadId`. */
  path: string;
  message: string;
}

interface AjvError {
  keyword: string;
  instancePath: string;
  message?: string;
  params: Record<string, unknown>;
}

/** A compiled validator. */
export interface Check {
  (value: unknown): boolean;
  errors?: AjvError[] | null;
}

/** Returns the validator for `name` in a table of schemas, or `undefined` if the table lacks it. */
export type FindCheck = (table: string, name: string) => Check | undefined;

/** Returns the most specific error in `value`, or an empty list. Never throws. */
export function collectErrors(check: Check, value: unknown): ValidationError[] {
  try {
    return check(value)
      ? []
      : [findDeepestError((check.errors ?? []).map((error) => explainUnsafeInteger(error, value)))];
  } catch (error) {
    return [createUncheckableError(error)];
  }
}

const unsafeIntegerMessage =
  "is beyond ±2^53, where a JavaScript number loses digits: declare it with `bigint: true` and read it with parseJson";

/** Rewords the error for an integer that is valid JSON but cannot be held in a `number`. */
function explainUnsafeInteger(error: AjvError, root: unknown): AjvError {
  const { keyword, params, instancePath } = error;
  const isSafeLimit = Math.abs(params["limit"] as number) === Number.MAX_SAFE_INTEGER;
  if (!isSafeLimit && !(keyword === "type" && String(params["type"]).includes("integer"))) return error;
  let value = root;
  for (const segment of instancePath.split("/").slice(1)) {
    value = (value as Record<string, unknown> | undefined)?.[segment.replace(/~1/g, "/").replace(/~0/g, "~")];
  }
  const isInteger = typeof value === "bigint" || Number.isInteger(value);
  return isInteger && !Number.isSafeInteger(Number(value)) ? { ...error, message: unsafeIntegerMessage } : error;
}

/** Creates the error for a value on which a validator threw, because it is circular or nested too deeply. */
export function createUncheckableError(error: unknown): ValidationError {
  return { path: "", message: `could not be checked: ${error instanceof Error ? error.message : "unknown error"}` };
}

/** Returns the deepest error. If several members of a union were tried, it belongs to the best match. */
function findDeepestError(errors: readonly AjvError[]): ValidationError {
  let best = { path: "", message: "is not valid" };
  let bestDepth = -1;
  for (const error of errors) {
    const candidate = toValidationError(error);
    const depth = error.instancePath.split("/").length + (candidate.path === error.instancePath ? 0 : 0.5);
    const isSummary = error.keyword === "anyOf" || error.keyword === "oneOf";
    if (depth > bestDepth || (depth === bestDepth && isSummary)) [best, bestDepth] = [candidate, depth];
  }
  return best;
}

function toValidationError({ keyword, instancePath, params, message = "is not valid" }: AjvError): ValidationError {
  const getChildPath = (key: unknown) => `${instancePath}/${String(key).replace(/~/g, "~0").replace(/\//g, "~1")}`;
  const extraKey = params["additionalProperty"] ?? params["unevaluatedProperty"];
  if (params["missingProperty"] !== undefined)
    return { path: getChildPath(params["missingProperty"]), message: "is required" };
  if (extraKey !== undefined) return { path: getChildPath(extraKey), message: "is not allowed" };

  const allowed = keyword === "const" ? [params["allowedValue"]] : params["allowedValues"];
  if (!Array.isArray(allowed)) return { path: instancePath, message };
  const list = allowed.map((value) => JSON.stringify(value)).join(", ");
  if (keyword === "byKey") return { path: instancePath, message: `must have one of the keys ${list}` };
  const path = keyword === "byTag" ? getChildPath(params["tag"]) : instancePath;
  return { path, message: allowed.length === 1 ? `must be ${list}` : `must be one of ${list}` };
}
