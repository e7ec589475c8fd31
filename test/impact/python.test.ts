import { basename, resolve } from "node:path";
import { describe, expect, it } from "vitest";
import { scanPython } from "../../src/impact/scanners/python/index.js";

const classes = `
class Turn(BaseModel):
    turn_id: str
class Started(BaseModel):
    type: Annotated[Literal["turn/started"], Field(title="x")]
    params: Turn
class Warned(BaseModel):
    type: Literal["warning"] = "warning"
    level: Literal["high"]
class Ended(BaseModel):
    type: Literal["turn/ended"]
`;

function scan(files, query = {}) {
  const pending = new Map(Object.entries(files).map(([name, text]) => [resolve("/project", name), String(text)]));
  return scanPython({ files: [...pending.keys()], pending, unions: [{ name: "Event", ...query }] });
}

const library = {
  "app/__init__.py": "from .events import *",
  "app/events.py": `${classes}\nEvent = Started | Warned | Ended`,
  "app/names.py": `from .events import Ended as Over\nBEGIN = "turn/started"`,
  "other.py": `class Started:\n    type: Literal["turn/started"]\nclass Log:\n    type: str`,
};

const summary = ({ sites }) => sites.map(({ role, named }) => `${role} ${named.join(",")}`);

describe("declarations", () => {
  it.each([
    "Event = Started | Warned | Ended | None",
    "Event = typing.Union[Started, 'Warned', Ended]",
    "Event = Annotated[Union[Started, Warned, Ended], Field(discriminator='type')]",
    "type Event = Started | Warned | Ended",
    "Event: TypeAlias = 'Started | Warned | Ended'",
    "class Event(RootModel[Started | Warned | Ended]): pass",
    "class Event(RootModel):\n    root: Started | Warned | Ended",
    "Early = Started | Warned | Event\nEvent = Early | Ended",
  ])("reads %s", async (declaration) => {
    const { unions } = await scan({ "events.py": `${classes}\n${declaration}` });
    expect(unions.map(({ members }) => members)).toEqual([
      [
        { name: "Started", wireName: "turn/started", payload: ["turn_id"] },
        { name: "Warned", wireName: "warning", payload: ["level"] },
        { name: "Ended", wireName: "turn/ended", payload: [] },
      ],
    ]);
  });

  it.each([
    ["class Event: pass\nclass A(Event): pass\nclass B(A): pass", "case A(): pass", ["A", "B"], "A,B"],
    ["from enum import Enum\nclass Event(str, Enum):\n  A = 'a'\n  B = 'b'", "case Event.B: pass", ["A", "B"], "B"],
    ["Event = Literal['a', 'b']", "case 'a': pass", ["a", "b"], "a"],
  ])("reads and matches %s", async (declaration, arm, members, named) => {
    const result = await scan({ "events.py": `${declaration}\ndef f(e: Event):\n  match e:\n    ${arm}` });
    expect(result.unions[0]?.members.map(({ name }) => name)).toEqual(members);
    expect(summary(result)).toEqual([`dispatch ${named}`]);
  });
});

describe("sites", () => {
  it.each([
    ["match e:\n case Started() | Warned(): pass\n case _: pass", ["dispatch Started,Warned"]],
    ["match e:\n case Started(): pass", ["dispatch Started"]],
    ["match e:\n case Started(): pass\n case rest: assert_never(rest)", ["exhaustive Started"]],
    ["match e:\n case Started(): return\nassert_never(e)", ["exhaustive Started"]],
    ["match e:\n case Started(): pass\n case _: raise ValueError()", ["dispatch Started"]],
    ["match e:\n case Started(): pass\n case _:\n  if u: assert_never(e)", ["dispatch Started"]],
    ["match u:\n case Box(item=[Ended() as x]) if isinstance(e, Warned): pass", ["dispatch Ended,Warned"]],
    ["match u:\n case {'type': 'warning' | 'turn/ended'}: pass", ["dispatch Warned,Ended"]],
    ["match e.type, u:\n case ('warning', 'turn/ended'): pass", ["dispatch Warned"]],
    ["kind = e.type\nmatch kind:\n case 'warning': pass", ["dispatch Warned"]],
    ["if isinstance(e, Started): pass\nelif isinstance(e, (Warned, Ended)): pass", ["dispatch Started,Warned,Ended"]],
    ["if isinstance(e, Started): return\n# next\nif isinstance(e, Warned): return", ["dispatch Started,Warned"]],
    ["if isinstance(e, Started): return\nif isinstance(u, Warned): return", ["test Started", "test Warned"]],
    ["if isinstance(e, Started | Ended): pass\nelse:\n x: Never = e", ["exhaustive Started,Ended"]],
    ["if isinstance(e, Started): return\nassert_never(e)", ["exhaustive Started"]],
    ["if isinstance(part, Started): return\nassert_never(part)", ["test Started"]],
    ["if isinstance(u.payload, Turn): pass", ["test Started"]],
    ["if e.type == 'warning': pass\nelif e.type in ('turn/ended',): pass", ["dispatch Warned,Ended"]],
    ["return 1 if type(e) is Started else 2 if type(e) is Ended else 3", ["dispatch Started,Ended"]],
    ["return u.get('type') == 'warning' or u['type'] == 'turn/ended'", ["test Warned,Ended"]],
    [
      "if isinstance(e, Started): return\nif isinstance(e, Ended): return\nif isinstance(e, Warned): return",
      ["dispatch Started,Ended,Warned"],
    ],
    ["if not isinstance(e, Event): return\nif isinstance(e, Ended): return", ["test Ended"]],
    [
      "match e:\n case Started(): pass\n case _:\n  match u:\n   case Ended(): pass",
      ["dispatch Started", "dispatch Ended"],
    ],
    ["return {Started: f, Ended: g}", ["dispatch Started,Ended"]],
    ["return {'warning': f, 'turn/ended': g}", ["dispatch Warned,Ended"]],
    ["import app.events as ev\nreturn isinstance(e, ev.Ended)", ["test Ended"]],
    ["send(Warned(level='high'))", ["emit Warned"]],
    ["send({'type': 'turn/ended'})", ["emit Ended"]],
    ["from other import Started\nreturn isinstance(u, Started), Started()", []],
    ["return log.type == 'warning' or e.level == 'warning' or u == 'warning'", []],
    ["return {'warning': 1, 'info': 2, 'debug': 3}", []],
    ["print('isinstance(e, Started)')  # Ended()", []],
  ])("%s", async (body, expected) => {
    const head = "from app import *\nimport other\ndef f(e: Event, u, log: other.Log, part: Started | Ended):";
    expect(summary(await scan({ ...library, "use.py": `${head}\n${body.replaceAll(/^/gm, " ")}` }))).toEqual(expected);
  });

  it("follows names that another module gives", async () => {
    const use = "from app.names import Over, BEGIN\nif isinstance(e, Over): pass\nelif e.type == BEGIN: pass";
    expect(summary(await scan({ ...library, "use.py": use }))).toEqual(["dispatch Ended,Started"]);
  });

  it("takes no plain word for a tag in a module that does not use the union", async () => {
    expect(summary(await scan({ ...library, "use.py": "if row.type == 'warning': pass" }))).toEqual([]);
  });

  it("keeps two unions of one name apart", async () => {
    const use = "from twin import Event\ndef f(e: Event):\n return e.type == 'turn/ended'";
    const { unions, sites } = await scan({ ...library, "twin.py": library["app/events.py"], "use.py": use });
    expect(unions).toHaveLength(2);
    expect(sites.map(({ union }) => basename(union.origin))).toEqual(["twin.py"]);
  });

  it("says where a site is, and whether it is in a test", async () => {
    const use =
      "from app import Ended\nclass TestIt:\n def run(self):\n  Ended(\n)\ndef test_it(): Ended()\ndef tester(): Ended()";
    expect((await scan({ ...library, "use.py": use })).sites).toMatchObject([
      { line: 4, column: 3, endLine: 5, within: "TestIt.run", isTest: true },
      { within: "test_it", isTest: true },
      { within: "tester", isTest: false },
    ]);
  });

  it("reports a broken file and goes on", async () => {
    const result = await scan({ ...library, "bad.py": "def (:", "use.py": "from app import Ended\nEnded()" });
    expect(result.findings.map(({ code }) => code)).toEqual(["unreadable-consumer"]);
    expect(summary(result)).toEqual(["emit Ended"]);
  });
});

describe("a union from an installed package", () => {
  it.each([
    ["match e.root:\n  case types.Odd(): pass", {}, ["dispatch Odd"]],
    ["return e.type == 'x'", {}, ["test x"]],
    ["return isinstance(u, types.Odd)", {}, []],
    ["class Call:\n  method: str\n  params: dict\n c: Call\n return c.method == 'a/b'", {}, []],
    ["return isinstance(u, types.TurnEndedEvent)", { members: ["turn/ended"] }, ["test turn/ended"]],
    ["match u:\n  case Ok(types.Event_TurnEnded()): pass", { members: ["turn/ended"] }, ["dispatch turn/ended"]],
    ["return isinstance(u, types.Event_Turn_Ended)", { members: ["turn/ended"] }, []],
    ["return u.op == 'turn/ended'", { members: ["turn/ended"], tag: "op" }, ["test turn/ended"]],
  ])("%s", async (body, query, expected) => {
    const result = await scan({ "use.py": `from sdk import types\ndef f(e: types.Event, u):\n ${body}` }, query);
    expect(result.unions).toEqual([{ name: "Event", origin: "sdk.types", members: [] }]);
    expect(summary(result)).toEqual(expected);
  });
});

it("knows the classes of a generated package in a file that never names their union", async () => {
  const use = "from sdk import Event_TurnEnded\ndef f(u):\n return isinstance(u, Event_TurnEnded)\nEvent_TurnEnded()";
  const result = await scan({ "use.py": use }, { members: ["turn/started", "turn/ended"], tag: "type" });
  expect(summary(result)).toEqual(["test turn/ended", "emit turn/ended"]);
});
