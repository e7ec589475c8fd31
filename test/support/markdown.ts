import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./cli.js";

/** Returns the fenced blocks of `page`, each with the `key=value` attributes that follow its language. */
export const getCodeBlocks = (page: string) =>
  Array.from(
    readFileSync(join(root, page), "utf8").matchAll(/^```(\w+)(.*)\n([^]*?)^```$/gm),
    ([, language, words, text]) => ({
      ...Object.fromEntries(Array.from(words.matchAll(/(\w+)=(\S+)/g), ([, key, value]) => [key, value])),
      language,
      text,
    }),
  );
