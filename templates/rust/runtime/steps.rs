//! The steps of an automatic projection. A step that returns `None` omits its wire field.

use serde_json::Value;

pub use super::json::{are_equal, has_type, parse_json};
pub use super::patterns::is_match;

pub fn copy(value: &Value) -> Option<Value> {
    Some(value.clone())
}

pub fn parse_constant(json: &str) -> Option<Value> {
    Some(parse_json(json))
}

pub fn get_at<'a>(value: &'a Value, path: &[&str]) -> Option<&'a Value> {
    path.iter().try_fold(value, |outer, key| outer.get(key))
}

pub fn is_not_null(value: &&Value) -> bool {
    !value.is_null()
}

pub fn create_object<const N: usize>(fields: [(&str, Option<Value>); N]) -> Option<Value> {
    Some(fields.into_iter().filter_map(|(key, value)| Some((key, value?))).collect())
}

/// Adds the entries of `source` whose keys are data.
pub fn add_entries(
    fields: Option<Value>,
    source: &Value,
    is_included: impl Fn(&str) -> bool,
    convert: impl Fn(&Value) -> Option<Value>,
) -> Option<Value> {
    let mut fields = fields?;
    let entries = source.as_object()?.iter().filter(|(key, _)| is_included(key));
    fields.as_object_mut()?.extend(entries.filter_map(|(key, value)| Some((key.clone(), convert(value)?))));
    Some(fields)
}

pub fn map_items(list: &Value, convert: impl Fn(usize, &Value) -> Option<Value>) -> Option<Value> {
    list.as_array()?.iter().enumerate().map(|(index, item)| convert(index, item)).collect()
}
