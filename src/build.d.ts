// The types of the modules that scripts/build.js generates or loads.

declare module "*?raw" {
  const text: string;
  export default text;
}

declare module "*-validators.generated.cjs" {
  export const validators: ReadonlyMap<string, import("ajv").ValidateFunction>;
}

declare module "*/runtime-sources.generated.cjs" {
  const sourcesByFileName: Record<string, string>;
  export default sourcesByFileName;
}

declare module "*/build-info.generated.cjs" {
  const buildInfo: {
    /** A digest of the compiler's source, so that one build never reads the cache of another. */
    buildId: string;
    /** The Prettier release that the type printer was tested against. */
    prettierVersion: string;
    prettierDefaults: Record<string, unknown>;
  };
  export default buildInfo;
}
