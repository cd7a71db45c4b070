use std::path::PathBuf;

use clap::Args;
use tracing_chrome::FlushGuard;

use super::output::note;
use super::place::Place;
use super::setup::Running;
use super::signal::interrupted;
use crate::mcp::{Server, serve};

#[derive(Args)]
pub struct Arguments {
    /// A folder of task files that the client may run by name
    #[arg(long, value_name = "DIR", value_parser = folder)]
    tasks: Option<PathBuf>,
    #[command(flatten)]
    place: Place,
    #[command(flatten)]
    running: Running,
}

fn folder(written: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(written)).filter(|path| path.is_dir()).ok_or("name a folder that exists")
}

pub async fn mcp(Arguments { tasks, place, running }: Arguments, trace: Option<FlushGuard>) -> ! {
    let mut options = running.options();
    // Stdin is the client's.
    options.ask = None;
    let server = Server::new(options, move |task| place.clone().of(task), tasks);
    let served = serve(server, interrupted()).await.inspect_err(|reason| note(&format!("error: {reason}")));
    // The runtime would wait for a read of stdin that cannot be cancelled, and `exit` drops nothing.
    drop(trace);
    std::process::exit(if served.is_ok() { 0 } else { 2 })
}
