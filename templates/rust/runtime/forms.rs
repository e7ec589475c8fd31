//! Scores how well a value matches each member of a union. A form describes one alternative of a type.

use serde_json::Value;

use super::json::{are_equal, has_type};
use super::patterns::is_match;

/// Iterates over an array of the table. An absent array is empty.
pub fn iter_items(value: &Value) -> std::slice::Iter<'_, Value> {
    value.as_array().map_or(&[][..], Vec::as_slice).iter()
}

/// Returns how many parts of `value` the best of `forms` declares, or `None` if it matches no form.
pub fn get_match_score(forms_by_name: &Value, forms: &Value, value: &Value) -> Option<usize> {
    iter_items(forms)
        .filter(|form| matches_shallowly(form, value))
        .filter_map(|form| count_declared_parts(forms_by_name, form, value))
        .max()
}

/// Whether `value` satisfies `form`, without its fields and items being checked.
fn matches_shallowly(form: &Value, value: &Value) -> bool {
    let is_other_type = form["type"].as_str().is_some_and(|name| !has_type(value, name));
    if is_other_type || (form["values"].is_array() && !iter_items(&form["values"]).any(|other| are_equal(other, value)))
    {
        return false;
    }
    let size = match value {
        Value::Null | Value::Bool(_) => return true,
        Value::Object(fields) => {
            return iter_items(&form["required"]).filter_map(Value::as_str).all(|key| fields.contains_key(key));
        }
        Value::Number(number) => number.as_f64().unwrap_or_default(),
        Value::String(text) => text.chars().count() as f64,
        Value::Array(items) => items.len() as f64,
    };
    let numbers = |key| iter_items(&form[key]).filter_map(Value::as_f64);
    let text = value.as_str().unwrap_or_default();
    (form["min"].as_f64().unwrap_or(size)..=form["max"].as_f64().unwrap_or(size)).contains(&size)
        && numbers("except").all(|number| number != size)
        && numbers("multiples").all(|divisor| (size / divisor).fract() == 0.0)
        && iter_items(&form["patterns"]).filter_map(Value::as_str).all(|pattern| is_match(pattern, text))
}

fn count_declared_parts(forms_by_name: &Value, form: &Value, value: &Value) -> Option<usize> {
    if form["values"].is_array() {
        return Some(1);
    }
    let items = iter_items(value).enumerate().map(|(index, item)| (form["prefix"][index].as_str(), item));
    let fields = value.as_object().into_iter().flatten().map(|(key, inner)| (form["fields"][key].as_str(), inner));
    let count = |(declared, inner): (Option<&str>, &Value)| match declared.or(form["rest"].as_str()) {
        Some(name) => {
            Some(get_match_score(forms_by_name, &forms_by_name[name], inner)? + usize::from(declared.is_some()))
        }
        None => Some(0),
    };
    items.chain(fields).map(count).sum()
}
