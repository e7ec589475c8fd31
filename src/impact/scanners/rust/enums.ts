import type { DeclaredMember } from "../../scan.js";
import { parseText } from "../../../source/syntax-tree.js";
import type { Source } from "../../sources.js";
import { type SyntaxNode, createRootNode, splitPath } from "./syntax-node.js";
import { getMacroInput, getMacroName, splitTokens, getTokens } from "./macros.js";
import type { NameResolver } from "./names.js";

const toSnakeCase = (name: string): string => name.replace(/(?<!^)\p{Lu}/gu, "_$&").toLowerCase();

/** Serde starts a word at every capital, so `MCPError` is `m_c_p_error`. Casing libraries do not. */
const serdeCasings = new Map<string, (name: string) => string>([
  ["lowercase", (name) => name.toLowerCase()],
  ["UPPERCASE", (name) => name.toUpperCase()],
  ["camelCase", (name) => name.charAt(0).toLowerCase() + name.slice(1)],
  ["snake_case", toSnakeCase],
  ["SCREAMING_SNAKE_CASE", (name) => toSnakeCase(name).toUpperCase()],
  ["kebab-case", (name) => toSnakeCase(name).replaceAll("_", "-")],
  ["SCREAMING-KEBAB-CASE", (name) => toSnakeCase(name).replaceAll("_", "-").toUpperCase()],
]);

const getSerdeValue = (attributes: string, key: string): string | undefined =>
  new RegExp(`\\bserde\\s*\\([^\\]]*?\\b${key}\\s*(?:\\([^)]*?\\bserialize\\s*)?=\\s*"([^"]*)"`).exec(attributes)?.[1];

/** Returns the tokens in the braces of `body`, whether it was parsed as an enum or as macro input. */
function getBodyTokens(body: SyntaxNode): SyntaxNode[] {
  if (body.kind === "token_tree") return getTokens(body);
  const [macro] = createRootNode({ file: body.fragment.file, root: parseText("rust", `m!${body.text}`) }).findAll([
    "token_tree",
  ]);
  return macro ? getTokens(macro) : [];
}

const getFieldNames = (tokens: SyntaxNode[]): string[] =>
  tokens
    .filter((token, index) => token.kind === "identifier" && tokens[index + 1]?.kind === ":")
    .map(({ text }) => text.replace(/^r#/, ""));

function getPayloadFields(group: SyntaxNode, at: SyntaxNode, names: NameResolver): string[] {
  if (group.text.startsWith("{")) return getFieldNames(getTokens(group));
  const type = group.text
    .slice(1, -1)
    .replace(/#\[.*?\]/g, "")
    .trim()
    .replace(/^(?:\w+::)*(?:Box|Arc|Rc)<([^]*)>,?$/, "$1");
  const resolution = /^[\w:]+,?$/.test(type) ? names.resolve(splitPath(type), at) : undefined;
  const body = resolution?.is === "item" ? resolution.item.field("body") : undefined;
  if (body?.kind !== "field_declaration_list") return [resolution ? splitPath(type).at(-1)! : type];
  return body.children.flatMap((field) => field.field("name")?.text.replace(/^r#/, "") ?? []);
}

interface Declaration {
  name: string;
  /** The enum, or the macro call that writes it. */
  at: SyntaxNode;
  attributes: string;
  variants: SyntaxNode[];
}

/** Returns the enums that `name` declares. An enum in a macro definition is declared at each invocation. */
function findDeclarations(name: SyntaxNode, sources: readonly Source[], names: NameResolver): Declaration[] {
  const parent = name.parent!;
  const siblings = parent.children;
  const index = siblings.findIndex(({ id }) => id === name.id);
  const body = siblings.slice(index).find(({ text }) => text.startsWith("{"));
  if (siblings[index - 1]?.kind !== "enum" || !body) return [];
  const variants = getBodyTokens(body);
  if (parent.kind === "enum_item") return [{ name: name.text, at: parent, attributes: parent.attributes, variants }];

  const before = siblings.slice(0, index).map(({ text }) => text);
  const attributes = before.slice(before.findLastIndex((text) => /^[{;]/.test(text)) + 1).join("");
  const macro = name.closest("macro_definition")?.field("name")?.text;
  if (!macro) return [{ name: name.text, at: parent, attributes, variants }];
  const fixed = variants.filter(({ kind }) => kind !== "token_repetition");
  return sources
    .filter(({ text }) => text.includes(`${macro}!`))
    .flatMap((source) => names.getRootNode(source).findAll(["macro_invocation"], new RegExp(`^[\\w:]*${macro}!`)))
    .filter((call) => getMacroName(call) === macro)
    .map((at) => ({ name: name.text, at, attributes, variants: [...fixed, ...getTokens(getMacroInput(at)!)] }));
}

function readMembers({ at, attributes, variants }: Declaration, names: NameResolver): DeclaredMember[] {
  const casing = serdeCasings.get(getSerdeValue(attributes, "rename_all") ?? "");
  return splitTokens(variants, [",", ";"]).flatMap(({ tokens }) => {
    const index = tokens.findIndex(({ kind }) => kind === "identifier");
    if (index < 0) return [];
    const name = tokens[index]!.text;
    const own = tokens.slice(0, index).map(({ text }) => text);
    const rest = tokens.slice(index + 1);
    const macroWireName =
      rest[0]?.kind === "=>" && rest[1]?.kind === "string_literal" ? rest[1].text.slice(1, -1) : undefined;
    const group = rest[0]?.kind === "=" ? undefined : rest.find(({ kind }) => kind === "token_tree");
    const wireName = macroWireName ?? getSerdeValue(own.join(""), "rename") ?? casing?.(name);
    return { name, wireName, payload: group && getPayloadFields(group, at, names) };
  });
}

/** Registers every enum whose name is in `unionNames` with `names`. */
export function declareEnums(
  unionNames: ReadonlySet<string>,
  relevantSources: readonly Source[],
  all: readonly Source[],
  names: NameResolver,
): void {
  const anyName = `(?:${[...unionNames].join("|")})`;
  const declares = new RegExp(`\\benum\\s+${anyName}\\b`);
  const declared = relevantSources
    .filter(({ text }) => declares.test(text))
    .flatMap((source) =>
      names.getRootNode(source).findAll(["identifier", "type_identifier"], new RegExp(`^${anyName}$`)),
    )
    .filter(({ node }) => node.prev()?.kind() === "enum")
    .flatMap((name) => findDeclarations(name, all, names))
    .map((declaration) => {
      const union = { name: declaration.name, origin: declaration.at.fragment.file, members: [] as DeclaredMember[] };
      names.declare(union, declaration.at);
      return { union, declaration };
    });
  // A payload may be another of the unions, so all are declared before any is read.
  for (const { union, declaration } of declared) union.members = readMembers(declaration, names);
}
