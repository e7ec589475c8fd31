//! Unions without a tag.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::json::has_type;

/// The variants of a union that one value matches, and the errors of the others.
pub struct Candidates<T> {
    matches: Vec<T>,
    errors: Vec<serde_json::Error>,
}

impl<T: Serialize> Candidates<T> {
    pub fn new() -> Self {
        Self { matches: Vec::new(), errors: Vec::new() }
    }

    pub fn try_variant<Inner: DeserializeOwned>(&mut self, value: Option<&Value>, variant: fn(Inner) -> T) {
        match value.map(Inner::deserialize) {
            Some(Ok(inner)) => self.matches.push(variant(inner)),
            Some(Err(error)) => self.errors.push(error),
            None => {}
        }
    }

    /// Whether each matching variant would drop a field that another keeps.
    pub fn is_ambiguous(&self) -> bool {
        if self.matches.len() < 2 {
            return false;
        }
        let serialized: Vec<_> = self.matches.iter().filter_map(|member| serde_json::to_value(member).ok()).collect();
        !serialized.iter().any(|value| serialized.iter().all(|other| has_all_paths(value, other)))
    }

    /// Returns the first matching variant that keeps the most of `value`.
    pub fn take_best(&mut self, value: &Value) -> Option<T> {
        if self.matches.len() < 2 {
            return self.matches.pop();
        }
        self.matches.drain(..).rev().max_by_key(|member| {
            let serialized = serde_json::to_value(member).unwrap_or_default();
            (serialized == *value, count_nodes(&serialized))
        })
    }

    pub fn format_error(&self, union: &str) -> String {
        let causes: String = self.errors.iter().map(|error| format!("; {error}")).collect();
        format!("the value matches no variant of {union}{causes}")
    }
}

/// Whether `value` has every key and index of `subset`, at any depth.
fn has_all_paths(value: &Value, subset: &Value) -> bool {
    let items = subset.as_array().into_iter().flatten().enumerate().map(|(index, item)| (value.get(index), item));
    let fields = subset.as_object().into_iter().flatten().map(|(key, inner)| (value.get(key), inner));
    items.chain(fields).all(|(outer, inner)| outer.is_some_and(|outer| has_all_paths(outer, inner)))
}

fn count_nodes(value: &Value) -> usize {
    let count_all = |values: &mut dyn Iterator<Item = &Value>| values.map(count_nodes).sum::<usize>();
    1 + value.as_array().map_or(0, |items| count_all(&mut items.iter()))
        + value.as_object().map_or(0, |fields| count_all(&mut fields.values()))
}

/// Returns the entry of an object that has exactly one.
pub fn get_only_entry(value: &Value) -> Option<(&String, &Value)> {
    value.as_object().filter(|fields| fields.len() == 1)?.iter().next()
}

/// A set of values that an open union accepts beside its declared variants.
pub enum Unlisted {
    /// Any value of this JSON type.
    Type(&'static str),
    /// An object whose tag is none of these.
    Tag(&'static str, &'static [&'static str]),
    /// An object whose only key is none of these.
    Key(&'static [&'static str]),
}

impl Unlisted {
    pub fn accepts(&self, value: &Value) -> bool {
        match self {
            Self::Type(name) => has_type(value, name),
            Self::Tag(tag, known) => value.get(tag).and_then(Value::as_str).is_some_and(|name| !known.contains(&name)),
            Self::Key(known) => get_only_entry(value).is_some_and(|(key, _)| !known.contains(&key.as_str())),
        }
    }
}

/// Maps the variants of an enum to strings, other constants, objects with one key, and other types.
macro_rules! choice {
    ($type:ident {
        $(strings { $($text:literal => $by_text:ident,)* })?
        $(values { $($json:literal => $by_value:ident,)* })?
        $(keys { $($key:literal => $by_key:ident,)* })?
        $(types { $($by_type:ident,)* })?
    } $(or $several:ident)? $(else $other:ident if $unlisted:expr)?) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                use $crate::runtime::json;
                match self {
                    $($(Self::$by_text => serializer.serialize_str($text),)*)?
                    $($(Self::$by_value => serde::Serialize::serialize(&json::parse_json($json), serializer),)*)?
                    $($(Self::$by_key(inner) => serde::Serialize::serialize(&json::Entry($key, inner), serializer),)*)?
                    $($(Self::$by_type(inner) => serde::Serialize::serialize(inner, serializer),)*)?
                    $(Self::$several(value) => serde::Serialize::serialize(value, serializer),)?
                    $(Self::$other(value) => serde::Serialize::serialize(value, serializer),)?
                }
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                use $crate::runtime::{choices, json};
                let value = <serde_json::Value as serde::Deserialize>::deserialize(deserializer)?;
                $($(if value == $text {
                    return Ok(Self::$by_text);
                })*)?
                $($(if json::are_equal(&value, &json::parse_json($json)) {
                    return Ok(Self::$by_value);
                })*)?
                let mut candidates = choices::Candidates::new();
                $($(candidates.try_variant(choices::get_only_entry(&value).and(value.get($key)), Self::$by_key);)*)?
                $($(candidates.try_variant(Some(&value), Self::$by_type);)*)?
                $(if candidates.is_ambiguous() {
                    return Ok(Self::$several(value));
                })?
                if let Some(member) = candidates.take_best(&value) {
                    return Ok(member);
                }
                $(if $unlisted.iter().any(|unlisted: &choices::Unlisted| unlisted.accepts(&value)) {
                    return Ok(Self::$other(value));
                })?
                Err(serde::de::Error::custom(candidates.format_error(stringify!($type))))
            }
        }
    };
}
pub(crate) use choice;
