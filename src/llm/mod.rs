//! Asks vision models and large grounders. Nothing else uses a model's API.

mod anthropic;
mod chat;
mod client;
mod endpoint;
mod explain;
mod failure;
mod json;
mod message;
mod picture;
mod pointer;
mod provider;
mod quirk;
mod redact;
mod retry;
mod schema;
mod sizing;
#[cfg(test)]
mod tests;
mod transport;

pub use client::Client;
pub use json::json_in;
pub use message::{Fault, Part, Prompt, Reply, Usage};
#[cfg(any(test, feature = "fuzz"))]
pub use pointer::read_in_every_dialect;
pub use pointer::{Pointer, zoom_window};
pub use schema::object_schema;
