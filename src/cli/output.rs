//! Results go to stdout, as text or as one JSON value. All else goes to stderr.

use std::io::{Write, stderr, stdin, stdout};
use std::process::ExitCode;

use handeye::trajectory::Tokens;
use serde::Serialize;
use serde_json::json;

#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

impl Output {
    pub fn result(self, value: &impl Serialize, as_text: impl FnOnce() -> String) {
        let line = if self.json { json!(value).to_string() } else { printable(&as_text()) };
        // A reader that has gone away, as `head` does, is no fault.
        _ = writeln!(stdout(), "{line}");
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
    _ = writeln!(stderr(), "{}", printable(line));
}

pub fn says_yes(question: &str) -> bool {
    _ = write!(stderr(), "{}. Go on? [y/N] ", printable(question));
    let answer = stdin().lines().next().and_then(Result::ok).unwrap_or_default();
    matches!(answer.trim().to_lowercase().as_str(), "y" | "yes")
}

/// A page's text must not drive the terminal.
fn printable(text: &str) -> String {
    text.replace(|mark: char| mark.is_control() && mark != '\n', " ")
}
