import type { TypeKeyword } from "../../json-schema/schema.js";
import type { Json } from "../../json-schema/json.js";
import type { Declaration, HoistedTypes, ResolvedType } from "../hoisting/index.js";

/** A class or alias that only Python needs, such as the class of a message or of a variant. */
export interface SyntheticDeclaration {
  kind: "synthetic";
  path: string[];
  isNamed: false;
  statement: Statement;
}

/** Anything that `models.py` defines. */
export type PythonDeclaration = Declaration | SyntheticDeclaration;

/** A type in an annotation: a resolved type, or one that Python can write without a declaration. */
export type PythonType =
  | ResolvedType
  | SyntheticDeclaration
  | { kind: "literals"; values: Json[] }
  | { kind: "requestId" }
  | { kind: "jsonType"; jsonType: TypeKeyword }
  /** A string, of `baseType` if that is set, that is not among `known`. */
  | { kind: "unknownTag"; known: string[]; baseType?: ResolvedType }
  /** An object whose only key is not among `known`. */
  | { kind: "unknownKey"; known: string[] };

/** A field of a class. */
export interface Attribute {
  wireName: string;
  type: PythonType;
  isRequired: boolean;
  documentation?: string;
  isSecret?: boolean;
}

/** A pydantic model. */
export interface ClassStatement {
  kind: "class";
  documentation: string;
  attributes: Attribute[];
  base?: PythonDeclaration;
  /** The type of undeclared keys, if they are data. */
  rest?: ResolvedType | undefined;
  isClosed?: boolean;
  /** Set on a request. */
  resultType?: ResolvedType | undefined;
  /** Set on an event whose whole payload is in the attribute `payload`. */
  flattenedPayload?: { hasTag: boolean };
}

/** A name for the union of `members`. */
export interface AliasStatement {
  kind: "alias";
  documentation: string;
  members: PythonType[];
  tagProperty?: string;
}

/** One top-level statement of `models.py`. */
export type Statement = ClassStatement | AliasStatement;

/** Returns a required attribute that has only one valid value. */
export function createConstantAttribute(wireName: string, value: Json): Attribute {
  return { wireName, type: { kind: "literals", values: [value] }, isRequired: true };
}

/** Returns the declarations whose names appear in the annotation for `type`. */
export function getTypeDependencies(types: HoistedTypes, type: PythonType): PythonDeclaration[] {
  switch (type.kind) {
    case "synthetic":
      return [type];
    case "unknownTag":
      return type.baseType ? types.getReferencedDeclarations(type.baseType) : [];
    case "literals":
    case "requestId":
    case "jsonType":
    case "unknownKey":
      return [];
    default:
      return types.getReferencedDeclarations(type);
  }
}

/** Returns the declarations whose names appear in `statement`. */
export function getStatementDependencies(types: HoistedTypes, statement: Statement): PythonDeclaration[] {
  const usedTypes =
    statement.kind === "alias"
      ? statement.members
      : [statement.base, ...statement.attributes.map(({ type }) => type), statement.rest, statement.resultType];
  return usedTypes.flatMap((type) => (type ? getTypeDependencies(types, type) : []));
}
