//! Signs that a task's words say more than the steps that were understood from them.

use crate::domain::words::mentions;
use crate::domain::{Intent, Part, Plan, Verb, lexicon};

/// A task that would only log in and look has had its real order taken for background.
pub fn doubt_the_remarks(plan: &mut Plan, first: usize) {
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
/// True if its steps may still be tried.
pub fn doubt_the_outcome(plan: &mut Plan, part: &Part) -> bool {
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
