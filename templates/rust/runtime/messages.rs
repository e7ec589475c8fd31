//! Serializes notifications and requests.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{DeserializeOwned, DeserializeSeed, Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};

use super::json::{Entry, Merged, Text};
use super::tagged::Unrecognized;

/// One of the four unions of wire messages.
pub trait Message: Serialize + Sized {
    /// Takes `params` if `method` has any. Returns `None` for an unknown method.
    #[doc(hidden)]
    fn read<'de, D: Deserializer<'de>>(method: &str, params: &mut Option<D>) -> Result<Option<Self>, D::Error>;

    #[doc(hidden)]
    fn unrecognized(message: Unrecognized) -> Self;
}

/// Links a request to the types of its params and its result.
pub trait Method {
    const NAME: &'static str;
    /// The union that it is a variant of.
    type Request: Message;
    type Params;
    type Result: Serialize + DeserializeOwned;

    fn request(params: Self::Params) -> Self::Request;
}

/// A parsed frame. `other_members` are those other than `method` and `params`.
pub struct FrameParts<M> {
    known: Result<M, Unrecognized>,
    pub other_members: Map<String, Value>,
    pub is_json_rpc: bool,
}

impl<M: Message> FrameParts<M> {
    /// A message with an unknown method keeps `other_members`.
    pub fn into_message(self) -> M {
        self.known.unwrap_or_else(|mut message| {
            message.fields.extend(self.other_members);
            M::unrecognized(message)
        })
    }

    pub fn is_known(&self) -> bool {
        self.known.is_ok()
    }
}

impl<'de, M: Message> Deserialize<'de> for FrameParts<M> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(PartsVisitor(PhantomData))
    }
}

struct PartsVisitor<M>(PhantomData<M>);

impl<'de, M: Message> Visitor<'de> for PartsVisitor<M> {
    type Value = FrameParts<M>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object with `method`")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<FrameParts<M>, A::Error> {
        let (mut method, mut message, mut params) = (None::<Text>, None, None);
        let (mut other_members, mut is_json_rpc) = (Map::new(), false);
        while let Some(Text(key)) = map.next_key()? {
            match (&*key, &method) {
                ("method", None) => method = Some(map.next_value()?),
                ("method", Some(_)) => return Err(A::Error::duplicate_field("method")),
                // Params are buffered only when they come before the method.
                ("params", None) => params = Some(map.next_value()?),
                ("params", Some(Text(name))) => (message, params) = map.next_value_seed(Params(name, PhantomData))?,
                ("jsonrpc", _) if crate::JSON_RPC => is_json_rpc = map.next_value::<Text>()?.0 == "2.0",
                (_, _) => drop(other_members.insert(key.into_owned(), map.next_value()?)),
            }
        }
        let Text(name) = method.ok_or_else(|| A::Error::missing_field("method"))?;
        if message.is_none() {
            message = M::read(&name, &mut params).map_err(A::Error::custom)?;
        }
        let known = message.ok_or_else(|| Unrecognized {
            name: name.into_owned(),
            fields: params.map(|params| ("params".to_owned(), params)).into_iter().collect(),
        });
        Ok(FrameParts { known, other_members, is_json_rpc })
    }
}

/// Deserializes the message for a method. Also returns the params if the message did not take them.
struct Params<'a, M>(&'a str, PhantomData<M>);

impl<'de, M: Message> DeserializeSeed<'de> for Params<'_, M> {
    type Value = (Option<M>, Option<Value>);

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        let mut params = Some(deserializer);
        Ok((M::read(self.0, &mut params)?, optional::read(&mut params)?))
    }
}

/// Serializes a message whose params are required.
pub mod required {
    use super::*;

    pub fn read<'de, D: Deserializer<'de>, T: Deserialize<'de>>(params: &mut Option<D>) -> Result<T, D::Error> {
        optional::read(params)?.ok_or_else(|| D::Error::missing_field("params"))
    }

    pub fn write<S: Serializer>(serializer: S, method: Entry<str>, params: &impl Serialize) -> Result<S::Ok, S::Error> {
        Merged { first: method, second: Entry("params", params) }.serialize(serializer)
    }
}

/// Serializes a message whose params are optional.
pub mod optional {
    use super::*;

    pub fn read<'de, D: Deserializer<'de>, T: Deserialize<'de>>(params: &mut Option<D>) -> Result<Option<T>, D::Error> {
        params.take().map(T::deserialize).transpose()
    }

    pub fn write<S, T>(serializer: S, method: Entry<str>, params: &Option<T>) -> Result<S::Ok, S::Error>
    where
        S: Serializer,
        T: Serialize,
    {
        Merged { first: method, second: params.as_ref().map(|params| Entry("params", params)) }.serialize(serializer)
    }
}

/// Maps the variants of an enum to methods and their aliases.
macro_rules! messages {
    ($type:ident { $($name:literal $(| $alias:literal)* => $variant:ident $(($codec:ident))?,)* } else $other:ident) => {
        $crate::runtime::tagged::serialize_variants! { $type, "method", messages, { $($name => $variant $(($codec))?,)* } $other }

        impl $crate::runtime::messages::Message for $type {
            #[allow(unused_variables)]
            fn read<'de, D: serde::Deserializer<'de>>(
                method: &str,
                params: &mut Option<D>,
            ) -> Result<Option<Self>, D::Error> {
                Ok(match method {
                    $($name $(| $alias)* => Some(Self::$variant $(($crate::runtime::messages::$codec::read(params)?))?),)*
                    _unknown => None,
                })
            }

            fn unrecognized(message: $crate::runtime::tagged::Unrecognized) -> Self {
                Self::$other(message)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                <$crate::runtime::messages::FrameParts<Self> as serde::Deserialize>::deserialize(deserializer)
                    .map(|parts| parts.into_message())
            }
        }
    };
}
pub(crate) use messages;
