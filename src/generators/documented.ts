import type { TypeReference } from "../ir/type-reference.js";

/** The content of a documentation comment, in any language. */
export interface Documented {
  description?: string | undefined;
  deprecated?: boolean | string | undefined;
  experimental?: boolean | undefined;
}

/** Returns the annotations of `reference` that belong in its documentation comment. */
export const getDocumentation = (reference: TypeReference): Documented => ({
  description: reference.getAnnotation("description"),
  deprecated: reference.getAnnotation("deprecated"),
  experimental: reference.getAnnotation("experimental"),
});
