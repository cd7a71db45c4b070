//! "Settings > Users", wherever it stands, is a row of clicks.

use crate::domain::words::same_name;
use crate::domain::{Intent, Plan, Target, Verb};

const ARROWS: [&str; 4] = ["->", ">", "→", "›"];

fn stops(path: &str) -> Vec<String> {
    let plain = ARROWS.iter().fold(path.to_owned(), |path, arrow| path.replace(arrow, ">"));
    plain.split('>').map(|stop| stop.trim().to_owned()).filter(|stop| !stop.is_empty()).collect()
}

fn has_an_arrow(words: &str) -> bool {
    ARROWS.iter().any(|arrow| words.contains(&format!(" {arrow}")))
}

fn clicks(stops: Vec<String>, said: &str) -> Vec<Intent> {
    stops
        .into_iter()
        .map(|stop| Intent { said: said.to_owned(), ..Intent::new(Verb::Click, Target::named(stop)) })
        .collect()
}

/// `first` is the first of the intents that the instruction added, and `written` its words without variables.
pub fn unfold(plan: &mut Plan, first: usize, written: &str) {
    let (mut at, mut gone_to) = (first, None);
    while let Some(intent) = plan.intents.get_mut(at) {
        let is_a_path = |words: &mut String| has_an_arrow(words) && written.contains(words.as_str());
        let place = intent.target.place.take_if(is_a_path);
        let mut way = place
            .iter()
            .filter(|place| gone_to.as_ref() != Some(*place))
            .flat_map(|place| stops(place))
            .collect::<Vec<_>>();
        if intent.verb == Verb::Click
            && !intent.target.quoted
            && let Some(name) = intent.target.name.take_if(is_a_path)
        {
            way.extend(stops(&name));
            intent.target = Target { name: way.pop(), ..Target::default() };
        }
        let way = clicks(way, &intent.said.clone());
        let count = way.len();
        plan.intents.splice(at..at, way);
        (at, gone_to) = (at + count + 1, place.or(gone_to));
    }
    for remark in
        plan.background.clone().iter().filter(|remark| has_an_arrow(remark) && written.contains(*remark))
    {
        follow_the_remark(plan, first, remark, written);
    }
}

/// A path in a remark leads to the order that the remark is about: that of its own sentence, or else of the one before.
fn follow_the_remark(plan: &mut Plan, first: usize, remark: &str, written: &str) -> Option<()> {
    let mut way = stops(remark);
    let is_capital = |word: &&str| word.starts_with(char::is_uppercase);
    let opening: Vec<&str> = way.first()?.split(' ').collect();
    let start = opening.iter().rposition(|word| !is_capital(word)).map_or(0, |last| last + 1);
    way[0] = Some(opening[start..].join(" ")).filter(|stop| !stop.is_empty())?;
    let last = way.last_mut()?;
    *last = last
        .split([',', ';', ')'])
        .next()?
        .split(" and ")
        .next()?
        .split(" in ")
        .next()?
        .trim_end_matches('.')
        .to_owned();
    let is_clicked = |intent: &Intent| {
        intent.target.name.as_deref().is_some_and(|name| way.iter().any(|stop| same_name(stop, name)))
    };
    if plan.intents[first..].iter().any(|intent| intent.verb == Verb::Click && is_clicked(intent))
        || way.iter().any(|stop| stop.len() > 40)
    {
        return None;
    }
    let at = written.find(remark)?;
    let sentence = |before: usize| {
        [". ", "\n"].iter().filter_map(|stop| written[..before].rfind(stop)).max().unwrap_or(0)
    };
    let from = if written[..at].ends_with('(') { sentence(at) } else { sentence(sentence(at)) };
    let leads_to = (first..plan.intents.len())
        .find(|&id| !plan.intents[id].logs_in() && written[from..].contains(&plan.intents[id].said))?;
    plan.intents.splice(leads_to..leads_to, clicks(way, remark));
    Some(())
}
