import { findStronglyConnectedComponents } from "../../ir/graph-components.js";
import type { Message, Program } from "../../ir/program.js";
import { hoistAnonymousTypes, type HoistedTypes } from "../hoisting/index.js";
import { toTypeIdentifier } from "../identifiers.js";
import { NameAllocator } from "../name-allocator.js";
import { declareMessages } from "./messages.js";
import { reservedTypeNames } from "./names.js";
import { StatementBuilder } from "./statement-builder.js";
import { getStatementDependencies, type PythonDeclaration, type Statement } from "./statements.js";

/** The content of `models.py`. */
export interface ModelsPlan {
  types: HoistedTypes;
  /** In an order that Python can execute. */
  statements: ReadonlyMap<PythonDeclaration, Statement>;
  typeNames: ReadonlyMap<PythonDeclaration, string>;
  messageClasses: ReadonlyMap<Message, PythonDeclaration>;
}

/** Builds, orders and names the statements of `models.py`. */
export function planModels(program: Program): ModelsPlan {
  const types = hoistAnonymousTypes(program);
  const builder = new StatementBuilder(types);
  const { envelope, classes, unions } = declareMessages(program, builder);
  const builtIns: PythonDeclaration[] = [envelope, ...unions];
  const declarations = sortByDependency(builder, [...types.namedDeclarations.values(), ...builtIns]);

  // When two names collide, a declared type keeps its name.
  const namedFirst = declarations
    .filter((declaration) => !builtIns.includes(declaration))
    .toSorted((left, right) => Number(right.isNamed) - Number(left.isNamed));
  const allocator = new NameAllocator({ isReserved: (name) => reservedTypeNames.has(name) });
  const typeNames = allocator.allocateAll(namedFirst, (declaration) => toTypeIdentifier(builder.getPath(declaration)));
  for (const declaration of builtIns) typeNames.set(declaration, declaration.path[0]!);

  const statements = new Map(declarations.map((declaration) => [declaration, builder.getStatement(declaration)]));
  return { types, statements, typeNames, messageClasses: classes };
}

/** Returns the declarations that `roots` reach, each after its dependencies. */
function sortByDependency(builder: StatementBuilder, roots: PythonDeclaration[]): PythonDeclaration[] {
  const getDependencies = (declaration: PythonDeclaration) =>
    getStatementDependencies(builder.types, builder.getStatement(declaration));

  return findStronglyConnectedComponents(roots, getDependencies).flatMap((component) => {
    if (component.length === 1) return component;
    // In a cycle the classes go first, since their annotations can be forward references.
    const baseClasses: PythonDeclaration[] = [];
    const subclasses: PythonDeclaration[] = [];
    const aliases = new Set<PythonDeclaration>();
    for (const declaration of component) {
      const statement = builder.getStatement(declaration);
      if (statement.kind === "alias") aliases.add(declaration);
      else (statement.base ? subclasses : baseClasses).push(declaration);
    }
    const getAliasDependencies = (alias: PythonDeclaration) =>
      getDependencies(alias).filter((other) => aliases.has(other));
    return [...baseClasses, ...subclasses, ...findStronglyConnectedComponents(aliases, getAliasDependencies).flat()];
  });
}
