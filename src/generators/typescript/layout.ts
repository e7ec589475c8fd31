/** The Prettier options that the type printer follows. Line endings are converted when the file is written. */
export type Layout = {
  bracketSpacing: boolean;
  printWidth: number;
  quoteProps: "as-needed" | "consistent" | "preserve";
  semi: boolean;
  singleQuote: boolean;
  tabWidth: number;
  trailingComma: "all" | "es5" | "none";
  useTabs: boolean;
};

/** Prettier's defaults. */
export const defaultLayout: Layout = {
  bracketSpacing: true,
  printWidth: 80,
  quoteProps: "as-needed",
  semi: true,
  singleQuote: false,
  tabWidth: 2,
  trailingComma: "all",
  useTabs: false,
};

const commentLines = /^[ \t]*(?:\/\*\*| \*).*$/gm;

/** The type printer and Prettier can differ on non-ASCII characters, escapes, encoded keys and negative numbers. */
const needsPrettier = /[^\t\n -~]|\\|"_key_|[( ]-\d/;

/** Whether Prettier would leave `code`, which the type printer produced, unchanged. */
export const isLaidOut = (code: string): boolean => !needsPrettier.test(code.replace(commentLines, ""));
