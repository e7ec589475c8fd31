use std::sync::LazyLock;

use serde_json::Value;

use crate::runtime::json::parse_json;
use crate::runtime::opt_in::filter_value;
use crate::{ClientRequest, FromServer, Method};

static OPT_IN_TABLE: LazyLock<Value> = LazyLock::new(|| parse_json(TABLE));

/// The state of a client's connection that the opt-in filter depends on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Connection {
    /// Whether the client opted in.
    pub experimental: bool,
}

/// Returns `message` as `connection` receives it, or `None`. It is JSON, since a required field can be removed.
pub fn for_connection(message: &impl FromServer, connection: Connection) -> Option<Value> {
    let value = serde_json::to_value(message).ok()?;
    let mark = OPT_IN_TABLE["server"].get(value["method"].as_str()?).unwrap_or(&OPT_IN_TABLE["envelope"]);
    filter_for_connection(connection, mark, value)
}

/// Returns the `result` of a client's request as `connection` receives it, or `None`.
pub fn result_for_connection<M>(result: &M::Result, connection: Connection) -> Option<Value>
where
    M: Method<Request = ClientRequest>,
{
    filter_for_connection(connection, &OPT_IN_TABLE["clientResults"][M::NAME], serde_json::to_value(result).ok()?)
}

fn filter_for_connection(connection: Connection, mark: &Value, value: Value) -> Option<Value> {
    if connection.experimental {
        return Some(value);
    }
    filter_value(&OPT_IN_TABLE, mark, value)
}
