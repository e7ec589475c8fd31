//! Removes the experimental parts of a value. A mark is `true` for a part that is experimental, `false` for one that is
//! not, or the name of the rule that determines which of its own parts are.

use serde_json::{Map, Value};

use super::forms::{get_match_score, iter_items};
use super::json::are_equal;
use super::patterns::is_match;

/// Returns `value` without its experimental parts, or `None` if it is not valid without them.
pub fn filter_value(table: &Value, mark: &Value, value: Value) -> Option<Value> {
    let Some(name) = mark.as_str() else { return (*mark != true).then_some(value) };
    let rule = &table["rules"][name];
    match (rule["kind"].as_str()?, value) {
        ("object", Value::Object(fields)) => filter_fields(table, rule, fields).map(Value::Object),
        ("array", Value::Array(items)) => filter_items(table, rule, items).map(Value::Array),
        ("enum", value) => (!iter_items(&rule["experimental"]).any(|other| are_equal(other, &value))).then_some(value),
        ("tagged", value) => {
            let variant = value[rule["tag"].as_str()?].as_str().map_or(&Value::Null, |name| &rule["variants"][name]);
            filter_value(table, variant, value)
        }
        ("union", value) => {
            let scored = iter_items(&rule["members"]).filter_map(|member| {
                Some((get_match_score(&table["forms"], &member["forms"], &value)?, &member["mark"]))
            });
            let mark = scored.rev().max_by_key(|(score, _)| *score).map_or(&Value::Null, |(_, mark)| mark);
            filter_value(table, mark, value)
        }
        (_, value) => Some(value),
    }
}

fn get_key_marks<'a>(rule: &'a Value, key: &str) -> Vec<&'a Value> {
    if let Some(declared) = rule["fields"].get(key) {
        return vec![declared];
    }
    let applies = |entry: &&Value| entry["pattern"].as_str().is_some_and(|pattern| is_match(pattern, key));
    let matching: Vec<_> = iter_items(&rule["patterns"]).filter(applies).map(|entry| &entry["mark"]).collect();
    if matching.is_empty() {
        return vec![&rule["rest"]];
    }
    matching
}

/// Whether the filtered value keeps its minimum size. One from which nothing was removed always passes.
fn keeps_min_size(rule: &Value, original_size: usize, filtered_size: usize) -> bool {
    filtered_size == original_size || filtered_size as u64 >= rule["min"].as_u64().unwrap_or(0)
}

fn filter_fields(table: &Value, rule: &Value, fields: Map<String, Value>) -> Option<Map<String, Value>> {
    let (original_size, mut kept, mut removed_keys) = (fields.len(), Map::new(), Vec::new());
    for (key, value) in fields {
        let stable =
            get_key_marks(rule, &key).into_iter().try_fold(value, |value, mark| filter_value(table, mark, value));
        if let Some(stable) = stable {
            kept.insert(key, stable);
        } else {
            removed_keys.push(key);
        }
    }
    // A key that requires a removed key is removed too.
    while let Some(removed_key) = removed_keys.pop() {
        let includes_removed_key = |names: &Value| iter_items(names).any(|name| *name == removed_key);
        if includes_removed_key(&rule["required"]) {
            return None;
        }
        kept.retain(|key, _| {
            let is_dependent = includes_removed_key(&rule["dependencies"][key]);
            if is_dependent {
                removed_keys.push(key.clone());
            }
            !is_dependent
        });
    }
    keeps_min_size(rule, original_size, kept.len()).then_some(kept)
}

fn filter_items(table: &Value, rule: &Value, items: Vec<Value>) -> Option<Vec<Value>> {
    let (original_size, mut kept) = (items.len(), Vec::new());
    for (index, item) in items.into_iter().enumerate() {
        let prefix_mark = rule["prefix"].get(index);
        match filter_value(table, prefix_mark.unwrap_or(&rule["items"]), item) {
            Some(item) if rule["unique"] == true && kept.iter().any(|other| are_equal(other, &item)) => {}
            Some(item) => kept.push(item),
            // Each index of a tuple has its own meaning, so the tuple ends at the first removed item.
            None if prefix_mark.is_some() => break,
            None => {}
        }
    }
    keeps_min_size(rule, original_size, kept.len()).then_some(kept)
}
