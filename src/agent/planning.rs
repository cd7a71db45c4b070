//! A task to a plan.

use crate::domain::{Error, Intent, Plan, Result, Target, Verb};
use crate::language::Language;
use crate::task::{Resolved, Span, Task, TaskStep};

pub struct Job {
    pub task: Resolved,
    pub plan: Plan,
    /// The task for the record, with its passwords by name.
    pub words: String,
}

impl Job {
    pub fn new(language: &Language, task: &Task) -> Result<Self> {
        let mut task = task.resolve()?;
        let (mut plan, mut lines) = (Plan::default(), Vec::new());
        for step in &task.steps {
            match step {
                TaskStep::Words(spans) => {
                    lines.push(written(&language.understand(spans, &mut task.secrets, &mut plan)?))
                }
                TaskStep::Intents(intents) => {
                    lines.extend(intents.iter().map(|intent| intent.said.clone()));
                    plan.intents.extend(intents.iter().cloned());
                }
            }
        }
        for (field, words) in &task.extract {
            let mut question = Plan::default();
            language.understand(
                &[Span::Words(format!("Tell me {words}"))],
                &mut task.secrets,
                &mut question,
            )?;
            let understood = question
                .intents
                .pop()
                .filter(|intent| intent.target.name.is_some() && question.intents.is_empty());
            let target = understood.map_or_else(|| Target::named(words), |intent| intent.target);
            plan.intents.push(Intent {
                said: words.clone(),
                ..Intent::new(Verb::Read { field: Some(field.clone()) }, target)
            });
        }
        if lines.iter().all(|line| line.trim().is_empty())
            && plan.intents.is_empty()
            && task.checks.is_empty()
        {
            return Err(Error::new(
                "The task is empty",
                "Say what to do, as in \"Open Settings and click Save\"",
            ));
        }
        let words = task.name.iter().cloned().chain(lines).collect::<Vec<_>>().join("\n");
        Ok(Self { task, plan, words })
    }
}

fn written(spans: &[Span]) -> String {
    let pieces = spans.iter().map(|span| match span {
        Span::Words(text) | Span::Variable(text) => text.clone(),
        Span::Secret(name) => format!("{{{name}}}"),
    });
    pieces.collect()
}
