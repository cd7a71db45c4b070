//! Tests of the client against a stand-in server on loopback.

mod failures;
mod replies;
mod requests;
mod retries;
mod setup;
mod stand_in;
