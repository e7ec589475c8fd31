import choices from "../../../templates/rust/runtime/choices.rs?raw";
import forms from "../../../templates/rust/runtime/forms.rs?raw";
import frames from "../../../templates/rust/runtime/frames.rs?raw";
import json from "../../../templates/rust/runtime/json.rs?raw";
import messages from "../../../templates/rust/runtime/messages.rs?raw";
import mod from "../../../templates/rust/runtime/mod.rs?raw";
import optIn from "../../../templates/rust/runtime/opt_in.rs?raw";
import patterns from "../../../templates/rust/runtime/patterns.rs?raw";
import records from "../../../templates/rust/runtime/records.rs?raw";
import routes from "../../../templates/rust/runtime/routes.rs?raw";
import steps from "../../../templates/rust/runtime/steps.rs?raw";
import strings from "../../../templates/rust/runtime/strings.rs?raw";
import tagged from "../../../templates/rust/runtime/tagged.rs?raw";

/** Replaces `patterns.rs` in a crate that does not depend on a regex engine. */
const patternsStub = `pub fn is_match(_pattern: &str, _text: &str) -> bool {
    unreachable!("no projection or opt-in rule of this protocol has a pattern")
}
`;

/** Returns the files of the module `runtime`, by their path in the crate. */
export function getRuntimeFiles(hasPatterns: boolean): Record<string, string> {
  const modules = {
    choices,
    forms,
    frames,
    json,
    messages,
    mod,
    opt_in: optIn,
    records,
    routes,
    steps,
    strings,
    tagged,
    patterns: hasPatterns ? patterns : patternsStub,
  };
  return Object.fromEntries(Object.entries(modules).map(([name, text]) => [`src/runtime/${name}.rs`, text]));
}
