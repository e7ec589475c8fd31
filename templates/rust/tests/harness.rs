//! Runs test cases that are written as JSON. The other languages are tested with the same cases.
#![allow(dead_code)]

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// Converts each number to a float, since `2` equals `2.0` in JSON.
fn normalize_numbers(value: Value) -> Value {
    match value {
        Value::Number(number) => number.as_f64().into(),
        Value::Array(items) => items.into_iter().map(normalize_numbers).collect(),
        Value::Object(fields) => fields.into_iter().map(|(key, inner)| (key, normalize_numbers(inner))).collect(),
        Value::Null | Value::Bool(_) | Value::String(_) => value,
    }
}

/// Serializes `value` to text and parses that, as the receiver of a message does.
fn to_json(value: &impl Serialize) -> Value {
    normalize_numbers(serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap())
}

pub fn decode<T: DeserializeOwned>(value: &Value) -> serde_json::Result<T> {
    serde_json::from_str(&value.to_string())
}

pub fn iter_items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

#[track_caller]
pub fn assert_json_eq(actual: &impl Serialize, expected: &Value, case: &Value) {
    assert_eq!(to_json(actual), to_json(expected), "{}", case["title"]);
}

/// Returns `value` with one edit. If `change` has no `to`, the field is removed.
fn apply_change(value: &Value, change: &Value) -> Value {
    let mut copy = value.clone();
    let path: Vec<_> = iter_items(&change["at"]).filter_map(Value::as_str).collect();
    let Some((last, parent_path)) = path.split_last() else { return change["to"].clone() };
    fn get_child<'a>(outer: &'a mut Value, key: &str) -> &'a mut Value {
        match key.parse::<usize>() {
            Ok(index) if outer.is_array() => &mut outer[index],
            Ok(_) | Err(_) => &mut outer[key],
        }
    }
    let parent = parent_path.iter().fold(&mut copy, |outer, key| get_child(outer, key));
    match change.get("to") {
        Some(to) => *get_child(parent, last) = to.clone(),
        None => drop(parent.as_object_mut().unwrap().remove(*last)),
    }
    copy
}

/// The decoded samples, each with its test case.
pub struct Samples<T>(Vec<(T, Value)>);

/// Round-trips each sample, then checks each change to the last sample.
pub fn check<T: Serialize + DeserializeOwned>(cases: &str) -> Samples<T> {
    let cases: Value = serde_json::from_str(cases).unwrap();
    let read = |value: &Value, case: &Value| decode::<T>(value).unwrap_or_else(|error| panic!("{case}: {error}"));
    let samples: Vec<_> =
        iter_items(&cases["samples"]).map(|case| (read(&case["value"], case), case.clone())).collect();
    for (decoded, case) in &samples {
        assert_json_eq(decoded, &case["value"], case);
    }
    let last = &samples.last().expect("the cases need a sample").1["value"];
    for change in iter_items(&cases["refused"]) {
        assert!(decode::<T>(&apply_change(last, change)).is_err(), "{} is accepted", change["title"]);
    }
    for change in iter_items(&cases["tolerated"]) {
        let value = apply_change(last, change);
        let decoded = read(&value, change);
        // An unknown field may be dropped, but an unknown variant must be kept.
        let is_dropped = change["to"] == true && to_json(&decoded) == to_json(last);
        assert_json_eq(&decoded, if is_dropped { last } else { &value }, change);
    }
    for change in iter_items(&cases["aliases"]) {
        assert_json_eq(&read(&apply_change(last, change), change), last, change);
    }
    Samples(samples)
}

impl<T> Samples<T> {
    /// Asserts that `get_actual` returns what each test case has under `key`.
    #[track_caller]
    pub fn expect<Actual: Serialize>(self, key: &str, get_actual: impl Fn(&T) -> Actual) -> Self {
        for (decoded, case) in &self.0 {
            match case.get(key) {
                Some(expected) if key != "stable" => assert_json_eq(&get_actual(decoded), expected, case),
                Some(expected) if expected == "same" => assert_json_eq(&get_actual(decoded), &case["value"], case),
                Some(expected) => assert_json_eq(&get_actual(decoded), &expected["value"], case),
                None => {}
            }
        }
        self
    }
}
