import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { scanRust } from "../../src/impact/scanners/rust/index.js";

const event = "pub enum Event { A(u8), B { x: u8 }, C }";

async function scan(inputs) {
  const directory = mkdtempSync(join(tmpdir(), "rust scan "));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  for (const [name, text] of Object.entries(inputs)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    if (text !== null) writeFileSync(join(directory, name), text);
  }
  const files = Object.keys(inputs)
    .filter((name) => name.endsWith(".rs"))
    .map((name) => join(directory, name));
  const result = await scanRust({ files, unions: [{ name: "Event" }], pending: new Map() });
  const short = (path) => (path.startsWith(directory) ? relative(directory, path).replaceAll("\\", "/") : path);
  return {
    ...result,
    origins: Object.fromEntries(result.sites.map((site) => [short(site.file), short(site.union.origin)])),
  };
}

const summary = ({ role, named }) => `${role} ${named.join("")}`;
const all = (wrap) => ["Event::A(_)", "Event::B { .. }", "Event::C"].map((it) => `${wrap(it)} => 1,`).join(" ");
const bare = all((it) => it);

describe("forms", () => {
  it.each([
    [`match e { ${bare} }`, ["exhaustive ABC"]],
    [`match e { ${bare} _ => 0 }`, ["dispatch ABC"]],
    [`match e { _ if quiet => 0, ${bare} }`, ["exhaustive ABC"]],
    ["match e { Event::A(_) | Event::C => 1, other => 0 }", ["dispatch AC"]],
    ["match e { x @ &Event::C => 1, ref other => 0 }", ["dispatch C"]],
    [`match e { ${all((it) => `Some(${it})`)} None => 0 }`, ["exhaustive ABC"]],
    [`match e { ${all((it) => `Ok(${it})`)} Err(_) => 0 }`, ["exhaustive ABC"]],
    [`match e { ${all((it) => `Some(${it})`)} _ => 0 }`, ["dispatch ABC"]],
    [`match e { ${all((it) => `W { msg: ${it}, .. }`)} }`, ["exhaustive ABC"]],
    ["match e { Some(W { msg: Event::C, .. }) => 1, Some(W { id, .. }) => 2, None => 0 }", ["dispatch C"]],
    ["match e { W { msg: Event::C } => 1, W { msg } => 2 }", ["dispatch C"]],
    [`match (e, on) { ${all((it) => `(${it}, _)`)} }`, ["exhaustive ABC"]],
    [`match (e, on) { (_, false) => 0, ${all((it) => `(${it}, true)`)} }`, ["exhaustive ABC"]],
    ["match (e, on) { (Event::C, _) => 1, (_, true) => 2, (_, false) => 3 }", ["dispatch C"]],
    ["match (on, e) { (_, Event::C) => 1, (..) => 2 }", ["dispatch C"]],
    ["match n { 1 if e == Event::C => 1, _ => 0 }", ["test C"]],
    ["match n { 1 => Event::C, _ => Event::A(1) }", ["emit C", "emit A"]],
    ["send(Event::B { x: 1 }); list.map(Event::A); Event::new(); Event::LIMIT", ["emit B", "emit A"]],
    ["matches!(e, Event::A(n) | Event::B { x: n } if n > 1)", ["test AB"]],
    ['assert!(matches!(get::<X, Y>(), Some(Event::C)), "no")', ["test C"]],
    ['assert_matches!(Event::A(1), Event::C, "no")', ["test C", "emit A"]],
    ["assert_eq!(e, Event::C)", ["test C"]],
    [
      "let n = [0; 4]; if on { a(); } else { b(); } use Event as E; c(); match e { E::C => { d(); } _ => {} }",
      ["dispatch C"],
    ],
    ["if let Event::C = e {} else {}", ["test C"]],
    ["while let Some(Event::C) = next() {}", ["test C"]],
    ["let Event::A(n) = e else { return };", ["test A"]],
    ["if let Event::C = e {} else if on {} else if let Event::A(n) = e && n > 1 {}", ["dispatch CA"]],
    ["if matches!(e, Event::A(_)) {} else if e == Event::C {}", ["dispatch AC"]],
    ['vec![Event::C; 2]; json!({ "a": Event::A(1) })', ["emit C", "emit A"]],
    [`tokio::select! { e = rx.recv() => match e { ${bare} }, else => {} }`, ["exhaustive ABC"]],
    [
      "select! { _ = stop => {} Some(Event::C) = rx.recv(), if on => { if let Event::A(_) = e {} } }",
      ["test C", "test A"],
    ],
    ["select! { e = rx.recv() => if let Event::C = e {}, }", ["test C"]],
    ["stream! { let n = 1; match e { Event::C => n, _ => 0 } }", ["dispatch C"]],
    ["macro_rules! m { ($e:expr) => { match $e { Event::C => 1, _ => 0 } }; }", ["dispatch C"]],
    ["use Event as E; match e { E::C => 1, _ => 0 }", ["dispatch C"]],
    ["use Event::*; match e { A(_) => 1, B { .. } => 2, C => 3 }", ["exhaustive ABC"]],
    ["use Event::{self as E, C as Done}; match e { Done | E::A(_) => 1, _ => 0 }", ["dispatch CA"]],
    ["type T = crate::Event; matches!(e, T::C)", ["test C"]],
    ["impl Event { fn f(&self) { matches!(self, Self::C); } } impl W { fn f() { Self::C; } }", ["test C"]],
    ['"Event::C"; /* Event::C */ OtherEvent::C; Other::Event(1)', []],
  ])("%s", async (body, expected) => {
    const { sites, findings } = await scan({ "lib.rs": `${event}\nfn f() { ${body} }` });
    expect(sites.map(summary)).toEqual(expected);
    expect(findings).toEqual([]);
  });
});

it("places a site inside macros, after functions that were not parsed", async () => {
  const text = `${event}
fn idle<'a>() { "}"; '}'; r#"}"é"#; /* /* " */ } */
}
impl<T> Show for Screen<T> {
  fn show() { select! { e = rx.recv() => {
    log!("😀", match e {
      Event::C => 1, _ => 0 })
  } } }
}`;
  const expected = [{ line: 6, column: 16, endLine: 7, within: "Screen::show", isTest: false }];
  expect((await scan({ "lib.rs": text })).sites).toMatchObject(expected);
  const saved = Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le");
  expect((await scan({ "lib.rs": saved })).sites).toMatchObject(expected);
});

it.each([
  ["#[test] fn f() { Event::C; }", true],
  ['#[tokio::test(flavor = "x")]\n// why\n#[ignore] async fn f() { Event::C; }', true],
  ["#[cfg(all(unix, test))] mod t { use super::*; fn f() { Event::C; } }", true],
  ["#[cfg(not(test))] fn f() { Event::C; }", false],
  ["#[cfg(any(test, unix))] fn f() { Event::C; }", false],
  ["#[cfg(all(unix, not(test)))] fn f() { Event::C; }", false],
  ["#[cfg(test)] mod checks;", true],
  ['#[cfg(test)] #[path = "checks.rs"] mod other;', true],
  ["mod checks;", false],
])("detects test code: %s", async (code, isTest) => {
  const checks = code.endsWith(";") ? "use super::*; fn f() { Event::C; }" : "";
  const { sites } = await scan({ "lib.rs": `${event}\n${code}`, "checks.rs": checks });
  expect(sites).toMatchObject([{ isTest }]);
});

describe("declarations", () => {
  it("reads wire names and payloads", async () => {
    const { unions } = await scan({
      "lib.rs": `#[serde(tag = "type", rename_all = "snake_case")]
        enum Event { TurnDone(Box<v2::Done>), /** Hm. */ #[serde(rename = "oops")] Failed { r#type: u8 }, Text(String), Idle }`,
      "v2.rs": "pub struct Done { pub id: u8, #[serde(default)] at: u8 }",
    });
    expect(unions[0].members).toEqual([
      { name: "TurnDone", wireName: "turn_done", payload: ["id", "at"] },
      { name: "Failed", wireName: "oops", payload: ["type"] },
      { name: "Text", wireName: "text", payload: ["String"] },
      { name: "Idle", wireName: "idle" },
    ]);
  });

  it.each([
    `macro_rules! events { ($($v:ident $(=> $w:literal)? ($p:ty)),*) => {
       #[serde(rename_all = "camelCase")] pub enum Event { $($v($p),)* } }; }
     events! { Started => "turn/started" (P), LoggedIn(P) }`,
    'wrap! { #[serde(rename_all = "camelCase")] enum Event { #[serde(rename = "turn/started")] Started(P), LoggedIn(P) } }',
  ])("reads an enum that a macro writes", async (code) => {
    const { unions, sites } = await scan({ "lib.rs": `${code}\nfn f() { Event::Started(p); }` });
    expect(unions.map(({ members }) => members.map(({ wireName }) => wireName))).toEqual([
      ["turn/started", "loggedIn"],
    ]);
    expect(sites[0].union).toBe(unions[0]);
  });

  it("tells apart enums that share a name", async () => {
    const uses = (line, name = "Event") => `${line} fn f() { ${name}::C; }`;
    const { origins } = await scan({
      "one/Cargo.toml": '[package]\nname = "wire-types"',
      "one/src/lib.rs": "mod inner; pub mod ui; pub use inner::*; pub type Note = Event;",
      "one/src/inner.rs": `pub use crate::*; ${event}`,
      "one/src/ui/mod.rs": event,
      "one/src/ui/view.rs": uses("use super::Event;"),
      "app/Cargo.toml": '[package]\nname = "app"\n[dependencies]\nw = { package = "wire-types" }',
      "app/src/a.rs": uses("use wire_types::Event;"),
      "app/src/b.rs": uses("use w::{ui::{self}};", "ui::Event"),
      "app/src/c.rs": uses("use crossterm::event::Event;"),
      "app/src/d.rs": uses("use wire_types::Note;", "Note"),
      "app/src/e.rs": uses("use wire_types::Event as Wire; use other::Thing as Event;"),
      "app/src/f.rs": uses("use std::io::*; use wire_types::*;"),
    });
    expect(origins).toEqual({
      "one/src/ui/view.rs": "one/src/ui/mod.rs",
      "app/src/a.rs": "one/src/inner.rs",
      "app/src/b.rs": "one/src/ui/mod.rs",
      "app/src/c.rs": "crossterm",
      "app/src/d.rs": "one/src/inner.rs",
      "app/src/f.rs": "one/src/inner.rs",
    });
  });

  it("follows glob imports that go round in a circle", async () => {
    const { origins } = await scan({
      "lib.rs": "pub use ui::*; pub use wire::*; fn f() { Event::C; }",
      "ui.rs": "use super::*; fn f() { Event::C; }",
      "ui/keys.rs": event,
      "wire.rs": event,
    });
    expect(origins).toEqual({ "lib.rs": "wire.rs", "ui.rs": "wire.rs" });
  });

  it("scans for an outside crate's enum", async () => {
    const { unions, sites } = await scan({
      "lib.rs": "use wire::Event::*; fn f() { match e { Some(Up) => 1, None => 0 } }",
    });
    expect(unions).toEqual([{ name: "Event", origin: "wire", members: [] }]);
    expect(sites.map(summary)).toEqual(["exhaustive Up"]);
  });
});

it("reports files that it cannot read or parse, and goes on", async () => {
  const { sites, findings } = await scan({
    "lib.rs": `${event} fn odd() { a @@ b } fn f() { Event::C; }`,
    "gone.rs": null,
    "broken.rs": "fn f() { Event::A(1); }\nfn g( { match e { Event::C => ",
  });
  expect(findings).toMatchObject([
    { code: "unreadable-consumer", file: expect.stringContaining("gone.rs") },
    { code: "unreadable-consumer", file: expect.stringContaining("broken.rs"), line: 2 },
  ]);
  expect(sites.map(summary)).toEqual(["emit C", "emit A", "dispatch C"]);
});
