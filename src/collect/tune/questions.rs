//! What to ask the grounder about a collection's screens, and the right answers.

use std::collections::{BTreeMap, HashSet};

use fastrand::Rng;

use crate::collect::seed_of;
use crate::collect::store::{Rollout, Shot, Store, Verdict};
use crate::domain::words::{bare, same_name};
use crate::domain::{Element, Rect, Result, Screen, Target, Value, Verb};
use crate::ground::{Query, Want};
use crate::sight::Sight;
use crate::trajectory::Control;

/// These bound the time and the memory that tuning takes.
const MOST_VIEWS_OF_A_PAGE: usize = 6;
const MOST_VIEWS: usize = 400;
const UNLABELLED_A_VIEW: usize = 36;

/// One screen, as sight sees it from its pixels.
pub struct View {
    /// Views of one page are kept back together.
    pub page: String,
    pub screen: Screen,
    pub questions: Vec<Question>,
}

pub struct Question {
    pub query: Query,
    pub answer: Answer,
}

#[derive(PartialEq)]
pub enum Answer {
    /// A click in any of these is right.
    In(Vec<Rect>),
    Absent,
    /// Not known. The models are to go on answering it as they do, so that they forget nothing.
    AsBefore,
}

impl Question {
    pub fn is_labelled(&self) -> bool {
        matches!(self.answer, Answer::In(_))
    }

    pub fn name(&self) -> String {
        bare(self.query.target.name.as_deref().unwrap_or_default())
    }

    pub fn is_met_by(&self, element: &Element) -> bool {
        let name = self.query.target.name.as_deref().filter(|_| element.kind.is_text());
        let point = name.map_or(element.bounds, |name| element.bounds_of(name)).centre();
        matches!(&self.answer, Answer::In(boxes) if boxes.iter().any(|it| it.grown(2.0, 2.0).contains(point)))
    }
}

pub async fn views(store: &Store, sight: &Sight, dice: &mut Rng, tell: &dyn Fn(&str)) -> Result<Vec<View>> {
    let (index, mut views) = (store.filled_index().await?, BTreeMap::<u64, View>::new());
    let mut records: Vec<_> =
        index.records.values().filter(|record| record.outcome != Verdict::Error).collect();
    dice.shuffle(&mut records);
    // Tasks that fail come first, so that theirs are not the screens that the limits leave out.
    let failing: HashSet<&str> =
        records.iter().filter(|it| it.outcome == Verdict::Fail).map(|it| &*it.key.task).collect();
    records.sort_by_key(|record| !failing.contains(&*record.key.task));
    for record in records {
        let rollout = store.open(&record.key).await?;
        for (index, shot) in rollout.shots().into_iter().enumerate() {
            let (page, print) = (page_of(&rollout, index), print_of(&shot));
            let has_room = views.len() < MOST_VIEWS
                && views.values().filter(|view| view.page == page).count() < MOST_VIEWS_OF_A_PAGE;
            if !views.contains_key(&print) && has_room {
                let screen = sight.look(&rollout.picture(&shot)?)?;
                let mut questions = of_controls(shot.controls);
                questions.extend((0..UNLABELLED_A_VIEW).filter_map(|_| unlabelled(&screen, dice)));
                views.insert(print, View { page, screen, questions });
                if views.len() % 25 == 0 {
                    tell(&format!("looked at {} screens", views.len()));
                }
            }
            if let Some((view, new)) = views.get_mut(&print).zip(of_a_step(&rollout, index)) {
                view.questions.retain(|old| old.query.target != new.query.target);
                view.questions.push(new);
            }
        }
    }
    Ok(views.into_values().collect())
}

/// The address without its numbers and its query, or a window's title.
fn page_of(rollout: &Rollout, shot: usize) -> String {
    let (steps, last) = (&rollout.run.steps, rollout.run.last.as_ref());
    let location =
        steps.get(shot).map_or(last.and_then(|last| last.location.as_ref()), |step| step.location.as_ref());
    let path = location
        .and_then(|it| url::Url::parse(it).ok())
        .map(|url| format!("{}#{}", url.path(), url.fragment().unwrap_or_default()));
    let window =
        || Some(steps.get(shot).or(steps.last())?.windows.iter().find(|window| window.active)?.title.clone());
    path.or_else(window).unwrap_or_default().replace(char::is_numeric, "")
}

/// The same for screens with the same texts on the same lines.
fn print_of(shot: &Shot) -> u64 {
    let worded = shot.elements.iter().filter(|element| !element.text.is_empty());
    seed_of(&worded.map(|element| format!("{} {}", element.text, element.bounds[1] / 16)).collect::<Vec<_>>())
}

fn of_controls(controls: &[Control]) -> Vec<Question> {
    let mut asked = HashSet::new();
    let named = controls.iter().flat_map(|control| control.names.iter().map(move |name| (control, name)));
    let question = |(control, name): (&Control, &String)| {
        let want = match control.role.as_str() {
            "field" | "select" => Want::Enter,
            "checkbox" | "radio" => Want::Toggle,
            _ => Want::Press,
        };
        let namesakes = controls.iter().filter(|other| other.names.iter().any(|own| same_name(own, name)));
        Question {
            query: Query::named(want, name),
            answer: Answer::In(namesakes.map(|it| Rect::of(it.bounds)).collect()),
        }
    };
    named.filter(|(_, name)| asked.insert(bare(name))).map(question).collect()
}

/// The target of a sound step in a rollout that passed, whoever found it.
fn of_a_step(rollout: &Rollout, index: usize) -> Option<Question> {
    let step = rollout
        .run
        .steps
        .get(index)
        .filter(|step| rollout.record.outcome == Verdict::Pass && rollout.is_sound(step.number))?;
    let taken = step.carried_out().filter(|taken| taken.purpose == "act")?;
    let secrets: Vec<&str> =
        rollout.run.start.as_ref()?.settings.secrets.keys().map(String::as_str).collect();
    let intent = crate::task::intent_of(&rollout.run.intents().get(taken.intent)?.step, &secrets).ok()?;
    let aim = taken.aim.as_ref().filter(|_| intent.target.name.is_some())?;
    let want =
        match (&intent.verb, aim.element.and_then(|id| step.elements.get(id)).map(|it| it.kind.as_str())) {
            (Verb::Click | Verb::DoubleClick | Verb::RightClick | Verb::Hover, _) => Want::Press,
            (Verb::Set, Some("field" | "select")) => Want::Enter,
            (Verb::Check | Verb::Uncheck, Some("checkbox" | "radio")) => Want::Toggle,
            (Verb::Read { .. } | Verb::Note, _) => Want::Read,
            _ => return None,
        };
    let value = if let Some(Value::Given(text)) = &intent.value { Some(text.to_string()) } else { None };
    Some(Question {
        query: Query { target: intent.target, want, value },
        answer: Answer::In(vec![Rect::of(aim.bounds)]),
    })
}

/// Of the sorts that the labels do not cover: readings, records, places, and names given in part or loosely.
fn unlabelled(screen: &Screen, dice: &mut Rng) -> Option<Question> {
    let (element, other) = (dice.choice(&screen.elements)?, dice.choice(&screen.elements)?);
    let beside = screen.left_of(element).map(|left| left.text.clone()).filter(|text| !text.is_empty());
    let (name, own) = (element.name().to_owned(), Want::of(element.kind));
    let (want, target) = match dice.u8(..10) {
        0 => (Want::Read, Target::named(element.column.clone().or(element.label.clone()).or(beside)?)),
        1 => (own, Target { record: beside, ..Target::named(name) }),
        2 => (own, Target { place: element.group.clone().or(beside), ..Target::named(name) }),
        3 => (
            own,
            Target { noun: Some(element.kind.name().into()), quoted: dice.bool(), ..Target::named(name) },
        ),
        4 => (Want::of(other.kind), Target::named(word_of(&name, dice)?)),
        _ => (own, Target { quoted: dice.bool(), ..Target::named(loosely(element, other, dice)?) }),
    };
    let value = (want == Want::Enter && dice.bool()).then(|| other.text.clone());
    Some(Question { query: Query { target, want, value }, answer: Answer::AsBefore })
}

fn word_of<'a>(text: &'a str, dice: &mut Rng) -> Option<&'a str> {
    dice.choice(text.split_whitespace().collect::<Vec<_>>())
}

/// Declared names are exact. With those alone, the models would learn to refuse a misread or a loosely named control.
fn loosely(element: &Element, other: &Element, dice: &mut Rng) -> Option<String> {
    let name = if element.name().is_empty() { element.icon.first()? } else { element.name() };
    let mut letters: Vec<char> = name.chars().collect();
    Some(match dice.u8(..4) {
        0 => format!("{name} {}", word_of(other.name(), dice)?),
        1 => format!("{} {name}", word_of(other.name(), dice)?),
        2 => format!("{} {}", word_of(name, dice)?, element.kind.name()),
        _ => {
            let at = dice.choice(0..letters.len())?;
            letters[at] = dice.lowercase();
            letters.into_iter().collect()
        }
    })
}

/// Asks each view for controls of the others, so that finding more does not become clicking anything.
pub fn add_absent_targets(views: &mut [View], dice: &mut Rng) {
    let all = views.iter().flat_map(|view| &view.questions).filter(|it| it.is_labelled());
    let known: BTreeMap<String, Query> = all.map(|it| (it.name(), it.query.clone())).collect();
    for view in views {
        let own: HashSet<String> =
            view.questions.iter().filter(|it| it.is_labelled()).map(Question::name).collect();
        let absent = known.iter().filter(|(name, _)| !own.contains(*name) && !view.screen.shows(name));
        let drawn = dice.choose_multiple(absent, own.len().div_ceil(2));
        view.questions.extend(
            drawn.into_iter().map(|(_, query)| Question { query: query.clone(), answer: Answer::Absent }),
        );
    }
}
