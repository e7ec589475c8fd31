import type { SgNode } from "@ast-grep/napi";
import { parseText, getNodePosition } from "../source/syntax-tree.js";
import type { DeclaredTest } from "./declared-test.js";

const testAttribute = /^#\[(\w+::)*(test|rstest|test_case)\b/;
const ignoreAttribute = /^#\[(ignore\b|cfg_attr\(.*,ignore\b|cfg\((any\(\)|false)\))/;

/** Returns the attributes that precede `item`, without whitespace. */
function getAttributes(item: SgNode): string[] {
  const attributes: string[] = [];
  for (let node = item.prev(); node && /^attribute_item$|comment$/.test(String(node.kind())); node = node.prev()) {
    attributes.push(node.text().replace(/\s/g, ""));
  }
  return attributes;
}

/** Returns the functions in `text` that have a test attribute. */
export const findRustTests = (text: string): DeclaredTest[] =>
  parseText("rust", text)
    .findAll({ rule: { kind: "function_item" } })
    .filter((item) => getAttributes(item).some((attribute) => testAttribute.test(attribute)))
    .map((item) => {
      const modules = item.ancestors().filter((node) => node.kind() === "mod_item");
      const ignoredBy = [item, ...modules].flatMap(getAttributes).find((attribute) => ignoreAttribute.test(attribute));
      return {
        groups: modules.map((module) => module.field("name")!.text()).toReversed(),
        title: item.field("name")!.text(),
        line: getNodePosition(item).line,
        skipReason: ignoredBy && `is marked ${ignoredBy.startsWith("#[cfg(") ? ignoredBy : "ignore"}`,
      };
    });
