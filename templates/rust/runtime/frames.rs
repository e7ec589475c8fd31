//! The JSON-RPC frames that carry messages.

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::json::{Entry, Merged};
use super::messages::{FrameParts, Message};
use crate::{JSON_RPC, WireEnvelope};

/// A message as it is sent: with `jsonrpc` if the protocol has it, and the members of the envelope.
#[derive(Debug, Clone, PartialEq)]
pub struct Frame<M> {
    pub message: M,
    pub envelope: WireEnvelope,
}

/// A request as it is sent.
#[derive(Debug, Clone, PartialEq)]
pub struct Request<M> {
    pub id: RequestId,
    pub message: M,
    pub envelope: WireEnvelope,
}

/// The `id` of a request.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged, expecting = "`id` must be an integer or a string")]
pub enum RequestId {
    Integer(i64),
    String(String),
}

/// The response to a request. It has no id if the request could not be parsed.
#[derive(Debug, Clone, PartialEq)]
pub struct Response<T = Value> {
    pub id: Option<RequestId>,
    pub outcome: Result<T, RpcError>,
}

/// The `error` of a response.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RpcError {
    pub code: i64,
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub data: Option<Value>,
}

/// Any frame that one side sends.
#[derive(Debug, Clone, PartialEq)]
pub enum Incoming<N, R> {
    Notification(Frame<N>),
    Request(Request<R>),
    Response(Response),
}

impl<M> Frame<M> {
    pub fn with_id(self, id: RequestId) -> Request<M> {
        Request { id, message: self.message, envelope: self.envelope }
    }
}

fn write<S: Serializer>(serializer: S, first: impl Serialize, second: impl Serialize) -> Result<S::Ok, S::Error> {
    Merged { first: JSON_RPC.then_some(Entry("jsonrpc", "2.0")), second: Merged { first, second } }
        .serialize(serializer)
}

impl<M: Message> Serialize for Frame<M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        write(serializer, &self.message, &self.envelope)
    }
}

impl<M: Message> Serialize for Request<M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        write(serializer, Entry("id", &self.id), Merged { first: &self.message, second: &self.envelope })
    }
}

impl<T: Serialize> Serialize for Response<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.outcome {
            Ok(result) => write(serializer, Entry("id", &self.id), Entry("result", result)),
            Err(error) => write(serializer, Entry("id", &self.id), Entry("error", error)),
        }
    }
}

fn decode_frame<M: Message>(mut parts: FrameParts<M>) -> serde_json::Result<Frame<M>> {
    if JSON_RPC && !parts.is_json_rpc {
        return Err(Error::custom("`jsonrpc` must be \"2.0\""));
    }
    let envelope: WireEnvelope = Deserialize::deserialize(&parts.other_members)?;
    if !parts.is_known() {
        let declared = serde_json::to_value(&envelope)?;
        parts.other_members.retain(|key, _| declared.get(key).is_none());
    }
    Ok(Frame { message: parts.into_message(), envelope })
}

impl<'de, M: Message> Deserialize<'de> for Frame<M> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        decode_frame(FrameParts::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

impl<'de, M: Message> Deserialize<'de> for Request<M> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut parts = FrameParts::deserialize(deserializer)?;
        let id = parts.other_members.remove("id").ok_or_else(|| D::Error::missing_field("id"))?;
        decode_frame(parts).and_then(|frame| Ok(frame.with_id(RequestId::deserialize(id)?))).map_err(D::Error::custom)
    }
}

fn decode_response<T: DeserializeOwned>(mut value: Value) -> serde_json::Result<Response<T>> {
    let mut take = |key| value.get_mut(key).map(Value::take);
    let id = serde_json::from_value(take("id").unwrap_or_default())?;
    let outcome = match (take("result"), take("error")) {
        (Some(result), None) => Ok(serde_json::from_value(result)?),
        (None, Some(error)) => Err(serde_json::from_value(error)?),
        (None, None) | (Some(_), Some(_)) => return Err(Error::custom("a response needs one of `result` and `error`")),
    };
    Ok(Response { id, outcome })
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Response<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        decode_response(Value::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

impl<'de, N: Message, R: Message> Deserialize<'de> for Incoming<N, R> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(deserializer)?;
        let incoming = match (value.get("method"), value.get("id")) {
            (Some(_), Some(_)) => serde_json::from_value(value).map(Self::Request),
            (Some(_), None) => serde_json::from_value(value).map(Self::Notification),
            (None, _) => decode_response(value).map(Self::Response),
        };
        incoming.map_err(D::Error::custom)
    }
}
