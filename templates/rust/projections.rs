//! Projects core events to wire messages.

// Each step is emitted the same way in any context, which these lints would report.
#![allow(dead_code, unreachable_code, unused_imports, unused_variables, clippy::all)]

use serde::Serialize;
use serde::de::Error;
use serde_json::{Value, json};

use crate::runtime::steps::*;
use crate::{Event, EventMsg, Frame, ServerNotification, ServerRequest, Unrecognized, types};

/// A wire message that an event was projected to. A request has no id yet: the connection assigns it.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Projected {
    Notification(Frame<ServerNotification>),
    Request(Frame<ServerRequest>),
}

fn run(
    projection: fn(&Value, &Value, &Value) -> Vec<Option<Value>>,
    event: &Event,
    payload: &impl Serialize,
    context: &impl Serialize,
) -> serde_json::Result<Vec<Projected>> {
    let (payload, context) = (serde_json::to_value(payload)?, serde_json::to_value(context)?);
    let messages = projection(&json!({ "id": event.id }), &payload, &context);
    messages.into_iter().flatten().map(|message| serde_json::from_value(message).map(Projected::Notification)).collect()
}

fn collect(messages: Vec<impl Into<Projected>>) -> serde_json::Result<Vec<Projected>> {
    Ok(messages.into_iter().map(Into::into).collect())
}

fn unknown_event_error(event: &Unrecognized) -> serde_json::Error {
    Error::custom(format_args!("unknown event type `{}`", event.name))
}
