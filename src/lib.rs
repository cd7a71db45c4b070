//! handeye does tasks in a browser or in desktop programs by looking at the screen, as a person does. It needs no key and no GPU.
//!
//! ```no_run
//! use handeye::{Agent, Options, Status, Task};
//!
//! # async fn example() -> handeye::Result<()> {
//! let agent = Agent::new(Options::default()).await?;
//! let task = Task::from_words("Open Members, search for {name} and tell me their phone number")
//!     .var("name", "Ada Quill")
//!     .url("https://club.example.test/");
//! let outcome = agent.run(&task, |event| eprintln!("{event:?}")).await?;
//! if outcome.status == Status::Done {
//!     println!("{}", outcome.answer);
//! }
//! # Ok(())
//! # }
//! ```

mod agent;
/// For the binary's commands. No part of the stable interface.
#[doc(hidden)]
pub mod collect;
mod domain;
mod files;
/// For `scripts/fuzz.sh`. No part of the stable interface.
#[cfg(any(test, feature = "fuzz"))]
#[doc(hidden)]
pub mod fuzz;
mod ground;
mod http;
mod language;
mod llm;
pub mod memory;
mod onnx;
mod policy;
mod propose;
mod sight;
mod skill;
mod surface;
mod task;
pub mod trajectory;
mod verify;

#[doc(hidden)]
pub use agent::stepwise;
pub use agent::{Agent, Event, Located, Match, Options, Outcome, Picture, Planner, Preview, Seen};
pub use domain::{Error, Result, Status};
pub use onnx::Device;
pub use surface::custom::{Input, Screenshot, Surface};
pub use task::Task;
