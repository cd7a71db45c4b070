//! A task to a plan.

use super::Planner;
use super::doubt::{doubt_the_outcome, doubt_the_remarks};
use crate::domain::words::mentions;
use crate::domain::{Author, Error, Intent, Part, Plan, Result, Secrets, Target, Verb};
use crate::language::Language;
use crate::memory::episodic::Recollection;
use crate::propose::kindred::{self, Reading};
use crate::task::{Resolved, Span, TaskStep};

pub struct Job {
    pub task: Resolved,
    pub plan: Plan,
    /// The task for the record, with its passwords by name.
    pub words: String,
}

impl Job {
    /// `planner` is `Local` where there is no model.
    pub fn new(
        language: &Language,
        mut task: Resolved,
        planner: Planner,
        memory: Option<&Recollection>,
    ) -> Result<Self> {
        let (mut plan, memory) = (Plan::default(), memory.filter(|_| planner != Planner::Model));
        let mut drafter = Drafter { language, planner, memory, secrets: &mut task.secrets, plan: &mut plan };
        for (index, step) in task.steps.iter().enumerate() {
            drafter.add(step, index + 1 == task.steps.len() && task.extract.is_empty())?;
        }
        if let Some(stray) = plan.unmatched_branch().filter(|_| plan.unclear.is_empty()) {
            let mend = "Begin with `if` or `unless`, and close it with `- end:`";
            return Err(Error::new(format!("`{}` has no match", stray.said), mend));
        }
        if planner == Planner::Model && !plan.parts.is_empty() {
            make_one_goal(&mut plan);
        }
        let lines = plan.parts.iter().map(|part| part.words.clone());
        let words = task.name.iter().cloned().chain(lines).collect::<Vec<_>>().join("\n");
        for (field, words) in &task.extract {
            extract(language, field, words, &mut task.secrets, &mut plan)?;
        }
        if words.trim().is_empty() && plan.intents.is_empty() && task.checks.is_empty() {
            return Err(Error::new(
                "The task is empty",
                "Say what to do, as in \"Open Settings and click Save\"",
            ));
        }
        Ok(Self { task, plan, words })
    }
}

/// Adds a part to the plan for each step of the task.
struct Drafter<'a> {
    language: &'a Language,
    planner: Planner,
    memory: Option<&'a Recollection>,
    secrets: &'a mut Secrets,
    plan: &'a mut Plan,
}

impl Drafter<'_> {
    /// A route that is remembered for these very words comes first, and the part's own is set aside.
    fn add(&mut self, step: &TaskStep, ends_the_task: bool) -> Result<()> {
        let (first, unclear) = (self.plan.intents.len(), self.plan.unclear.len());
        let mut part = match step {
            TaskStep::Intents(intents) => {
                self.plan.intents.extend(intents.iter().cloned());
                structured(intents)
            }
            TaskStep::Words(spans) | TaskStep::Goal(spans) => {
                self.understand(spans, matches!(step, TaskStep::Goal(_)), ends_the_task)?
            }
        };
        let Some(remembered) = self.remembered(&part.words) else {
            self.plan.close_part(first, part);
            return Ok(());
        };
        let plan = &mut *self.plan;
        let is_its_own = |intent: &Intent| intent.verb != Verb::Goal && intent.author == Author::Task;
        let was_a_route = plan.unclear.len() == unclear && plan.intents[first..].iter().all(is_its_own);
        part.known = remembered.iter().any(|intent| intent.verb == Verb::Goal);
        part.set_aside = plan.intents.splice(first.., remembered).filter(|_| was_a_route).collect();
        plan.unclear.truncate(unclear);
        plan.close_part(first, part);
        plan.parts.last_mut().into_iter().for_each(|part| part.is_a_goal = !was_a_route);
        Ok(())
    }

    fn remembered(&self, words: &str) -> Option<Vec<Intent>> {
        let (route, values) = self.memory?.route(words)?;
        match route.stated {
            true => route.intents(&values, self.secrets),
            false => Some(vec![Intent::goal(words)]),
        }
    }

    /// Words that state no route take that of a kindred task, or else go to the model.
    fn understand(&mut self, spans: &[Span], is_a_goal: bool, ends_the_task: bool) -> Result<Part> {
        let plan = &mut *self.plan;
        let (first, unclear) = (plan.intents.len(), plan.unclear.len());
        let (remarks, constraints) = (plan.background.len(), plan.constraints.len());
        let spans = self.language.understand(spans, self.secrets, plan)?;
        let mut part = in_words(&spans, &plan.intents[first..]);
        let mut states_an_outcome = false;
        if ends_the_task {
            doubt_the_remarks(plan, remarks);
            states_an_outcome = doubt_the_outcome(plan, &part);
        }
        let reading = Reading {
            words: &part.words,
            orders: &part.orders,
            intents: &plan.intents[first..],
            unclear: if is_a_goal { std::slice::from_ref(&part.words) } else { &plan.unclear[unclear..] },
            constraints: &plan.constraints[constraints..],
            background: &plan.background[remarks..],
        };
        let states_a_route = reading.unclear.is_empty();
        match self.memory.and_then(|memory| kindred::route_for(&reading, memory, self.secrets)) {
            Some(route) if states_a_route => part.set_aside = route,
            Some(route) => {
                plan.intents.splice(first.., route);
                plan.unclear.truncate(unclear);
            }
            None if is_a_goal || !plan.unclear.is_empty() && self.planner != Planner::Local => {
                leave_to_the_model(plan, first, &part);
            }
            // With no model to ask, the way is looked for on the screen.
            None if states_an_outcome => plan.unclear.clear(),
            None => {}
        }
        Ok(part)
    }
}

fn structured(intents: &[Intent]) -> Part {
    let words = intents.iter().map(|intent| intent.said.as_str()).collect::<Vec<_>>().join("\n");
    Part { words, ..orders_of(intents) }
}

/// Values are data, so only the names of controls can ask for something.
fn orders_of(intents: &[Intent]) -> Part {
    let clicks =
        intents.iter().filter(|intent| matches!(intent.verb, Verb::Click | Verb::Submit | Verb::Confirm));
    let orders = clicks.filter_map(|intent| intent.target.name.as_deref()).collect::<Vec<_>>().join("\n");
    let reads = intents.iter().any(|intent| matches!(intent.verb, Verb::Read { .. }));
    Part { orders, reads, ..Part::default() }
}

fn in_words(spans: &[Span], intents: &[Intent]) -> Part {
    let (mut words, mut own) = (String::new(), String::new());
    for span in spans {
        match span {
            Span::Words(text) => [&mut words, &mut own].into_iter().for_each(|all| all.push_str(text)),
            Span::Variable(text) => words.push_str(text),
            Span::Secret(name) => words.extend(["{", name, "}"]),
        }
    }
    let unquoted: Vec<&str> = own.split(['"', '“', '”']).step_by(2).collect();
    let named = orders_of(intents);
    Part { words, orders: format!("{}\n{}", unquoted.join(" "), named.orders), is_in_words: true, ..named }
}

/// Half of a route can do harm, so of all that was understood only the log-in is kept.
fn leave_to_the_model(plan: &mut Plan, first: usize, part: &Part) {
    let mut understood = plan.intents.split_off(first);
    understood.retain(Intent::logs_in);
    if understood.len() == 3 && mentions(&part.orders, "log|login|logon|sign|credentials") {
        plan.intents.extend(understood);
    }
    plan.intents.push(Intent::goal(&part.words));
    plan.unclear.clear();
}

fn make_one_goal(plan: &mut Plan) {
    let parts = std::mem::take(&mut plan.parts);
    let joined = |text: fn(&Part) -> &str| parts.iter().map(text).collect::<Vec<_>>().join("\n");
    let (words, orders) = (joined(|part| &part.words), joined(|part| &part.orders));
    plan.intents = vec![Intent::goal(&words)];
    plan.close_part(0, Part { words, orders, reads: parts.iter().any(|part| part.reads), ..Part::default() });
}

fn extract(
    language: &Language,
    field: &str,
    words: &str,
    secrets: &mut Secrets,
    plan: &mut Plan,
) -> Result<()> {
    let (question, mut asked) = (format!("Tell me {words}"), Plan::default());
    language.understand(&[Span::Words(question.clone())], secrets, &mut asked)?;
    let understood =
        asked.intents.pop().filter(|intent| intent.target.name.is_some() && asked.intents.is_empty());
    let target = understood.map_or_else(|| Target::named(words), |intent| intent.target);
    let field = Some(field.to_owned());
    plan.intents
        .push(Intent { said: words.to_owned(), ..Intent::new(Verb::Read { field: field.clone() }, target) });
    plan.close_part(plan.intents.len() - 1, Part { words: question, reads: true, field, ..Part::default() });
    Ok(())
}
