import { posix } from "node:path";
import { formatBreakTargets } from "../../compatibility/reporters/wording.js";
import { getBreakTargets, isBreak } from "../../compatibility/verdict.js";
import type { EventAnswer, WireAnswer } from "./answers.js";
import {
  formatEmphasized,
  truncateList,
  formatCode,
  formatDescription,
  formatDimmed,
  joinRichText,
  formatNames,
  type RichText,
  formatRichText,
} from "./rich-text.js";
import { formatLocation, type VariantReport } from "./variant-report.js";

/**
 * Renders the lines of one section, which is omitted if there are none. `getLimit` maps a default list length to the
 * actual one.
 */
export type Section = (variantReport: VariantReport, getLimit: (usual: number) => number) => RichText[];

const undecidedText = formatEmphasized(formatRichText`not decided yet (todo)`);

/** Formats one line for each item, prefixed with its name if there are several. */
const formatEach = <T extends { name: string }>(items: readonly T[], line: (item: T) => RichText): RichText[] =>
  items.map((item) => (items.length > 1 ? formatRichText`${formatCode(item.name)}: ${line(item)}` : line(item)));

const renderEmitted: Section = ({ answers, entries, variants }, getLimit) => {
  if (!variants.some(({ program }) => program)) return [];
  const sources = (answers?.events.length ? answers.events : answers?.messages) ?? [];
  const sites = entries.flatMap((entry) => entry.sites).filter(({ status }) => status === "emits");
  const locations = sites.map((s) =>
    joinRichText([formatCode(formatLocation(s)), ...(s.within ? [formatCode(s.within)] : [])], " in "),
  );
  const when = formatEach<EventAnswer | WireAnswer>(sources, ({ description }) =>
    description ? formatDescription(description) : formatDimmed(formatRichText`no description says when`),
  );
  return [
    ...truncateList(when, getLimit(3)),
    ...truncateList(locations, getLimit(2)).map((at, i) => (i < getLimit(2) ? formatRichText`at ${at}` : at)),
  ];
};

function formatProjection({ projection, to, manual, dropped }: EventAnswer, maxFields: number): RichText[] {
  if (projection === "todo") return [undecidedText];
  if (projection === "none") return [formatRichText`never: it stays inside the engine`];
  if (manual.projection) {
    const targets = to.length > 0 ? formatRichText` to ${formatNames(to.map(({ name }) => name))}` : formatRichText``;
    return [formatRichText`manually${targets}, by ${formatCode(manual.projection)}`];
  }
  const lines = to.map(({ name, fields }) => {
    const sources = fields.map(
      ({ field, source }) => formatRichText`${formatCode(field)} \u2190 ${formatCode(source)}`,
    );
    return joinRichText(
      [
        formatRichText`to ${formatCode(name)}`,
        ...(fields.length > 0 ? [joinRichText(truncateList(sources, maxFields))] : []),
      ],
      ": ",
    );
  });
  return dropped.length > 0 ? [...lines, formatRichText`left off the wire: ${formatNames(dropped)}`] : lines;
}

const renderProjected: Section = ({ answers }, getLimit) => {
  if (!answers) return [];
  if (answers.events.length === 0)
    return [formatRichText`from no event: the ${answers.messages[0]!.from} sends it directly`];
  return truncateList(
    formatEach(answers.events, (event) => joinRichText(formatProjection(event, getLimit(10)), "; ")),
    getLimit(3),
  );
};

function formatRoute({ from, route }: WireAnswer): RichText {
  if (from === "client") return formatRichText`to the server`;
  if (route === "todo") return undecidedText;
  if (route === "global") return formatRichText`globally`;
  const line = formatRichText`to the ${route.scope} named by ${formatCode(route.key)}`;
  return route.optional ? formatRichText`${line}, or globally without it` : line;
}

const renderRouted: Section = ({ answers }, getLimit) => {
  if (answers?.messages.length !== 0)
    return truncateList(formatEach(answers?.messages ?? [], formatRoute), getLimit(3));
  return [answers.events.some(({ projection }) => projection === "todo") ? undecidedText : formatRichText`nowhere`];
};

function formatPersistence({ persistence, manual }: EventAnswer): RichText {
  if (manual.persistence)
    return formatRichText`depends: ${formatCode(manual.persistence)} decides whether the event is stored`;
  if (persistence === "todo") return formatRichText`${undecidedText}, so the event is stored`;
  return persistence === "durable"
    ? formatRichText`survives: the event is durable`
    : formatRichText`lost: the event is transient`;
}

const renderRestart: Section = ({ answers }, getLimit) => {
  if (!answers) return [];
  const stored = truncateList(formatEach(answers.events, formatPersistence), getLimit(3));
  const tags = [...new Set(answers.messages.flatMap((message) => message.tags))];
  return [
    ...(stored.length > 0
      ? stored
      : [formatRichText`not stored: only events are, and the definition projects none to it`]),
    ...(tags.length > 0
      ? [formatRichText`tagged ${formatNames(tags)}; tags sort messages for clients and store nothing`]
      : []),
  ];
};

const renderCarriers: Section = ({ carriedBy, variants }, getLimit) => {
  if (!variants.some(({ program, message }) => program && !message)) return [];
  return [carriedBy.length > 0 ? formatNames(carriedBy, getLimit(8)) : formatRichText`no message`];
};

const renderPromises: Section = ({ promises, variants }, getLimit) => {
  if (!variants.some(({ program }) => program?.promises.size)) return [];
  const lines = promises.map(({ name, says }) => formatRichText`${formatCode(name)}: ${formatDescription(says)}`);
  return lines.length > 0
    ? truncateList(lines, getLimit(4))
    : [formatDimmed(formatRichText`none watches it in traffic`)];
};

const renderCompatibility: Section = ({ changes }, getLimit) => {
  const lines = changes.filter(isBreak).map((change) => {
    const breakText = formatRichText`${change.undecided ? "may break" : "breaks"} ${formatBreakTargets(getBreakTargets(change))}`;
    const lead = change.approved === undefined ? formatEmphasized(breakText) : formatRichText`${breakText} (approved)`;
    return formatRichText`${lead}: ${formatCode(change.path)}: ${change.text}`;
  });
  if (lines.length > 0 || changes.length === 0) return truncateList(lines, getLimit(3));
  return [
    changes.some(({ exempt }) => exempt.length > 0)
      ? formatRichText`breaks only what is experimental`
      : formatRichText`breaks nobody`,
  ];
};

const renderRemarks: Section = ({ remarks }) =>
  remarks.map(({ kind, name }) =>
    formatEmphasized(
      {
        "not-emitted": formatRichText`Nothing in the scanned files emits ${formatCode(name)}.`,
        "not-handled": formatRichText`No consumer handles ${formatCode(name)}.`,
        "no-turn-id": formatRichText`${formatCode(name)} carries no turn id: a client can tell its thread, but not its turn.`,
      }[kind],
    ),
  );

/** Formats `files` with their common directory as a prefix. */
function formatFileList(files: readonly string[], getLimit: number): RichText {
  let directory = posix.dirname(files[0]!);
  while (directory !== "." && directory !== "/" && !files.every((f) => f.startsWith(`${directory}/`))) {
    directory = posix.dirname(directory);
  }
  if (files.length === 1 || directory.length < 2) return formatNames(files, getLimit);
  const inside = files.map((file) => file.slice(directory.length + 1));
  return formatRichText`${formatCode(`${directory}/`)}: ${formatNames(inside, getLimit)}`;
}

const createFilesSection =
  (isTest: boolean): Section =>
  ({ generated }, getLimit) =>
    [true, false].flatMap((changes) => {
      const list = generated.filter((f) => f.isTest === isTest && f.changes === changes).map(({ file }) => file);
      if (list.length === 0) return [];
      return changes
        ? formatRichText`gen will change ${formatFileList(list, getLimit(8))}`
        : formatRichText`in ${formatFileList(list, getLimit(5))}`;
    });

const renderStubs: Section = (variantReport) =>
  variantReport.stubs.map(
    (stub) => formatRichText`${formatCode(formatLocation(stub))} ${formatEmphasized(formatRichText`${stub.message}`)}`,
  );

/** The sections above the samples. */
export const openingSections: Record<string, Section> = {
  Emitted: renderEmitted,
  Projected: renderProjected,
  Routed: renderRouted,
  Restart: renderRestart,
  "Carried by": renderCarriers,
  Promises: renderPromises,
  Versions: renderCompatibility,
  Note: renderRemarks,
};
/** The sections below the sites. */
export const closingSections: Record<string, Section> = {
  "To write": renderStubs,
  Generated: createFilesSection(false),
  Tests: createFilesSection(true),
};
