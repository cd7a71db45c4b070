//! Does a task, prints its steps as they are taken, and writes the report.
//!
//! With `handeye demo --serve --port 8420` running: `cargo run --example run_task http://127.0.0.1:8420/`

use std::process::ExitCode;

use handeye::{Agent, Event, Options, Status, Task, trajectory};

#[tokio::main]
async fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let url = std::env::args().nth(1).ok_or("give the demo site's address")?;
    let task = Task::from_words("Open Members, search for {name} and tell me their phone number")
        .var("name", "Noor Lindqvist")
        .url(url);
    let mut options = Options::default();
    options.home = std::env::temp_dir().join("handeye-example");

    let show = |event| {
        if let Event::Step { number, summary, .. } = event {
            println!("{number}. {summary}");
        }
    };
    let outcome = Agent::new(options).await?.run(&task, show).await?;
    println!("{}: {}\nanswer: {}", outcome.status, outcome.reason, outcome.answer);
    println!("report: {}", trajectory::write_report(&outcome.run_dir)?.display());
    Ok(if outcome.status == Status::Done { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
