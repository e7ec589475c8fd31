//! Unions whose variant is selected by a tag field.

use std::collections::VecDeque;
use std::fmt;
use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{DeserializeSeed, Error, IgnoredAny, IntoDeserializer, MapAccess, Visitor};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Map, Value};

use super::json::{Entry, Merged, Text};

/// A message, or a variant of an open union, that this version does not declare. It is serialized unchanged.
#[derive(Debug, Clone, PartialEq)]
pub struct Unrecognized {
    /// Its tag or its method.
    pub name: String,
    /// All its other members.
    pub fields: Map<String, Value>,
}

/// An enum whose JSON names the variant in one of its fields.
pub trait Tagged: Sized {
    const TAG: &'static str;

    fn read<'de, A: MapAccess<'de>>(name: &str, fields: &mut Fields<A>) -> Result<Self, A::Error>;
}

/// The fields other than the tag. Only those that precede the tag are buffered.
pub struct Fields<A> {
    buffered: VecDeque<(String, Value)>,
    value: Option<Value>,
    remaining: Option<A>,
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Fields<A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, A::Error> {
        if let Some((key, value)) = self.buffered.pop_front() {
            self.value = Some(value);
            return seed.deserialize(key.into_deserializer()).map(Some);
        }
        let Some(remaining) = &mut self.remaining else { return Ok(None) };
        let key = remaining.next_key_seed(seed)?;
        if key.is_none() {
            self.remaining = None;
        }
        Ok(key)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        match (self.value.take(), &mut self.remaining) {
            (None, Some(remaining)) => remaining.next_value_seed(seed),
            (value, _) => seed.deserialize(value.unwrap_or_default()).map_err(A::Error::custom),
        }
    }
}

pub struct TagVisitor<T>(pub PhantomData<T>);

impl<'de, T: Tagged> Visitor<'de> for TagVisitor<T> {
    type Value = T;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "an object with `{}`", T::TAG)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<T, A::Error> {
        let mut buffered = VecDeque::new();
        while let Some(Text(key)) = map.next_key()? {
            if key != T::TAG {
                buffered.push_back((key.into_owned(), map.next_value()?));
                continue;
            }
            let Text(name) = map.next_value()?;
            let mut fields = Fields { buffered, value: None, remaining: Some(map) };
            let variant = T::read(&name, &mut fields)?;
            while fields.next_entry::<IgnoredAny, IgnoredAny>()?.is_some() {}
            return Ok(variant);
        }
        Err(A::Error::missing_field(T::TAG))
    }
}

/// Serializes a variant whose type does not declare the tag.
pub mod without_tag {
    use super::*;

    pub fn read<'de, A, T>(fields: &mut Fields<A>, _tag: &str, _name: &str) -> Result<T, A::Error>
    where
        A: MapAccess<'de>,
        T: Deserialize<'de>,
    {
        T::deserialize(MapAccessDeserializer::new(fields))
    }

    pub fn write<S: Serializer>(serializer: S, tag: Entry<str>, body: &impl Serialize) -> Result<S::Ok, S::Error> {
        Merged { first: tag, second: body }.serialize(serializer)
    }
}

/// Serializes a variant whose type declares the tag.
pub mod with_tag {
    use super::*;

    pub fn read<'de, A, T>(fields: &mut Fields<A>, tag: &str, name: &str) -> Result<T, A::Error>
    where
        A: MapAccess<'de>,
        T: Deserialize<'de>,
    {
        fields.buffered.push_front((tag.to_owned(), name.into()));
        without_tag::read(fields, tag, name)
    }

    pub fn write<S: Serializer>(serializer: S, _tag: Entry<str>, body: &impl Serialize) -> Result<S::Ok, S::Error> {
        body.serialize(serializer)
    }
}

/// Implements `name` and `Serialize` for an enum. Each `$codec` is the module in `$module` that writes the data.
macro_rules! serialize_variants {
    ($type:ident, $tag:literal, $module:ident, { $($name:literal => $variant:ident $(($codec:ident))?,)* } $($other:ident)?) => {
        impl $type {
            /// The tag or method that names this variant.
            pub fn name(&self) -> &str {
                match self {
                    $(Self::$variant { .. } => $name,)*
                    $(Self::$other(other) => &other.name,)?
                }
            }
        }

        impl serde::Serialize for $type {
            #[allow(unreachable_code)]
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let tag = $crate::runtime::json::Entry($tag, self.name());
                match self {
                    $(Self::$variant $(($codec))? => {
                        $(return $crate::runtime::$module::$codec::write(serializer, tag, $codec);)?
                    })*
                    $(Self::$other(other) => {
                        return $crate::runtime::tagged::without_tag::write(serializer, tag, &other.fields);
                    })?
                }
                serde::Serialize::serialize(&tag, serializer)
            }
        }
    };
}
pub(crate) use serialize_variants;

/// Maps the variants of an enum to tag values and their aliases. The variant after `else` holds any other value.
macro_rules! tagged {
    ($type:ident by $tag:literal {
        $($name:literal $(| $alias:literal)* => $variant:ident $(($codec:ident))?,)*
    } $(else $other:ident)?) => {
        $crate::runtime::tagged::serialize_variants! { $type, $tag, tagged, { $($name => $variant $(($codec))?,)* } $($other)? }

        impl $crate::runtime::tagged::Tagged for $type {
            const TAG: &'static str = $tag;

            #[allow(unreachable_patterns, unused_variables)]
            fn read<'de, A: serde::de::MapAccess<'de>>(
                name: &str,
                fields: &mut $crate::runtime::tagged::Fields<A>,
            ) -> Result<Self, A::Error> {
                match name {
                    $($name $(| $alias)* => {
                        Ok(Self::$variant $(($crate::runtime::tagged::$codec::read(fields, $tag, $name)?))?)
                    })*
                    $(name => Ok(Self::$other($crate::runtime::tagged::Unrecognized {
                        name: name.to_owned(),
                        fields: $crate::runtime::tagged::without_tag::read(fields, $tag, name)?,
                    })),)?
                    name => Err(serde::de::Error::unknown_variant(name, &[$($name),*])),
                }
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_map($crate::runtime::tagged::TagVisitor(std::marker::PhantomData))
            }
        }
    };
}
pub(crate) use tagged;
