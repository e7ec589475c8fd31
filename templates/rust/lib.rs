//! The types, messages and projections of a protocol. All of them are serialized with serde_json.

// Names, sizes and descriptions come from the definition, so these lints do not apply.
#![allow(non_camel_case_types, non_snake_case, confusable_idents, mixed_script_confusables, uncommon_codepoints)]
#![allow(clippy::enum_variant_names, clippy::upper_case_acronyms, clippy::large_enum_variant)]
#![allow(clippy::type_complexity, clippy::box_collection, clippy::ptr_arg, clippy::match_like_matches_macro)]
#![allow(clippy::doc_lazy_continuation, clippy::doc_overindented_list_items, clippy::tabs_in_doc_comments)]
#![allow(rustdoc::all)]
// The compiler recurses through each chain of types, and a schema can have a long one.
#![recursion_limit = "1024"]

pub mod client_requests;
mod messages;
mod opt_in;
mod persistence;
pub mod projections;
mod routing;
mod runtime;
pub mod server_requests;
mod tags;
pub mod types;

pub use messages::{ClientMessage, ClientNotification, ClientRequest, Event, EventMsg, JSON_RPC};
pub use messages::{ServerMessage, ServerNotification, ServerRequest};
pub use opt_in::{Connection, for_connection, result_for_connection};
pub use persistence::{ManualPersistence, is_durable};
pub use projections::{ManualProjections, Projected, project};
pub use routing::Route;
pub use runtime::frames::{Frame, Incoming, Request, RequestId, Response, RpcError};
pub use runtime::messages::{Message, Method};
pub use runtime::routes::{FromServer, route_of};
pub use runtime::tagged::Unrecognized;
pub use tags::{HasTags, Tag};
pub use types::*;
