//! Asks a task's validators, before the run and after it.

use std::time::Duration;

use async_trait::async_trait;
use serde_json::{Value as Json, json};

use crate::agent::{Onlooker, Scene};
use crate::domain::Secrets;
use crate::domain::words::same_name;
use crate::task::shell::{self, Ran};
use crate::task::{Check, Validator};

#[derive(Debug, Clone, PartialEq)]
pub enum Finding {
    Pass,
    Fail(String),
    /// The validator hung or crashed.
    Broken(String),
    /// The browser or the display did, so another attempt may fare better.
    Lost(String),
    NoValidator,
}

pub struct Examiner {
    limit: Duration,
    /// Calls the run off once the validators have been asked.
    rehearses: bool,
    /// None until the application is open.
    pub before: Option<Finding>,
    pub after: Option<Finding>,
}

impl Examiner {
    pub fn new(limit: Duration, rehearses: bool) -> Self {
        Self { limit, rehearses, before: None, after: None }
    }

    /// All are asked, so that a broken one never hides behind one that fails.
    async fn examine(&self, mut scene: Scene<'_>, answer: &Json) -> Finding {
        let mut worst = if scene.task.validators.is_empty() { Finding::NoValidator } else { Finding::Pass };
        for validator in &scene.task.validators {
            match self.ask(validator, &mut scene, answer).await.scrubbed(&scene.task.secrets) {
                fault @ (Finding::Broken(_) | Finding::Lost(_)) => return fault,
                finding if worst == Finding::Pass => worst = finding,
                _ => {}
            }
        }
        worst
    }

    async fn ask(&self, validator: &Validator, scene: &mut Scene<'_>, answer: &Json) -> Finding {
        let Scene { surface, view, task } = scene;
        match validator {
            Validator::Check(Check::Run(command)) => {
                let mut vars = task.vars.clone();
                let plain = answer.as_str().map(str::to_owned).or(answer.is_null().then(String::new));
                vars.insert("rollout_answer".into(), plain.unwrap_or_else(|| answer.to_string()));
                match shell::run(command, &vars, task.folder.as_deref(), self.limit).await {
                    Ok(ran) if ran.status.success() => Finding::Pass,
                    Ok(ran) if says_no(&ran) => Finding::Fail(ran.account(command)),
                    Ok(ran) => Finding::Broken(ran.account(command)),
                    Err(fault) => Finding::Broken(fault.problem().to_owned()),
                }
            }
            Validator::Check(check) => check
                .fault_on(&view.screen, view.frame.location.as_deref())
                .map_or(Finding::Pass, Finding::Fail),
            Validator::Page(expression) => {
                let (body, vars) = (expression.trim().trim_end_matches(';'), json!(task.vars));
                let script = format!("(async (vars) => Boolean(await (\n{body}\n)))({vars})");
                match tokio::time::timeout(self.limit, surface.evaluate(&script)).await {
                    Ok(Ok(Ok(true))) => Finding::Pass,
                    Ok(Ok(Ok(false))) => Finding::Fail(format!("`{body}` is false")),
                    Ok(Ok(Err(thrown))) => Finding::Broken(format!("`{body}` threw {thrown}")),
                    Ok(Err(fault)) => Finding::Lost(fault.problem().to_owned()),
                    Err(_) => Finding::Broken(format!("`{body}` gave no answer in time")),
                }
            }
            Validator::Answer(fields) => {
                let fault = |(field, wanted): &(Option<String>, String)| {
                    let only =
                        answer.as_object().filter(|all| all.len() == 1).and_then(|all| all.values().next());
                    let given = field.as_ref().map_or(only.unwrap_or(answer), |field| &answer[field]);
                    let is_right = given.as_str().is_some_and(|given| same_name(given, wanted));
                    (!is_right).then(|| format!("the answer is {given}, and not \"{wanted}\""))
                };
                fields.iter().find_map(fault).map_or(Finding::Pass, Finding::Fail)
            }
        }
    }
}

#[async_trait]
impl Onlooker for Examiner {
    async fn begin(&mut self, scene: Scene<'_>) -> bool {
        // This stands if the run's time is up meanwhile.
        self.before = Some(Finding::Broken("it took all of --timeout".into()));
        self.before = Some(self.examine(scene, &Json::Null).await);
        !self.rehearses && matches!(self.before, Some(Finding::Fail(_) | Finding::NoValidator))
    }

    async fn end(&mut self, scene: Scene<'_>, answer: &Json) -> bool {
        self.after = Some(self.examine(scene, answer).await);
        matches!(self.after, Some(Finding::Pass | Finding::NoValidator))
    }
}

impl Finding {
    fn scrubbed(mut self, secrets: &Secrets) -> Self {
        if let Self::Fail(words) | Self::Broken(words) | Self::Lost(words) = &mut self {
            *words = secrets.scrub(words);
        }
        self
    }
}

/// Exit status 1 means no. But most interpreters also end with 1 on an uncaught exception, so their traces are looked for.
fn says_no(ran: &Ran) -> bool {
    ran.status.code() == Some(1) && !tells_of_a_crash(&ran.stderr)
}

fn tells_of_a_crash(stderr: &str) -> bool {
    const SIGNS: [&str; 7] = [
        "Traceback (most recent call last)",
        "SyntaxError",
        "IndentationError",
        "\nNode.js v",
        "Exception in thread",
        ":in `",
        ":in '",
    ];
    SIGNS.iter().any(|sign| stderr.contains(sign)) && !stderr.contains("AssertionError")
}
