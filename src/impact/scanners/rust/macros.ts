import { parseText } from "../../../source/syntax-tree.js";
import { type SyntaxNode, type Fragment, splitPath } from "./syntax-node.js";

const wrappers = {
  list: ["const _: _ = [", "];"],
  block: ["const _: _ = {", "};"],
  pattern: ["const _: _ = match _x {", "=> ()};"],
} as const;

const isGroup = ({ kind }: SyntaxNode): boolean => kind === "token_tree" || kind === "token_repetition";

/** Returns the last segment of the name of `macro`. */
export const getMacroName = (macro: SyntaxNode): string =>
  splitPath(macro.field("macro")?.text ?? "macro_rules").at(-1)!;

/** Returns the tokens between the brackets of `group`. */
export const getTokens = (group: SyntaxNode): SyntaxNode[] => group.children.slice(1, -1);

/** Returns the token tree that `macro` receives. */
export const getMacroInput = (macro: SyntaxNode): SyntaxNode | undefined => macro.children.findLast(isGroup);

interface TokenGroup {
  tokens: SyntaxNode[];
  /** The separator that follows. */
  end?: string;
}

/** Splits `tokens` at `separators`, and after the block of a match arm, which needs no comma. */
export function splitTokens(tokens: SyntaxNode[], separators: readonly string[]): TokenGroup[] {
  const pieces: TokenGroup[] = [{ tokens: [] }];
  let angles = 0;
  for (const [index, token] of tokens.entries()) {
    const piece = pieces.at(-1)!;
    const { kind } = token;
    if (kind === "<" && (angles > 0 || tokens[index - 1]?.kind === "::")) angles++;
    else if (angles > 0 && /^>+$/.test(kind)) angles -= kind.length;
    const isBinding = kind === "=" && piece.tokens.some((earlier) => earlier.kind === "let");
    if (angles <= 0 && separators.includes(kind) && !isBinding) {
      piece.end = kind;
      pieces.push({ tokens: [] });
    } else {
      piece.tokens.push(token);
      if (pieces.at(-2)?.end === "=>" && piece.tokens.length === 1 && token.text[0] === "{")
        pieces.push({ tokens: [] });
    }
  }
  return pieces.filter((piece) => piece.tokens.length > 0);
}

/** The grammar treats a macro's input as tokens. This parses the parts that `isRelevant` accepts as code. */
export function parseMacroInput(host: SyntaxNode, isRelevant: (text: string) => boolean): Fragment[] {
  const input = getMacroInput(host);
  if (!input || !isRelevant(input.text)) return [];
  const source = input.text;
  const offset = input.node.range().start.index;
  const textOf = (tokens: SyntaxNode[]): string =>
    source.slice(tokens[0]!.node.range().start.index - offset, tokens.at(-1)!.node.range().end.index - offset);

  function parseAs(shape: keyof typeof wrappers, tokens: SyntaxNode[]): Fragment {
    const [before, after] = wrappers[shape];
    const root = parseText("rust", `${before}\n${textOf(tokens)}\n${after}`);
    return { file: host.fragment.file, root, host, start: tokens[0]!.position, isPattern: shape === "pattern" };
  }

  function parseCleanly(tokens: SyntaxNode[]): Fragment | undefined {
    for (const shape of ["list", "block"] as const) {
      const fragment = parseAs(shape, tokens);
      if (!fragment.root.find({ rule: { kind: "ERROR" } })) return fragment;
    }
    return undefined;
  }

  function inPiece(tokens: SyntaxNode[], isPattern: boolean): Fragment[] {
    if (!isRelevant(textOf(tokens))) return [];
    if (isPattern) return [parseAs("pattern", tokens)];
    const clean = parseCleanly(tokens);
    if (clean) return [clean];
    const groups = tokens.filter((token) => isGroup(token) && isRelevant(token.text));
    return groups.length > 0 ? groups.flatMap((group) => inGroup(group, "")) : [parseAs("block", tokens)];
  }

  function inGroup(group: SyntaxNode, name: string): Fragment[] {
    const tokens = getTokens(group);
    if (tokens.length === 0) return [];
    if (/(?:^|_)matches$/.test(name)) {
      return splitTokens(tokens, [",", "=>"]).flatMap((piece, index) => inPiece(piece.tokens, index === 1));
    }
    const isSelect = name.startsWith("select");
    const whole = isSelect ? undefined : parseCleanly(tokens);
    if (whole) return [whole];
    const pieces = splitTokens(tokens, [",", ";", ":", "=", "=>"]);
    return pieces.flatMap((piece) => inPiece(piece.tokens, piece.end === (isSelect ? "=" : "=>")));
  }

  return inGroup(input, getMacroName(host));
}
