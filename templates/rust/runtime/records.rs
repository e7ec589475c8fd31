//! Serializes structs more strictly than serde does by default.

use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

/// The type of a field that has no valid value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Never {}

/// Deserializes an optional field that is present. By default, serde treats null as absent.
pub fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

/// Deserializes a required field that can be null. By default, serde also allows it to be absent.
pub fn nullable<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<T, D::Error> {
    T::deserialize(deserializer)
}

/// Accepts only an object. By default, serde also deserializes a struct from an array.
pub struct ObjectOnly<D>(pub D);

impl<'de, D: Deserializer<'de>> Deserializer<'de> for ObjectOnly<D> {
    type Error = D::Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.0.deserialize_map(visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

/// Rejects the `excluded` strings, so that a malformed variant does not match the catch-all variant.
pub fn reject_excluded<E: Error>(field: &impl Serialize, excluded: &[&str]) -> Result<(), E> {
    let value = serde_json::to_value(field).map_err(E::custom)?;
    if excluded.iter().any(|text| value == *text) {
        return Err(E::custom(format_args!("{value} is not allowed: the field excludes {excluded:?}")));
    }
    Ok(())
}

/// Implements serde's traits for a struct that derives them with `remote = "Self"`.
macro_rules! record {
    ($type:ident $(, $field:ident is not $excluded:expr)*) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                Self::serialize(self, serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let record = Self::deserialize($crate::runtime::records::ObjectOnly(deserializer))?;
                $($crate::runtime::records::reject_excluded::<D::Error>(&record.$field, $excluded)?;)*
                Ok(record)
            }
        }
    };
}
pub(crate) use record;
