use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::Route;

/// A message from the server, as it is sent.
pub trait FromServer: Serialize {
    #[doc(hidden)]
    fn route(&self) -> Route;
}

/// Returns the route of a message from the server. It is invalid for a malformed key or an unknown method.
pub fn route_of(message: &impl FromServer) -> Route {
    message.route()
}

/// Reads the route key at `path` in `parent`. A malformed key is invalid, so it reaches no target by mistake.
pub fn route_by<Id: DeserializeOwned>(
    scope: fn(Id) -> Route,
    parent: &impl Serialize,
    path: &[&str],
    if_absent: Route,
) -> Route {
    let Ok(mut id) = serde_json::to_value(parent) else { return Route::Invalid };
    for segment in path {
        if !id.is_object() && !id.is_null() {
            return Route::Invalid;
        }
        id = id.get_mut(segment).map(Value::take).unwrap_or_default();
    }
    if id.is_null() {
        return if_absent;
    }
    let is_key = id.is_number() || id.as_str().is_some_and(|text| !text.is_empty());
    serde_json::from_value(id).ok().filter(|_| is_key).map_or(Route::Invalid, scope)
}
