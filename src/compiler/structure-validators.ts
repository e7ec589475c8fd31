import type { ValidateFunction } from "ajv";
// scripts/precompile.ts generates this module from the schemas in structure.ts.
import { validators } from "./structure-validators.generated.cjs";

/** Validates a definition, apart from the schemas in it. */
export const validateStructure: ValidateFunction = validators.get("$definition")!;

/** The validator for the value of each schema keyword. */
export const keywordValidators: ReadonlyMap<string, ValidateFunction> = new Map(
  [...validators].filter(([key]) => key !== "$definition"),
);
