//! A figure that read back as typed, and that its field changed on losing the focus, as a spin box does at its bounds.

use super::evidence::on_this_form;
use super::{reads_as, was_announced};
use crate::domain::words::number;
use crate::domain::{Element, Expect, Kind, Screen, Step};

/// For the form that `screen` shows, before it is sent.
pub fn altered_figure(steps: &[Step], screen: &Screen) -> Option<String> {
    alterations(steps, screen).next().map(|(_, account)| account)
}

/// For the field that had the focus until the click that sent its form. One that is back at its old value was only reset.
pub fn altered_in_sending(steps: &[Step], screen: &Screen) -> Option<String> {
    let sending = steps
        .iter()
        .rposition(Step::acted)
        .filter(|last| was_announced(&steps[*last]) && !steps[*last].navigated)?;
    let latest = steps[..sending].last()?;
    let mut altered = alterations(std::slice::from_ref(latest), screen);
    altered
        .find(|(now, _)| latest.edited().is_some_and(|old| old.value() != now.value()))
        .map(|(_, account)| account)
}

fn alterations<'a>(steps: &'a [Step], screen: &'a Screen) -> impl Iterator<Item = (&'a Element, String)> {
    let mut later: Vec<&Element> = Vec::new();
    on_this_form(steps).take_while(|step| !step.scrolled()).filter_map(move |step| {
        let old = step.edited()?;
        let was_replaced = later.iter().any(|other| other.bounds.overlap(old.bounds) > 0.3);
        later.push(old);
        let Expect::Reads { value, .. } = &step.action()?.expect else { return None };
        let (typed, now) = (value.to_string(), screen.input_at(old.bounds)?);
        let is_the_same_field = now.kind == Kind::Field && now.label == old.label;
        let differs = number(&typed).zip(number(now.value())).is_some_and(|(one, other)| one != other)
            && !reads_as(now, &typed);
        let account = || {
            format!("{typed} was entered into {}, which has changed it to {}", old.description(), now.value())
        };
        (step.took_effect() && !was_replaced && is_the_same_field && differs).then(|| (now, account()))
    })
}
