//! What a person does in the browser: in its pages, as `person.js` reports it, and in its own controls.

use async_trait::async_trait;
use serde::Deserialize;
use serde_json::{Value, json};

use super::cdp::{Cdp, Event};
use super::scale::Scale;
use super::state::State;
use super::targets::show;
use super::{Browser, scripts};
use crate::domain::{Action, Button, Chord, Key, Modifier, Point, Result, Text};
use crate::surface::{DialogKind, Field, Holds, Input, Transcript, Watched};

/// The ways to an address that no page has a part in.
const BY_THE_ADDRESS_BAR: [&str; 5] = ["typed", "address_bar", "auto_bookmark", "generated", "keyword"];

#[derive(Default)]
pub struct Overheard {
    /// In CSS pixels.
    inputs: Vec<Input>,
    /// Where the top frame's corner is on the screen.
    corner: Option<[f32; 2]>,
    /// A page has had input and has not come to rest since, so what happens is its doing.
    prompted: bool,
    /// The front tab, and the ids of its history's entries with the present one's index, when last asked.
    history: Option<(String, Vec<Value>, usize)>,
}

#[derive(Deserialize)]
struct Report {
    corner: Option<[f32; 2]>,
    top: bool,
    #[serde(flatten)]
    what: Reported,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Reported {
    Move { at: [f32; 2] },
    Down { at: [f32; 2], button: u8, held: Vec<String>, millis: u64 },
    Up { at: [f32; 2] },
    Wheel { at: [f32; 2], by: [f32; 2] },
    Key { key: String, held: Vec<String> },
    Edit { id: String, bounds: [f32; 4], holds: Holds, value: String },
}

#[derive(Default, Deserialize)]
struct Written {
    words: Vec<(String, [f32; 4])>,
    values: Vec<([f32; 4], String)>,
}

impl Overheard {
    fn take_in(&mut self, Report { corner, top, what }: Report) -> Option<()> {
        self.corner = corner.filter(|_| top).or(self.corner);
        let within = corner.zip(self.corner).map(|([x, y], [left, top])| [x - left, y - top]);
        let offset = if top { Some([0.0; 2]) } else { within };
        let place = |[x, y]: [f32; 2]| offset.map(|[right, down]| Point::new(x + right, y + down));
        let input = match what {
            Reported::Move { at } => Input::Move(place(at)?),
            Reported::Down { at, button, held, millis } => {
                let button =
                    [Some(Button::Left), None, Some(Button::Right)].get(usize::from(button)).copied()??;
                Input::Down { at: place(at)?, button, holding: modifiers(&held), millis }
            }
            Reported::Up { at } => Input::Up(place(at)?),
            Reported::Wheel { at, by: [right, down] } => Input::Wheel { at: place(at)?, right, down },
            Reported::Key { key, held } => Input::Key(chord(&key, modifiers(&held))?),
            Reported::Edit { id, bounds, holds, value } => {
                let bounds = offset.map(|[right, down]| Scale(1.0).box_to_image(bounds).moved(right, down));
                Input::Edit(Field { id, bounds, holds }, value)
            }
        };
        self.prompted |= prompts(&input);
        self.inputs.push(input);
        Some(())
    }

    pub fn note_closed_tab(&mut self) {
        self.inputs.extend((!self.prompted).then_some(Input::Did(Action::CloseTab)));
    }

    fn follow_history(&mut self, tab: &str, history: &Value) -> Option<()> {
        let (entries, index) = (history["entries"].as_array()?, history["currentIndex"].as_u64()? as usize);
        let (entry, ids) = (entries.get(index)?, entries.iter().map(|entry| entry["id"].clone()).collect());
        let (was_tab, known, was) = self.history.replace((tab.to_owned(), ids, index))?;
        let visit = Action::Navigate { url: entry["url"].as_str()?.to_owned() };
        let is_typed = BY_THE_ADDRESS_BAR.iter().any(|way| entry["transitionType"] == *way);
        self.inputs.push(Input::Did(match known.iter().position(|id| *id == entry["id"]) {
            _ if was_tab != tab || self.prompted => return None,
            Some(now) if now + 1 == was => Action::Back,
            Some(now) if now != was => visit,
            None if is_typed => visit,
            _ => return None,
        }));
        Some(())
    }
}

/// Whether a page may answer it by going elsewhere.
fn prompts(input: &Input) -> bool {
    !matches!(
        input,
        Input::Move(_) | Input::Wheel { .. } | Input::Did(Action::Back | Action::Navigate { .. })
    )
}

fn modifiers(held: &[String]) -> Vec<Modifier> {
    held.iter().filter_map(|name| Modifier::named(&name.to_lowercase())).collect()
}

fn chord(name: &str, holding: Vec<Modifier>) -> Option<Chord> {
    let key = match name.chars().collect::<Vec<_>>()[..] {
        [' '] => Key::Space,
        [character] => Key::Character(character),
        _ => name.parse::<Chord>().ok()?.key,
    };
    Some(Chord { holding, key })
}

/// Comes before the state takes the event in.
pub fn hear(cdp: &Cdp, state: &mut State, tab: &str, event: &Event) -> Option<()> {
    let (dialog, index) = (state.tab(tab)?.dialog.clone(), state.tabs.iter().position(|it| it.id == tab)?);
    let heard = state.overheard.as_mut()?;
    match &*event.method {
        "Runtime.bindingCalled" if event.text("/name") == scripts::OVERHEARD => {
            // The browser does not tell which tab a person has chosen, but their input does.
            let has_switched = state.front != tab && !heard.prompted;
            heard.inputs.extend(has_switched.then_some(Input::Did(Action::SwitchTab { index })));
            heard.take_in(serde_json::from_str(event.text("/payload")).ok()?);
            state.traffic.prompted |= heard.prompted;
            has_switched.then(|| show(cdp, state, tab))
        }
        "Page.javascriptDialogClosed" => {
            let accept = event.params["result"] == true;
            let is_prompt = dialog?.kind == DialogKind::Prompt;
            let text = (accept && is_prompt).then(|| Text::plain(event.text("/userInput")));
            heard.inputs.push(Input::Did(Action::AnswerDialog { accept, text }));
            heard.prompted = true;
            Some(())
        }
        _ => None,
    }
}

fn on_the_image(mut input: Input, Scale(scale): Scale) -> Input {
    match &mut input {
        Input::Move(at) | Input::Down { at, .. } | Input::Up(at) | Input::Wheel { at, .. } => {
            *at = Point::new(at.x * scale, at.y * scale)
        }
        Input::Edit(field, _) => field.bounds = field.bounds.map(|bounds| bounds.scaled(scale)),
        Input::Key(_) | Input::Did(_) => {}
    }
    input
}

#[async_trait]
impl Watched for Browser {
    async fn overhear(&mut self) -> Result<Vec<Input>> {
        // The last input before the browser was closed still counts.
        let page = self.page().ok();
        let history = match &page {
            Some(page) => page.call("Page.getNavigationHistory", json!({})).await.unwrap_or_default(),
            None => Value::Null,
        };
        let (mut inputs, is_at_rest) = (Vec::new(), !self.has_work());
        self.state.send_modify(|state| {
            let Some(heard) = &mut state.overheard else { return };
            page.iter().for_each(|page| _ = heard.follow_history(&page.tab.id, &history));
            inputs = std::mem::take(&mut heard.inputs);
            heard.prompted &= !is_at_rest || inputs.iter().any(prompts);
        });
        Ok(inputs.into_iter().map(|input| on_the_image(input, self.picture.scale)).collect())
    }

    async fn transcribe(&mut self) -> Result<Transcript> {
        let (page, scale) = (self.page()?, self.picture.scale);
        let Written { words, values } =
            page.if_it_answers(page.ask("handeye.transcript()")).await?.unwrap_or_default();
        Ok(Transcript {
            words: scale.words_to_image(words),
            values: values.into_iter().map(|(at, value)| (scale.box_to_image(at), value)).collect(),
        })
    }
}

impl Browser {
    pub(super) async fn hear_the_stop_key(&self) -> Result<bool> {
        const QUESTION: &str = "handeye.stopKeyWasTapped()";
        let page = self.page()?;
        let asking = async { tokio::join!(page.ask::<bool>(QUESTION), page.ask_frames::<bool>(QUESTION)) };
        Ok(page
            .unless_leaving(asking)
            .await
            .is_some_and(|(top, frames)| top == Ok(true) || frames.contains(&true)))
    }
}
