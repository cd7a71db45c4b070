use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use handeye::collect::Batch;
use handeye::trajectory::Diagnosis;
use handeye::{Agent, Event, Options, Outcome, Result, Status, Task};

use super::output::{Output, note};
use super::rows;
use super::setup::Running;

#[derive(Args)]
pub struct Arguments {
    /// What to do, or a .yaml task file
    task: String,
    #[command(flatten)]
    place: Place,
    /// Do the task once for each row, with the columns as its variables. Rows that are done are skipped
    #[arg(long, value_name = "FILE.csv")]
    rows: Option<PathBuf>,
    /// Where the rows' results go [default: FILE.results.csv]
    #[arg(long, value_name = "FILE", requires = "rows")]
    results: Option<PathBuf>,
    /// Print the plan as structured steps, and open nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    running: Running,
}

/// Where a task takes place, and with which values.
#[derive(Args, Clone)]
pub struct Place {
    /// The page to start on
    #[arg(long)]
    url: Option<String>,
    /// Work on the desktop, in the program that is active
    #[arg(long, conflicts_with_all = ["url", "cdp"])]
    desktop: bool,
    /// Work on the desktop, in the program that this command starts
    #[arg(long, value_name = "COMMAND", conflicts_with_all = ["url", "cdp"])]
    launch: Option<String>,
    /// Launch it on a private display, and leave the mouse to you
    #[arg(long = "virtual", conflicts_with_all = ["url", "cdp"])]
    is_virtual: bool,
    /// A value for {NAME} in the task
    #[arg(long, value_name = "NAME=VALUE", value_parser = pair)]
    var: Vec<(String, String)>,
    /// A secret for {NAME}, read from an environment variable and never stored
    #[arg(long, value_name = "NAME=ENV_VAR", value_parser = pair)]
    secret: Vec<(String, String)>,
    /// Type the current one-time code for {NAME}, from the seed in an environment variable
    #[arg(long, value_name = "NAME=ENV_VAR", value_parser = pair)]
    totp: Vec<(String, String)>,
}

impl Place {
    pub fn of(self, mut task: Task) -> Task {
        task = self.url.into_iter().fold(task, Task::url);
        task = self.launch.into_iter().fold(task, Task::launch);
        if self.desktop {
            task = task.desktop();
        }
        if self.is_virtual {
            task = task.virtual_display();
        }
        task = self.var.into_iter().fold(task, |task, (name, value)| task.var(name, value));
        task = self.totp.into_iter().fold(task, |task, (name, variable)| task.totp(name, variable));
        self.secret.into_iter().fold(task, |task, (name, variable)| task.secret(name, variable))
    }
}

pub fn pair(written: &str) -> std::result::Result<(String, String), &'static str> {
    written
        .split_once('=')
        .map(|(name, value)| (name.to_owned(), value.to_owned()))
        .ok_or("put = after the name")
}

/// Words, or the path of a task file. A path with spaces counts only if the file exists.
pub fn task_from(argument: &str) -> Result<Task> {
    let named_as_a_file = [".yaml", ".yml"].iter().any(|end| argument.to_lowercase().ends_with(end));
    if named_as_a_file
        && (!argument.contains(char::is_whitespace) || std::path::Path::new(argument).is_file())
    {
        Task::from_file(argument)
    } else {
        Ok(Task::from_words(argument))
    }
}

pub async fn run(arguments: Arguments, output: Output) -> Result<ExitCode> {
    let fixed: Vec<String> = arguments.place.var.iter().map(|(name, _)| name.clone()).collect();
    let task = arguments.place.of(task_from(&arguments.task)?);
    let options = arguments.running.options();
    if let Some(file) = arguments.rows {
        let (batch, agent) =
            (Batch::read(task, &fixed, &file, arguments.results)?, Agent::new(options).await?);
        return if arguments.dry_run {
            rows::preview(&batch, &agent, output)
        } else {
            rows::run(&batch, &agent, output).await
        };
    } else if arguments.dry_run {
        let preview = Agent::new(options).await?.preview(&task)?;
        output.result(&preview, || preview.yaml.trim_end().to_owned());
        return Ok(ExitCode::from(u8::from(!preview.unclear.is_empty())));
    }
    let outcome = carry_out(&task, options).await?;
    Ok(announce(&outcome, output))
}

pub async fn carry_out(task: &Task, options: Options) -> Result<Outcome> {
    Agent::for_task(options, task).await?.run_until(task, show, interrupted()).await
}

pub fn show(event: Event) {
    progress_line(event).iter().for_each(|line| note(line));
}

pub fn progress_line(event: Event) -> Option<String> {
    Some(match event {
        Event::Step { number, summary, trust, recalled, .. } => {
            format!("{number:>3}. {summary} ({trust:.2}{})", if recalled { ", recalled" } else { "" })
        }
        Event::Asking { model, .. } => format!("     asking {model}"),
        Event::Effect { expected: false, seen, .. } => format!("     {seen}"),
        Event::Paused { hand_back, .. } => format!("     paused, since you took over. {hand_back}"),
        Event::HandedOver { request, .. } => format!("     {request}"),
        Event::Resumed => "     going on".into(),
        _ => return None,
    })
}

pub fn announce(outcome: &Outcome, output: Output) -> ExitCode {
    announce_as(outcome, outcome, "", output)
}

/// `whole` is the JSON form, and `more` follows the text.
pub fn announce_as(whole: &impl serde::Serialize, outcome: &Outcome, more: &str, output: Output) -> ExitCode {
    outcome.warnings.iter().for_each(|warning| note(&format!("warning: {warning}")));
    outcome.diagnosis.iter().for_each(explain);
    output.result(whole, || account(outcome) + more);
    ExitCode::from(match outcome.status {
        Status::Done => 0,
        Status::Error => 2,
        _ => 1,
    })
}

pub fn account(outcome: &Outcome) -> String {
    let answer = match &outcome.answer {
        serde_json::Value::Null => String::new(),
        answer => format!("\nanswer: {}", answer.as_str().map_or_else(|| answer.to_string(), str::to_owned)),
    };
    let cost = match (outcome.model_calls, outcome.tokens) {
        (0, _) => String::new(),
        (calls, tokens) => {
            let about = if tokens.estimated { "about " } else { "" };
            format!(
                "\nmodel calls: {calls}, with {about}{} tokens in and {} out",
                tokens.input, tokens.output
            )
        }
    };
    let files: String = outcome.downloads.iter().map(|file| format!("\nsaved: {}", file.display())).collect();
    format!("{}: {}{answer}{files}{cost}\nrun: {}", outcome.status, outcome.reason, outcome.run_dir.display())
}

pub fn explain(diagnosis: &Diagnosis) {
    let picture = diagnosis.picture.as_ref().map(|path| path.display().to_string());
    for (label, texts) in [
        ("clause", diagnosis.clause.as_slice()),
        ("sought", diagnosis.sought.as_slice()),
        ("nearest", &diagnosis.nearest),
        ("screen", picture.as_slice()),
        ("request", &diagnosis.failed_requests),
        ("console", &diagnosis.console_errors),
    ] {
        texts.iter().for_each(|text| note(&format!("{label:>8}: {text}")));
    }
}

/// Ctrl+C, a terminal that closes, or the polite signal of a service manager.
pub async fn interrupted() {
    #[cfg(unix)]
    {
        use tokio::signal::unix::{SignalKind, signal};
        // SAFETY: plain system calls, of which the second undoes the first. `nohup` has the signal ignored.
        let heeds_hang_up = unsafe {
            let before = libc::signal(libc::SIGHUP, libc::SIG_IGN);
            libc::signal(libc::SIGHUP, before);
            before == libc::SIG_DFL
        };
        let hang_up = if heeds_hang_up { SignalKind::hangup() } else { SignalKind::terminate() };
        if let (Ok(mut terminate), Ok(mut hang_up)) = (signal(SignalKind::terminate()), signal(hang_up)) {
            return tokio::select! {
                _ = terminate.recv() => (),
                _ = hang_up.recv() => (),
                Ok(()) = tokio::signal::ctrl_c() => (),
            };
        }
    }
    if tokio::signal::ctrl_c().await.is_err() {
        std::future::pending().await
    }
}
