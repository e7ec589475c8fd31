/// Maps the variants of an enum to strings. The variant after `else` holds any other string.
macro_rules! strings {
    ($type:ident { $($text:literal => $variant:ident,)* } $(else $other:ident)?) => {
        impl $type {
            /// The value as it is sent.
            pub fn as_str(&self) -> &str {
                match self {
                    $(Self::$variant => $text,)*
                    $(Self::$other(text) => text,)?
                }
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.pad(self.as_str())
            }
        }

        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.as_str())
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            #[allow(unreachable_patterns)]
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                match &*<$crate::runtime::json::Text as serde::Deserialize>::deserialize(deserializer)?.0 {
                    $($text => Ok(Self::$variant),)*
                    $(text => Ok(Self::$other(text.to_owned())),)?
                    text => Err(serde::de::Error::unknown_variant(text, &[$($text),*])),
                }
            }
        }
    };
}
pub(crate) use strings;
