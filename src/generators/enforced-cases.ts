import type { UnresolvedFinding } from "../diagnostics/unresolved-finding.js";
import type { Program } from "../ir/program.js";
import type { TypeReference } from "../ir/type-reference.js";
import { type Declaration, hoistAnonymousTypes, type HoistedTypes, type ResolvedType } from "./hoisting/index.js";
import { createTestCases, type MessageCases, type ValueCases } from "./tests/cases.js";
import { createTypeCases, type TypeCases } from "./tests/type-cases.js";

/** The test cases of each message, and of each declared type that no message reaches. */
export interface EnforcedCases {
  messageCases: MessageCases[];
  typeCases: (TypeCases & { declaration: Declaration })[];
}

/** Returns the cases of the TypeScript tests, without the invalid values that the types of Rust and Python accept. */
export function createEnforcedCases(program: Program, report: (finding: UnresolvedFinding) => void): EnforcedCases {
  const types = hoistAnonymousTypes(program);

  /** `depth` is the length of the path from the tested value to the value of `type`. */
  function keepEnforced(cases: ValueCases, type: ResolvedType | undefined, depth = 0): ValueCases {
    if (!type) return cases;
    const refused = cases.refused.filter(({ at }) => at.length <= depth || isTypedAt(types, type, at.slice(depth)));
    return { ...cases, refused };
  }

  const messageCases = createTestCases(program, report).map((cases) => {
    const { input, output } = types.getMessageTypes(cases.message);
    const inputDepth = cases.message.kind === "event" ? 0 : 1;
    return {
      ...cases,
      whole: cases.whole && keepEnforced(cases.whole, input, inputDepth),
      result: cases.result && keepEnforced(cases.result, output),
    };
  });
  const typeCases = createTypeCases(program, report).map(({ name, cases }) => {
    const declaration = types.namedDeclarations.get(name)!;
    return { name, declaration, cases: keepEnforced(cases, declaration) };
  });
  return { messageCases, typeCases };
}

/** Whether the value at `path` inside `root` has a type other than `any`. */
function isTypedAt(types: HoistedTypes, root: ResolvedType, path: readonly string[]): boolean {
  const type = types.followAliases(root);
  const [key, ...remainingPath] = path;
  if (key === undefined || type.kind === "any") return type.kind !== "any";
  const isTypedInside = (child: TypeReference, childPath: readonly string[] = remainingPath) =>
    isTypedAt(types, types.resolve(child), childPath);
  switch (type.kind) {
    case "nullable":
      return isTypedInside(type.inner, path);
    case "array":
      return isTypedInside(type.items);
    case "map":
      return isTypedInside(type.values);
    case "tuple": {
      const item = type.items[Number(key)];
      return item ? isTypedInside(item) : isTypedAt(types, type, remainingPath);
    }
    case "struct": {
      const field = type.fields.find(({ name }) => name === key);
      return !field || remainingPath.length === 0 || isTypedInside(field.type);
    }
    case "taggedUnion":
      return type.variants.every(({ body }) => isTypedAt(types, body, path));
    case "untaggedUnion":
      return type.variants.every(
        ({ discriminator, reference }) => discriminator.kind !== "structural" || isTypedInside(reference, path),
      );
    default:
      return true;
  }
}
