//! A run's outcome, as text and as an exit code.

use std::process::ExitCode;

use handeye::trajectory::Diagnosis;
use handeye::{Outcome, Status};

use super::output::{Output, note};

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
