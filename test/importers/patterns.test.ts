import { expect, test } from "vitest";
import { createDocuments, importValues, importProgram, isValidAs, string } from "./support.js";

const { raw } = String;

test.each([
  ["^[[:word:]]+$", ["a_1"], ["a b", ":]"]],
  ["^[[:alnum:]-_]+$", ["a-_"], ["["]],
  ["^[^[:space:][:punct:]]+$", ["aé"], ["a\t", "`", "/"]],
  ["^[[:^digit:]5]+$", ["a5😀"], ["4"]],
  ["(?i)^[[:^lower:]]$", ["1"], ["k", "K"]],
  ["(?i)^ab|cd$", ["AB", "CD"], ["ac"]],
  ["^(a(?i)b|c)d$", ["aBd", "Cd"], ["Abd", "abD"]],
  ["(?i)^a(?-i)b(?i:c)$", ["AbC"], ["ABC"]],
  ["(?s)^a.b$", ["a\nb"], ["ab"]],
  [raw`\Aa.b\Z`, ["a\rb"], ["a\nb", "a.b\n"]],
  ["(?m)^b$", ["a\nb\nc"], ["a\rb", "ab"]],
  [raw`(?m)\Ab\z`, ["b"], ["a\nb", "b\n"]],
  [raw`^\pL\PL$`, ["é1"], ["éé", "11"]],
  [raw`^\p{Greek}\p{^Greek}[\p{Han}\pN]$`, ["αa中", "αa1"], ["aa1", "αα1"]],
  [raw`(?i)^\P{Lu}$`, ["1"], ["a", "A"]],
  [raw`^\Qa.[b]\E+$`, ["a.[b]]"], ["ax[b]"]],
  [raw`^\x{1F600}[\x{41}-\x{43}]\U0001F600\101\a$`, ["😀B😀A\x07"], ["😀D😀A\x07"]],
  ["^(?P<letter>[ab])(?P=letter)(?#twice)$", ["aa"], ["ab"]],
  ["(?x) ^a \\  b # a [comment\n c$", ["a bc"], ["abc"]],
  ["^[]a]+[^]a]$", ["]ab"], ["a]"]],
])("the pattern %s keeps its meaning", (pattern, matches, mismatches) => {
  const { graph } = importProgram(createDocuments({ title: "Text", ...string, pattern }));
  const matching = [...matches, ...mismatches].filter((text) => isValidAs(graph.getDeclaration("Text"), text));
  expect(matching).toEqual(matches);
});

test.each([
  ["a{,3}", "{,3} repeats in Python"],
  ["[a-z&&[^aeiou]]", "dialects disagree"],
  ["[[:letter:]]", "[:letter:] is not a POSIX class"],
  ["(?L)a", 'no flag "L"'],
  [raw`(?u)\w`, "only ASCII"],
  [raw`(?i)[\P{Lu}a]`, "no equivalent"],
  ["(?>a)b", "Invalid group"],
  ["a+(?s)?", "a quantifier after (?s)"],
  ["a++", "Nothing to repeat"],
  [raw`\p{Klingon}`, "Invalid property name"],
])("the pattern %s is an error", (pattern, reason) => {
  for (const schema of [{ pattern }, { patternProperties: { [pattern]: string } }]) {
    const { definition, findings } = importValues(schema);
    expect(definition).toBeUndefined();
    expect(findings).toMatchObject([{ code: "invalid-value", message: expect.stringContaining(reason) }]);
  }
});
