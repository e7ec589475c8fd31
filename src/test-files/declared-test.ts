/** A test as its file declares it. */
export interface DeclaredTest {
  /** The enclosing suites, modules or classes, outermost first. */
  groups: string[];
  title: string;
  line: number;
  /** Why the test may not run, as a predicate such as "is marked skip". */
  skipReason: string | undefined;
  /** Whether the placeholders of `title` can expand to `name`. */
  expandsTo?: (name: string) => boolean;
}

/** Whether `name` is the test's title, optionally prefixed by its groups as test runners print them. */
export function matchesName({ groups, title, expandsTo }: DeclaredTest, name: string): boolean {
  const prefixes = [" > ", " ", "::", "."].flatMap((separator) =>
    groups.map((_, index) => groups.slice(index).join(separator) + separator),
  );
  return ["", ...prefixes]
    .filter((prefix) => name.startsWith(prefix))
    .map((prefix) => name.slice(prefix.length))
    .some((rest) => rest === title || expandsTo?.(rest));
}
