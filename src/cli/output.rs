//! Results go to stdout, as text or as one JSON value. All else goes to stderr.

use std::io::{Write, stdin};
use std::process::ExitCode;

use anstream::{stderr, stdout};
use anstyle::AnsiColor;
use handeye::trajectory::Tokens;
use serde::Serialize;
use serde_json::json;

#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

impl Output {
    pub fn result(self, value: &impl Serialize, as_text: impl FnOnce() -> String) {
        // A reader that has gone away, as `head` does, is no fault.
        _ = match self.json {
            true => writeln!(std::io::stdout(), "{}", json!(value)),
            false => writeln!(stdout(), "{}", tinted(&printable(&as_text()))),
        };
    }

    /// For text of our own that a program will read.
    pub fn verbatim(self, value: &impl Serialize, text: &[u8]) -> ExitCode {
        match self.json {
            true => self.result(value, String::new),
            false => _ = std::io::stdout().write_all(text),
        }
        ExitCode::SUCCESS
    }

    pub fn failure(self, reason: &str) -> ExitCode {
        if self.json {
            let nothing_done = json!({
                "status": "error", "reason": reason, "answer": null,
                "steps": 0, "recalled_steps": 0, "model_calls": 0, "tokens": Tokens::default(),
                "provider": null, "run_dir": null, "downloads": [], "diagnosis": null, "warnings": [],
            });
            self.result(&nothing_done, String::new);
        } else {
            note(&format!("error: {reason}"));
        }
        ExitCode::from(2)
    }
}

pub fn note(line: &str) {
    _ = writeln!(stderr(), "{}", tinted(&printable(line)));
}

pub fn says_yes(question: &str) -> bool {
    _ = write!(stderr(), "{}. Go on? [y/N] ", printable(question));
    let answer = stdin().lines().next().and_then(Result::ok).unwrap_or_default();
    matches!(answer.trim().to_lowercase().as_str(), "y" | "yes")
}

/// Colours a status at the start. The streams drop colour for a pipe, and under `NO_COLOR`.
fn tinted(text: &str) -> String {
    let (word, rest) = text.split_once(':').unwrap_or_default();
    let colour = match word {
        "done" => AnsiColor::Green,
        "unverified" | "blocked" | "limit" | "warning" => AnsiColor::Yellow,
        "failed" | "error" => AnsiColor::Red,
        _ => return text.to_owned(),
    };
    let style = colour.on_default().bold();
    format!("{style}{word}{style:#}:{rest}")
}

/// A page's text must not drive the terminal.
fn printable(text: &str) -> String {
    text.replace(|mark: char| mark.is_control() && mark != '\n', " ")
}
