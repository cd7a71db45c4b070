//! A task to a plan.

use super::Planner;
use crate::domain::words::mentions;
use crate::domain::{Author, Error, Intent, Part, Plan, Result, Secrets, Target, Verb, lexicon};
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
        for (index, step) in task.steps.iter().enumerate() {
            let (first, unclear) = (plan.intents.len(), plan.unclear.len());
            let mut part = match step {
                TaskStep::Intents(intents) => {
                    plan.intents.extend(intents.iter().cloned());
                    structured(intents)
                }
                TaskStep::Words(spans) | TaskStep::Goal(spans) => {
                    let (remarks, constraints) = (plan.background.len(), plan.constraints.len());
                    let mut part = in_words(
                        &language.understand(spans, &mut task.secrets, &mut plan)?,
                        &plan.intents[first..],
                    );
                    let mut states_an_outcome = false;
                    if index + 1 == task.steps.len() && task.extract.is_empty() {
                        doubt_the_remarks(&mut plan, remarks);
                        states_an_outcome = doubt_the_outcome(&mut plan, &part);
                    }
                    let is_a_goal = matches!(step, TaskStep::Goal(_));
                    let reading = Reading {
                        words: &part.words,
                        orders: &part.orders,
                        intents: &plan.intents[first..],
                        unclear: if is_a_goal {
                            std::slice::from_ref(&part.words)
                        } else {
                            &plan.unclear[unclear..]
                        },
                        constraints: &plan.constraints[constraints..],
                        background: &plan.background[remarks..],
                    };
                    let states_a_route = reading.unclear.is_empty();
                    match memory.and_then(|memory| kindred::route_for(&reading, memory, &task.secrets)) {
                        Some(route) if states_a_route => part.set_aside = route,
                        Some(route) => {
                            plan.intents.splice(first.., route);
                            plan.unclear.truncate(unclear);
                        }
                        None if is_a_goal || !plan.unclear.is_empty() && planner != Planner::Local => {
                            leave_to_the_model(&mut plan, first, &part);
                        }
                        // With no model to ask, the way is looked for on the screen.
                        None if states_an_outcome => plan.unclear.clear(),
                        None => {}
                    }
                    part
                }
            };
            let remembered =
                memory.and_then(|memory| memory.route(&part.words)).and_then(|(route, values)| {
                    match route.stated {
                        true => route.intents(&values, &task.secrets),
                        false => Some(vec![Intent::goal(&part.words)]),
                    }
                });
            let Some(remembered) = remembered else {
                plan.close_part(first, part);
                continue;
            };
            let is_its_own = |intent: &Intent| intent.verb != Verb::Goal && intent.author == Author::Task;
            let was_a_route = plan.unclear.len() == unclear && plan.intents[first..].iter().all(is_its_own);
            part.known = remembered.iter().any(|intent| intent.verb == Verb::Goal);
            part.set_aside = plan.intents.splice(first.., remembered).filter(|_| was_a_route).collect();
            plan.unclear.truncate(unclear);
            plan.close_part(first, part);
            plan.parts.last_mut().into_iter().for_each(|part| part.is_a_goal = !was_a_route);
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

/// A task that would only log in and look has had its real order taken for background.
fn doubt_the_remarks(plan: &mut Plan, first: usize) {
    let mut work = plan.intents.iter().filter(|intent| !intent.logs_in()).peekable();
    let idle = work.peek().is_none();
    let only_looks = work.all(|intent| matches!(intent.verb, Verb::Find | Verb::Search | Verb::Open));
    let demands =
        |remark: &&String| mentions(remark, "should|must|need|needs|has to|have to|want|please|make sure");
    let order = plan.background[first..]
        .iter()
        .find(|remark| idle && plan.intents.is_empty() || only_looks && demands(remark));
    plan.unclear.extend(order.or(plan.background[first..].last().filter(|_| idle)).cloned());
}

/// "It should be assigned to Bo" reads like a value for a field. With nothing that sends a form, it states no route.
fn doubt_the_outcome(plan: &mut Plan, part: &Part) -> bool {
    // "Bo must get the locker" may be read as a click on "locker".
    let only_names_a_thing = |click: &Intent| {
        let name = click.target.name.as_deref().unwrap_or_default();
        let is_a_deed =
            lexicon::names_a_change(name) || lexicon::same_deed(name, "delete") || name.ends_with("ed");
        click.verb == Verb::Click
            && click.target.record.is_some()
            && mentions(&click.said, "should|must")
            && !is_a_deed
    };
    let sends = |intent: &Intent| {
        !intent.logs_in()
            && !only_names_a_thing(intent)
            && matches!(
                intent.verb,
                Verb::Click | Verb::Submit | Verb::Confirm | Verb::Press(_) | Verb::Read { .. }
            )
    };
    let is_outcome = mentions(
        &part.orders,
        "should|must|ought|needs to be|need to be|has to be|have to be|make sure|ensure",
    );
    let has_no_route = is_outcome && plan.unclear.is_empty() && !plan.intents.iter().any(sends);
    plan.unclear.extend(has_no_route.then(|| part.words.trim().to_owned()));
    // What should not be so must not be entered.
    let is_negated = mentions(&part.orders, "not|never|shouldn't|mustn't");
    has_no_route
        && !is_negated
        && plan.intents.iter().any(|intent| !intent.logs_in() && intent.verb != Verb::Find)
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
