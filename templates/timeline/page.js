// Renders a PageView (src/traffic/timeline/view.ts). Traffic is inserted only as text nodes.
const view = JSON.parse(document.getElementById("view").textContent);

/** Creates an element. Falsy `children` are skipped. */
function createElement(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children.flat().filter(Boolean));
  return element;
}
const createDiv = (className, ...children) => createElement("div", className, ...children);
const createSpan = (className, ...children) => createElement("span", className, ...children);
const createHeading = (text) => createElement("h2", "", text);

const formatNumber = (value) => value.toLocaleString("en", { maximumFractionDigits: 2 });
const formatCount = (count, noun) => `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
const formatDuration = (ms) => (ms < 1000 ? `${formatNumber(ms)} ms` : `${formatNumber(ms / 1000)} s`);

/** Abbreviates each UUID in `text`, for lists. The side pane shows them in full. */
const abbreviateIds = (text) => text.replaceAll(/\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{6}([\da-f]{6})\b/g, "…$1");

function getHighestSeverity(violations) {
  return ["error", "warning"].find((level) => violations.some(({ severity }) => severity === level)) ?? "";
}

const main = createElement("main", "");
const sidePane = Object.assign(createElement("aside", ""), { ariaLabel: "Selection", tabIndex: 0 });

/** Creates a button that shows the result of `createDetails` in the side pane. */
function createListItem(className, createDetails, ...children) {
  const button = createElement("button", `list-item ${className}`, ...children);
  button.tabIndex = -1;
  button.addEventListener("click", () => {
    main.querySelector("[aria-current]")?.removeAttribute("aria-current");
    button.ariaCurrent = "true";
    sidePane.replaceChildren(...createDetails());
    sidePane.scrollTop = 0;
  });
  return button;
}

/** Creates a list that is one tab stop. The arrow keys move the focus within it. */
function createList(label, buttons) {
  const list = Object.assign(createDiv("list", buttons), { role: "group", ariaLabel: label });
  let tabStop = buttons[0];
  if (tabStop) tabStop.tabIndex = 0;
  list.addEventListener("focusin", ({ target }) => {
    tabStop.tabIndex = -1;
    tabStop = target;
    tabStop.tabIndex = 0;
  });
  list.addEventListener("keydown", (event) => {
    const targetsByKey = {
      ArrowDown: tabStop.nextSibling,
      ArrowUp: tabStop.previousSibling,
      Home: buttons[0],
      End: buttons.at(-1),
    };
    if (!(event.key in targetsByKey)) return;
    event.preventDefault();
    targetsByKey[event.key]?.focus();
    targetsByKey[event.key]?.click();
  });
  return list;
}

/** Indents JSON `text`, which may be truncated, and highlights its keys and strings. */
function highlightJson(text) {
  const tokens = text.match(/"(?:[^"\\]|\\.)*"?:?|\{\}|\[\]|[{}[\],]|[^"{}[\],]+/g);
  let depth = 0;
  const getLineBreak = () => `\n${"  ".repeat(Math.min(depth, 20))}`;
  return tokens.flatMap((token) => {
    if (token === "{" || token === "[") depth++;
    if (token === "}" || token === "]") depth--;
    if (/^[{[,]$/.test(token)) return token + getLineBreak();
    if (/^[}\]]$/.test(token)) return getLineBreak() + token;
    if (token.endsWith('":')) return [createSpan("key", token), " "];
    return token.startsWith('"') ? createSpan("string", token) : token;
  });
}

function createViolationText({ severity, code, message }) {
  const icon = severity === "error" ? "✕" : "!";
  return [createSpan(`code ${severity}`, `${icon} ${code}`), createSpan("violation-text", message)];
}

function createMessageCard(trace, line) {
  const message = trace.messages.find((candidate) => candidate.line === line);
  if (!message) return createElement("p", "muted", `Line ${line} holds no message.`);
  const metadata = [`line ${line}`, `from ${message.from}`];
  if (message.t !== undefined) metadata.push(`at ${formatDuration(message.t)}`);
  return createElement(
    "article",
    "",
    createElement("h3", "", message.title, " ", createSpan("muted", metadata.join(" · "))),
    message.isShortened && createElement("p", "notice", "This message is shortened. The trace has all of it."),
    createElement("pre", "", highlightJson(message.text)),
  );
}

/** Creates the contents of the side pane for `violations` and the messages at `lines`. */
function createPaneContents(trace, heading, violations, lines) {
  const notes = violations.map((violation) =>
    createElement("p", `note ${violation.severity}`, createViolationText(violation)),
  );
  const cards = [...new Set(lines)].map((line) => createMessageCard(trace, line));
  return [createHeading(heading), ...notes, ...cards];
}

/** Creates an axis that maps the positions of a trace to percentages, by time or by line. */
function createAxis({ messages, violations }, isByTime, zoomedRow) {
  const getValue = (position) => (isByTime ? position.t : position.line);
  const isVisible = ({ line }) => line >= (zoomedRow?.start.line ?? 0) && line <= (zoomedRow?.end?.line ?? Infinity);
  const positions = isByTime ? messages : [...messages, ...violations];
  const values = positions
    .filter(isVisible)
    .map(getValue)
    .toSorted((a, b) => a - b);
  const minValue = values[0] ?? 0;
  const range = values.at(-1) - values[0] || 1;
  const toPercent = (value) => ((value - minValue) / range) * 100;

  const magnitude = 10 ** Math.floor(Math.log10(range / 5));
  const stepFactor = [1, 2, 5, 10].find((factor) => factor * magnitude >= range / 5);
  const step = Math.max(1, stepFactor * magnitude);
  const tickValues = Array.from({ length: 6 }, (_, index) => (Math.ceil(minValue / step) + index) * step);
  const formatTick = isByTime ? formatDuration : formatNumber;
  const getLineTime = (line) => messages.findLast((message) => message.line <= line)?.t ?? minValue;
  return {
    getPercent: (position) => toPercent(getValue(position)),
    getLinePercent: (line) => toPercent(isByTime ? getLineTime(line) : line),
    formatLength: ({ start, end }) =>
      isByTime ? formatDuration(end.t - start.t) : formatCount(end.line - start.line + 1, "line"),
    ticks: tickValues
      .filter((value) => toPercent(value) < 95)
      .map((value) => setPosition(createSpan("tick", formatTick(value)), toPercent(value))),
  };
}

/** Positions `element` on its track, and hides it if it is outside. `left` and `right` are percentages. */
function setPosition(element, left, right) {
  const visibleLeft = Math.max(left, 0);
  const visibleRight = Math.min(right ?? left, 100);
  element.hidden = visibleRight < visibleLeft && (left > 100 || visibleRight < 0);
  element.style.left = `${visibleLeft}%`;
  if (right !== undefined) element.style.width = `${visibleRight - visibleLeft}%`;
  return element;
}

function createViolationMarker({ severity, code, line }, axis) {
  const marker = setPosition(createSpan(`mark ${severity}`), axis.getLinePercent(line));
  return Object.assign(marker, { role: "img", title: `${code}, line ${line}` });
}

function createChartRow(trace, row, axis) {
  const violations = row.violations.map((index) => trace.violations[index]);
  const title = createElement("b", "", row.title);
  const label = createSpan("label", title, " ", createSpan("muted", abbreviateIds(row.summary)));
  label.title = `${row.title} ${row.summary}`;
  label.style.setProperty("--depth", row.depth);

  const bar = createSpan(`bar ${row.kind} ${row.depth > 0 ? "nested" : ""} ${row.end ? "" : "unended"}`);
  setPosition(bar, axis.getPercent(row.start), row.end ? axis.getPercent(row.end) : 100);
  const markers = violations.map((violation) => createViolationMarker(violation, axis));

  const isRequest = row.kind === "request";
  const unendedText = isRequest ? "no response" : "never ended";
  const heading = isRequest ? row.title : `${row.title} (${row.name})`;
  const lines = [row.start.line, row.end?.line, ...violations.map(({ line }) => line)].filter(Boolean);
  return createListItem(
    `row ${getHighestSeverity(violations)}`,
    () => createPaneContents(trace, heading, violations, lines),
    label,
    createSpan("track", bar, markers),
    createSpan("length", createSpan("muted", row.outcome), " ", row.end ? axis.formatLength(row) : unendedText),
  );
}

function createLane(label, markers) {
  return createDiv("row lane", createSpan("label muted", label), createSpan("track", markers));
}

function createSenderLane(trace, side, axis) {
  const messages = trace.messages.filter(({ from }) => from === side);
  const percents = new Set(messages.map((message) => axis.getPercent(message).toFixed(1)));
  const markers = [...percents].map((percent) => setPosition(createSpan("sent"), percent));
  return createLane(`From the ${side}`, markers);
}

function createChart(trace, isByTime, zoomedRow) {
  const axis = createAxis(trace, isByTime, zoomedRow);
  const markers = trace.violations.map((violation) => createViolationMarker(violation, axis));
  const rows = trace.rows.map((row) => createChartRow(trace, row, axis));
  return createDiv(
    "chart",
    createLane(isByTime ? "Time" : "Line", axis.ticks),
    createSenderLane(trace, "client", axis),
    createSenderLane(trace, "server", axis),
    markers.length > 0 && createLane("Violations", markers),
    createList("Timeline", rows),
    rows.length === 0 && createElement("p", "muted", "This trace has no requests, and opens no declared lifecycle."),
  );
}

/** Creates the chart, with its controls for scale and zoom. */
function createTimeline(trace) {
  const hasTimes = trace.messages.length > 0 && trace.messages.every(({ t }) => t !== undefined);
  const container = createDiv("", createChart(trace, hasTimes));
  const scaleSelect = createElement("select", "", new Option("By time"), new Option("By line"));
  scaleSelect.ariaLabel = "Scale";
  const zoomButton = createElement("button", "zoom", "Zoom to the selected row");
  let zoomedRow;

  const getRowButtons = () => [...container.querySelectorAll(".list-item")];
  const getSelectedIndex = () => getRowButtons().findIndex((button) => button.ariaCurrent);
  function renderChart() {
    const selectedIndex = getSelectedIndex();
    container.replaceChildren(createChart(trace, hasTimes && scaleSelect.selectedIndex === 0, zoomedRow));
    getRowButtons()[selectedIndex]?.click();
  }

  zoomButton.disabled = true;
  main.onclick = () => {
    zoomButton.disabled = !zoomedRow && getSelectedIndex() < 0;
  };
  scaleSelect.addEventListener("change", renderChart);
  zoomButton.addEventListener("click", () => {
    zoomedRow = zoomedRow ? undefined : trace.rows[getSelectedIndex()];
    zoomButton.textContent = zoomedRow ? "Show the whole trace" : "Zoom to the selected row";
    renderChart();
  });
  return [createDiv("heading", createHeading("Timeline"), zoomButton, hasTimes && scaleSelect), container];
}

function createMessageRow(trace, message, index) {
  const violations = trace.violations.filter(({ lines }) => lines.includes(message.line));
  const severity = getHighestSeverity(violations);
  const codes = new Set(violations.map(({ code }) => code));
  const hasOmittedMessages = trace.messages.length < trace.totals.messages;
  const isAfterGap = hasOmittedMessages && message.line - trace.messages[index - 1]?.line > 1;
  return createListItem(
    `message ${severity} ${isAfterGap ? "after-gap" : ""}`,
    () => createPaneContents(trace, `Line ${message.line}`, violations, [message.line]),
    createSpan("length muted", String(message.line)),
    createSpan("length muted", message.t !== undefined && formatDuration(message.t)),
    createSpan(message.from, message.from),
    createSpan("label", createElement("b", "", message.title), " ", createSpan("muted", message.summary)),
    createSpan(`code ${severity}`, [...codes].join(", ")),
  );
}

function createViolationRow(trace, violation) {
  const { severity, line, lines, message } = violation;
  return createListItem(
    `violation ${severity}`,
    () => createPaneContents(trace, `Line ${line}`, [violation], [line, ...lines]),
    createSpan("length muted", `line ${line}`),
    createViolationText({ ...violation, message: abbreviateIds(message) }),
  );
}

/** Creates a notice of what the page omits from the trace, if it omits anything. */
function createOmissionNotice({ totals, messages, rows, violations }) {
  const omissions = [
    { shown: messages.length, total: totals.messages, noun: "message" },
    { shown: rows.length, total: totals.spans, noun: "timeline row" },
    { shown: violations.length, total: totals.violations, noun: "violation" },
  ].filter(({ shown, total }) => shown < total);
  if (omissions.length === 0) return undefined;
  const counts = omissions.map(
    ({ shown, total, noun }) => `${formatNumber(total - shown)} of ${formatCount(total, noun)}`,
  );
  const explanation = "The page shows the start of the trace, and the lines of the listed violations.";
  return createElement("p", "notice", `Omitted: ${counts.join(", ")}. ${explanation}`);
}

function renderTrace(trace) {
  const violationRows = trace.violations.map((violation) => createViolationRow(trace, violation));
  const messageRows = trace.messages.map((message, index) => createMessageRow(trace, message, index));
  const hasViolations = violationRows.length > 0;
  const sections = [
    createOmissionNotice(trace),
    createHeading(hasViolations ? formatCount(trace.totals.violations, "violation") : "No violations"),
    hasViolations && createList("Violations", violationRows),
    ...createTimeline(trace),
    createHeading(formatCount(trace.totals.messages, "message")),
    createList("Messages", messageRows),
  ];
  main.replaceChildren(...sections.filter(Boolean));
  main.scrollTop = 0;
  const hint = "Click a row to see its messages, or use Tab and the arrow keys.";
  sidePane.replaceChildren(createElement("p", "muted", hint));
  violationRows[0]?.click();
}

function renderPage({ title, traces }) {
  const options = traces.map(
    ({ name, totals }) => new Option(`${name} — ${formatCount(totals.violations, "violation")}`),
  );
  const traceSelect = Object.assign(createElement("select", "", options), { ariaLabel: "Trace" });
  const firstViolatingIndex = traces.findIndex(({ violations }) => violations.length > 0);
  traceSelect.selectedIndex = Math.max(0, firstViolatingIndex);
  traceSelect.addEventListener("change", () => renderTrace(traces[traceSelect.selectedIndex]));

  const violationCount = traces.reduce((sum, { totals }) => sum + totals.violations, 0);
  const summary = `${formatCount(violationCount, "violation")} in ${formatCount(traces.length, "trace")}`;
  const header = createElement("header", "", createElement("h1", "", title), traceSelect, createSpan("muted", summary));
  document.title = `${title}: timeline`;
  document.body.append(header, main, sidePane);
  if (traces.length > 0) renderTrace(traces[traceSelect.selectedIndex]);
}

renderPage(view);
