use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use regress::Regex;

/// Whether `text` matches `pattern`. JSON Schema uses JavaScript's regex syntax, which `regress` implements.
pub fn is_match(pattern: &str, text: &str) -> bool {
    static COMPILED: Mutex<BTreeMap<String, Regex>> = Mutex::new(BTreeMap::new());
    let mut compiled = COMPILED.lock().unwrap_or_else(PoisonError::into_inner);
    let compile = || Regex::with_flags(pattern, "u").expect("the generator checks each pattern");
    compiled.entry(pattern.to_owned()).or_insert_with(compile).find(text).is_some()
}
