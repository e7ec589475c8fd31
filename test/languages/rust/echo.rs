//! Reads a message or an event from each line, and prints the result of decoding or projecting it.

use std::io::stdin;

use protocol::{Connection, Event, Frame, Projected, ProjectionContext, ServerNotification};
use serde_json::{Result, Value, from_str, json};

fn describe_message(sent: Projected) -> Value {
    let Projected::Notification(message) = sent else { unreachable!("no projection is manual") };
    let stable = protocol::for_connection(&message, Connection { experimental: false });
    json!({ "message": message, "route": protocol::route_of(&message), "stable": stable })
}

fn process_line(line: &str, context: Option<&str>) -> Result<Value> {
    let Some(context) = context else { return Ok(json!(from_str::<Frame<ServerNotification>>(line)?)) };
    let (event, context): (Event, ProjectionContext) = (from_str(line)?, from_str(context)?);
    let sends: Vec<_> = protocol::project(&event, &context)?.into_iter().map(describe_message).collect();
    Ok(json!({ "durable": protocol::is_durable(&event.msg), "sends": sends }))
}

fn main() {
    let context = std::env::args().nth(1);
    for line in stdin().lines() {
        let output = process_line(&line.unwrap(), context.as_deref());
        println!("{}", output.unwrap_or_else(|error| json!({ "invalid": error.to_string() })));
    }
}
