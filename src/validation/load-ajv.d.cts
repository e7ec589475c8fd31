import type { AjvModule } from "../runtime/compile.js";

/** Loads Ajv on first use. */
export function loadAjv(): AjvModule;

/** Loads the function that prints the validators `schemaIds` of `ajv` as source code. */
export function loadStandaloneGenerator(): (ajv: unknown, schemaIds: Record<string, string>) => string;
