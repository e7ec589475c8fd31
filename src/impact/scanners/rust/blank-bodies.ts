const tokenPattern = new RegExp(
  [
    /\/\/.*|\/\*|\*\//,
    /\b[bc]?r(#*)"[^]*?"\1/,
    /"[^"\\]*(?:\\[^][^"\\]*)*"/,
    /'(?:\\.|[^'\\])'/,
    /\bfn\s+\w|[{}()[\];]/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

/** Block comments nest, and quotes mean nothing inside them. */
function findCommentEnd(text: string, start: number): number {
  const mark = /\/\*|\*\//g;
  mark.lastIndex = start;
  for (let depth = 1; depth > 0;) {
    const match = mark.exec(text);
    if (!match) return text.length;
    depth += match[0] === "/*" ? 1 : -1;
  }
  return mark.lastIndex;
}

type Range = [start: number, end: number];

interface Bracket {
  token: string;
  start: number;
  /** Where the statement now being read began. */
  statement: number;
  isBody: boolean;
  isInFunction: boolean;
}

const declaresName = /\b(?:use|type|enum|struct|mod)\s+[\w{:]/;

/** Returns the function bodies and statements that `isRelevant` rejects, or none if the brackets are unbalanced. */
function findIrrelevantRanges(text: string, isRelevant: (code: string) => boolean): Range[] {
  const ranges: Range[] = [];
  const drop = (start: number, end: number): void => {
    while (ranges.length > 0 && ranges.at(-1)![0] >= start) ranges.pop();
    ranges.push([start, end]);
  };
  const open: Bracket[] = [];
  let signatureDepth = -1;
  tokenPattern.lastIndex = 0;
  for (let match; (match = tokenPattern.exec(text));) {
    const [token] = match;
    const end = tokenPattern.lastIndex;
    const inner = open.at(-1);
    if (token === "/*") tokenPattern.lastIndex = findCommentEnd(text, end);
    else if (token === "{" || token === "(" || token === "[") {
      const isBody = token === "{" && signatureDepth === open.length;
      if (isBody) signatureDepth = -1;
      open.push({ token, start: end, statement: end, isBody, isInFunction: isBody || inner?.isInFunction === true });
    } else if (token === "}" || token === ")" || token === "]") {
      if (!inner || !"{} () []".includes(inner.token + token)) return [];
      open.pop();
      if (inner.isBody && !isRelevant(text.slice(inner.start, match.index))) drop(inner.start, match.index);
    } else if (token === ";") {
      if (signatureDepth === open.length) signatureDepth = -1;
      if (inner?.token !== "{" || !inner.isInFunction) continue;
      const statement = text.slice(inner.statement, end);
      if (!isRelevant(statement) && !declaresName.test(statement)) drop(inner.statement, end);
      inner.statement = end;
    } else if (token.startsWith("fn")) signatureDepth = open.length;
  }
  return open.length === 0 ? ranges : [];
}

/**
 * Replaces the code in functions that `isRelevant` rejects with whitespace, which avoids most parsing and keeps
 * positions.
 */
export function removeIrrelevantCode(text: string, isRelevant: (code: string) => boolean): string {
  let result = "";
  let copied = 0;
  for (const [start, end] of findIrrelevantRanges(text, isRelevant)) {
    const lines = text.slice(start, end).split("\n");
    result += text.slice(copied, start) + "\n".repeat(lines.length - 1) + " ".repeat(lines.at(-1)!.length);
    copied = end;
  }
  return result + text.slice(copied);
}
