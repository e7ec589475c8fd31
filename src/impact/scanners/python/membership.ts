import { isDistinctiveTagField } from "../untyped-evidence.js";
import type { Check } from "./checks.js";
import type { Definition, Module, NameResolver } from "./names.js";
import { type Scrutinee, getScrutineeType } from "./scrutinees.js";
import {
  getConstantValue,
  createEmptyType,
  expandDefinition,
  getFields,
  getClassHierarchy,
  type Type,
  getFieldType,
} from "./types.js";
import { getPackageName, getTagValues, type Union, COMMON_TAG_FIELDS } from "./unions.js";

/** Whether a value belongs to the union, according to annotations. */
type MembershipResult = "yes" | "no" | "unknown";

const normalizeName = (name: string): string => name.toLowerCase().replaceAll(/[^\p{L}\d]/gu, "");

/** Determines which members of one union the checks in one module reference. */
export class Membership {
  private readonly ids: Set<string | undefined>;
  private readonly isImported: boolean;
  private readonly importsOtherUnion: boolean;

  constructor(
    private readonly names: NameResolver,
    private readonly module: Module,
    private readonly union: Union,
    sameNameUnions: readonly Union[],
  ) {
    this.ids = new Set(union.members.flatMap(({ id, payloadId }) => [id, payloadId]));
    this.ids.delete(undefined);
    this.isImported = this.importsUnion(union);
    this.importsOtherUnion = !this.isImported && sameNameUnions.some((other) => this.importsUnion(other));
  }

  /** Returns the members that the `checks` of one construct reference. */
  findNamedMembers(checks: readonly Check[]): string[] {
    const certain: string[] = [];
    const guessed: string[] = [];
    let nonMemberCount = 0;
    for (const check of checks) {
      const value = getConstantValue(this.names, check.module, check.target);
      const byName = this.matchByName(check);
      certain.push(...byName);
      if (value === undefined || byName.length > 0) continue;
      const member = this.union.members.find(({ values }) => values.includes(value));
      if (!member && this.union.members.length > 0) {
        if (!check.scrutinee || this.isTag(check.scrutinee.fieldPath.at(-1))) nonMemberCount++;
        continue;
      }
      const classification = this.classifyTag(check.scrutinee);
      if (classification === "yes") certain.push(member?.name ?? value);
      else if (classification === "unknown" && member) guessed.push(member.name);
    }
    const comparesTagField = checks.some(({ scrutinee }) => this.isTag(scrutinee?.fieldPath.at(-1)));
    const isDistinctive = comparesTagField && isDistinctiveTagField(this.union.tag) && !this.importsOtherUnion;
    const isIdentified = certain.length > 0 || isDistinctive || this.isLikely(guessed, nonMemberCount);
    return isIdentified ? [...new Set([...certain, ...guessed])] : [];
  }

  /** Tests whether the scrutinee is annotated with only some members, so that a type checker does not require the others. */
  isNarrower({ scrutinee }: Check): boolean {
    const type = this.getType(
      scrutinee && this.isTag(scrutinee.fieldPath.at(-1))
        ? { ...scrutinee, fieldPath: scrutinee.fieldPath.slice(0, -1) }
        : scrutinee,
    );
    return !this.isWholeUnion(type) && type.classes.length > 0 && type.classes.every(({ id }) => this.ids.has(id));
  }

  /** Returns the member that a call of `callee` constructs. */
  findConstructedMember(callee: Definition | undefined): string | undefined {
    return callee && (this.union.members.find(({ id }) => id === callee.id)?.name ?? this.matchByConvention(callee));
  }

  isTag(field: string | undefined): boolean {
    return this.union.tag ? field === this.union.tag : this.isUndeclared() && COMMON_TAG_FIELDS.includes(field ?? "");
  }

  /** Tests whether unannotated matches identify the union. One common word, such as "error", does not. */
  private isLikely(guessed: string[], nonMemberCount: number): boolean {
    const members = this.union.members.filter(({ name }) => guessed.includes(name));
    if (this.importsOtherUnion || nonMemberCount > members.length) return false;
    return (
      this.isImported ||
      members.length > nonMemberCount + 1 ||
      members.some(({ values }) => /[/._]|[a-z][A-Z]/.test(values[0]!))
    );
  }

  private matchByName({ module, target, scrutinee }: Check): string[] {
    const definition = this.names.resolve(module, target, target.text().replace(/\.value$/, ""));
    if (!definition || this.isUnion(definition)) return [];
    if (this.isUndeclared()) {
      const owner = definition.id.slice(0, -definition.name.length - 1);
      const isConstant = definition.kind === "external" && owner === this.union.definition?.id;
      const isTried =
        definition.kind === "external" && this.isFromPackage(definition) && this.isWholeUnion(this.getType(scrutinee));
      const name = this.matchByConvention(definition) ?? (isConstant || isTried ? definition.name : undefined);
      return name ? [name] : [];
    }
    const covered = expandDefinition(this.names, definition).visitedIds;
    const members = this.union.members.filter(({ id, payloadId, bases = [] }) =>
      [id, payloadId, ...bases].some((one) => covered.has(one ?? "")),
    );
    if (members.length === 0) return [];
    // A class may be in several unions. The scrutinee's annotation selects one.
    const type = this.getType(scrutinee);
    const isPayload = members.every(({ id }) => !covered.has(id ?? ""));
    const isOther = type.classes.some(({ id }) => covered.has(id)) && type.classes.some(({ id }) => !this.ids.has(id));
    return isOther && !isPayload && !this.isWholeUnion(type) ? [] : members.map(({ name }) => name);
  }

  /**
   * A class that `gen` wrote is `Union_Tag`. Any other of an installed package is taken to be the tag in PascalCase,
   * followed by words of the union's name.
   */
  private matchByConvention(definition: Definition): string | undefined {
    if (!this.isUndeclared() || definition.kind !== "external") return undefined;
    const [owner, tag, inner] = definition.name.split("_");
    if (owner === this.union.query.name && tag && !inner) {
      return this.union.members.find(({ name }) => normalizeName(name) === normalizeName(tag))?.name;
    }
    if (!this.isFromPackage(definition)) return undefined;
    const words = this.union.query.name.split(/(?=[A-Z])/);
    const endings = ["", ...words.map((_, index) => normalizeName(words.slice(index).join("")))];
    return this.union.members.find(({ name }) =>
      endings.some((ending) => normalizeName(name) + ending === normalizeName(definition.name)),
    )?.name;
  }

  private classifyTag(scrutinee: Scrutinee | undefined): MembershipResult {
    if (!scrutinee) return "unknown";
    const field = scrutinee.fieldPath.findLast((step) => step !== "value");
    const own = this.getType(scrutinee);
    if (field === undefined || !this.isTag(field)) {
      if (this.isWholeUnion(own) && !this.union.tag && !(this.isUndeclared() && field)) return "yes";
      return field === undefined && own.literals.length === 0 && this.isTag(scrutinee.root.text()) ? "unknown" : "no";
    }
    const owner = this.getType({
      ...scrutinee,
      fieldPath: scrutinee.fieldPath.slice(0, scrutinee.fieldPath.lastIndexOf(field)),
    });
    if (this.isWholeUnion(owner)) return "yes";
    if (this.union.members.length === 0) return "no";
    const known = owner.classes.filter(
      (option) => !/^(typing|collections)/.test(option.id) && !this.isFromPackage(option),
    );
    if (known.length === 0) return "unknown";
    return known.every((option) => this.ids.has(option.id) || this.isEnvelope(option)) ? "yes" : "no";
  }

  /** A class with an open tag beside a payload, such as `method: str` and `params`. */
  private isEnvelope(option: Definition): boolean {
    const fields = getFields(this.names, option);
    if (fields.some((field) => this.isTag(field.name) && getTagValues(this.names, field).length > 0)) return false;
    const carries = fields
      .flatMap((field) => getFieldType(this.names, field).classes)
      .some(({ id }) => this.ids.has(id));
    return carries || fields.some(({ name }) => name === "params");
  }

  private isWholeUnion({ classes, visitedIds: through }: Type): boolean {
    const { definition, members } = this.union;
    if (this.isUndeclared())
      return classes.some((option) => getClassHierarchy(this.names, option).some((base) => this.isUnion(base)));
    return through.has(definition!.id) || members.every(({ id }) => through.has(id ?? ""));
  }

  private isUnion(definition: Definition): boolean {
    return (
      definition.id === this.union.definition?.id ||
      (definition.name === this.union.query.name && this.isFromPackage(definition))
    );
  }

  private isUndeclared(): boolean {
    return this.union.declared.members.length === 0;
  }

  private isFromPackage(definition: Definition, { definition: union } = this.union): boolean {
    return (
      union?.kind === "external" &&
      definition.kind === "external" &&
      getPackageName(definition) === getPackageName(union)
    );
  }

  private getType(scrutinee: Scrutinee | undefined): Type {
    return scrutinee ? getScrutineeType(this.names, this.module, scrutinee) : createEmptyType();
  }

  private importsUnion(union: Union): boolean {
    const { names, module } = this;
    const scope = names.getScope(module);
    const isOrigin = (source: Module | undefined): boolean => source?.file === union.declared.origin;
    if (isOrigin(module) || scope.wildcardImports.some((star) => isOrigin(names.findModule(module, star)))) return true;
    return [...scope.names.keys()].some((name) => {
      const found = names.lookUp(module, name);
      if (found?.kind !== "external") return isOrigin(found?.module);
      return this.isFromPackage(found, union) || isOrigin(names.findModule(found.importer, found.id));
    });
  }
}
