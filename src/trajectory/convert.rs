//! From the domain's types to the stored ones. All content is scrubbed here, and none of the format's own words.

use std::borrow::Cow;

use image::RgbImage;
use serde_json::{Value as Json, json};

use super::names::{AUTHORS, RISKS, SOURCES, name_in, name_of};
use super::{format as stored, images};
use crate::domain::{
    Action, Button, Candidate, Declared, Effect, Element, Expect, Fact, Intent, Modifier, Part, Plan, Point,
    Rect, Role, Ruling, Screen, Secrets, State, Text, Then, Verdict, Window,
};
use crate::llm::Usage;
use crate::task;

impl stored::Tokens {
    pub(crate) fn of(Usage { input, cached, output, estimated }: Usage) -> Self {
        Self { input, cached, output, estimated }
    }
}

pub struct Scrubber(pub Secrets);

impl Scrubber {
    pub fn text(&self, text: &str) -> String {
        self.0.scrub(text)
    }

    pub fn window(&self, window: &Window) -> stored::Window {
        let (role, owner) = match window.role {
            Role::Ordinary => ("ordinary", None),
            Role::Dialog { modal, owner } => (if modal { "modal" } else { "dialog" }, owner),
            Role::Popup => ("popup", None),
            Role::Panel => ("panel", None),
        };
        stored::Window {
            id: window.id.0,
            title: self.text(&window.title),
            program: self.text(&window.program.name),
            bounds: window.bounds.rounded(),
            client: window.client.rounded(),
            active: window.active,
            role: role.into(),
            owner: owner.map(|owner| owner.0),
        }
    }

    pub fn controls(&self, declared: &[Declared]) -> Vec<stored::Control> {
        let control = |Declared { role, names, bounds }: &Declared| stored::Control {
            role: role.clone(),
            names: self.texts(names),
            bounds: bounds.rounded(),
        };
        declared.iter().map(control).collect()
    }

    pub fn texts(&self, texts: &[String]) -> Vec<String> {
        texts.iter().map(|text| self.text(text)).collect()
    }

    pub fn answer(&self, answer: &Json) -> Json {
        match answer {
            Json::String(text) => self.text(text).into(),
            Json::Array(items) => items.iter().map(|item| self.answer(item)).collect(),
            Json::Object(fields) => {
                fields.iter().map(|(key, value)| (self.text(key), self.answer(value))).collect()
            }
            Json::Number(number) if self.finds_secret(&number.to_string()) => {
                self.text(&number.to_string()).into()
            }
            other => other.clone(),
        }
    }

    pub fn finds_secret(&self, text: &str) -> bool {
        self.text(text) != text
    }

    /// The screenshot with paint over `masks`, and over every element that reads as a secret.
    pub fn picture<'a>(&self, image: &'a RgbImage, screen: &Screen, masks: &[Rect]) -> Cow<'a, RgbImage> {
        let showing = screen.elements.iter().filter(|element| self.finds_secret(&element.text));
        images::painted(
            image,
            showing.map(|element| element.bounds.grown(2.0, 2.0)).chain(masks.iter().copied()),
        )
    }

    pub fn plan(&self, plan: &Plan) -> stored::Plan {
        stored::Plan {
            intents: self.intents(&plan.intents),
            constraints: self.texts(&plan.constraints),
            background: self.texts(&plan.background),
            unclear: self.texts(&plan.unclear),
            parts: plan
                .parts
                .iter()
                .map(|Part { words, orders, reads, is_in_words, is_a_goal, known, field, .. }| stored::Part {
                    words: self.text(words),
                    orders: self.text(orders),
                    reads: *reads,
                    is_in_words: *is_in_words,
                    is_a_goal: *is_a_goal,
                    known: *known,
                    field: field.as_deref().map(|field| self.text(field)),
                })
                .collect(),
        }
    }

    pub fn intents(&self, intents: &[Intent]) -> Vec<stored::Intent> {
        // Before they are written as steps, whose escapes would hide a secret from the scrubbing.
        let intents: Vec<Intent> = intents.iter().map(|intent| self.intent(intent.clone())).collect();
        let steps = task::to_steps(&intents);
        let store = |(index, intent): (usize, Intent)| stored::Intent {
            said: intent.said,
            step: steps[index].clone(),
            part: intent.part,
            author: name_in(&AUTHORS, intent.author),
        };
        intents.into_iter().enumerate().map(store).collect()
    }

    fn intent(&self, mut intent: Intent) -> Intent {
        intent.texts_mut().into_iter().for_each(|text| *text = self.text(text));
        intent
    }

    /// Under a mask, even a misreading would give most of a secret away.
    pub fn element(&self, element: &Element, masks: &[Rect]) -> stored::Element {
        let masked = masks.iter().any(|mask| element.bounds.share_inside(*mask) > 0.5);
        let State { checked, disabled, hint, heading, .. } = element.state;
        let states = [("checked", checked), ("disabled", disabled), ("hint", hint), ("heading", heading)];
        let scrubbed = |text: &Option<String>| text.as_deref().map(|text| self.text(text));
        stored::Element {
            id: element.id,
            kind: element.kind.name().to_owned(),
            bounds: element.bounds.rounded(),
            text: if masked && !element.text.is_empty() {
                "•••".to_owned()
            } else {
                self.text(&element.text)
            },
            state: states.into_iter().filter(|(_, holds)| *holds).map(|(name, _)| name.to_owned()).collect(),
            icon: self.texts(&element.icon),
            label: scrubbed(&element.label),
            column: scrubbed(&element.column),
            row: element.row,
            group: scrubbed(&element.group),
            confidence: score(element.confidence),
        }
    }

    pub fn candidate(&self, candidate: &Candidate) -> stored::Candidate {
        stored::Candidate {
            intent: candidate.intent,
            source: name_in(&SOURCES, candidate.source),
            purpose: name_of(candidate.purpose),
            summary: self.text(&candidate.summary),
            aim: candidate.aim.as_ref().map(|aim| stored::Aim {
                element: aim.element,
                bounds: aim.bounds.rounded(),
                description: self.text(&aim.description),
                score: score(aim.score),
            }),
            actions: candidate.actions.iter().map(|action| self.action(action)).collect(),
            risk: name_in(&RISKS, candidate.risk),
            expect: match &candidate.expect {
                Expect::Nothing => Json::Null,
                Expect::Change => json!({ "change": true }),
                Expect::Movement => json!({ "movement": true }),
                Expect::Reads { value, .. } => json!({ "reads": self.text(&value.to_string()) }),
                Expect::Checked { wanted, .. } => json!({ "checked": wanted }),
                Expect::Restyled { .. } => json!({ "restyled": true }),
            },
            completes: candidate.completes,
            fact: candidate.fact.as_ref().map(|fact| self.fact(fact)),
            trust: score(candidate.trust),
            bar: candidate.bar(),
            proposal: candidate.proposal.as_ref().map(|proposal| stored::Proposal {
                thought: self.text(&proposal.thought),
                intents: self.intents(&proposal.intents),
                notes: proposal.notes.iter().map(|fact| self.fact(fact)).collect(),
                dropped: self.texts(&proposal.dropped),
                fold: proposal.fold.as_deref().map(|fold| self.text(fold)),
                evidence: self.texts(&proposal.evidence),
                then: match proposal.then {
                    Then::Look => "look",
                    Then::Finish => "done",
                    Then::End(..) => "stop",
                }
                .to_owned(),
                votes: proposal.votes,
            }),
        }
    }

    fn fact(&self, fact: &Fact) -> stored::Fact {
        stored::Fact {
            key: self.text(&fact.key),
            value: self.text(&fact.value),
            step: fact.step,
            bounds: fact.bounds.rounded(),
        }
    }

    pub fn ruling(&self, ruling: &Ruling) -> stored::Ruling {
        let verdict = match ruling.verdict {
            Verdict::Allow => "allow",
            Verdict::Ask => "ask",
            Verdict::Deny => "deny",
        };
        stored::Ruling { verdict: verdict.to_owned(), reason: self.text(&ruling.reason) }
    }

    fn action(&self, action: &Action) -> Json {
        let point = |point: &Point| [point.x, point.y].map(|pixels| pixels.round() as i32);
        let typed = |text: &Text| self.text(&text.to_string());
        match action {
            Action::Click { at, button, count, holding } => {
                let button = match button {
                    Button::Left => "left",
                    Button::Right => "right",
                };
                let holding: Vec<&str> = holding.iter().map(modifier).collect();
                json!({ "do": "click", "at": point(at), "button": button, "count": count, "holding": holding })
            }
            Action::Hover { at } => json!({ "do": "hover", "at": point(at) }),
            Action::Drag { from, to } => json!({ "do": "drag", "at": point(from), "to": point(to) }),
            Action::Scroll { at, right, down } => {
                json!({ "do": "scroll", "at": point(at), "by": point(&Point::new(*right, *down)) })
            }
            Action::Type { text } => {
                json!({ "do": "type", "text": typed(text), "secret": text.has_secret() })
            }
            Action::Press { chord } => json!({ "do": "press", "key": chord.to_string() }),
            Action::Navigate { url } => json!({ "do": "navigate", "url": self.text(url) }),
            Action::Back => json!({ "do": "back" }),
            Action::SwitchTab { index } => json!({ "do": "switch_tab", "index": index }),
            Action::CloseTab => json!({ "do": "close_tab" }),
            Action::AnswerDialog { accept, text } => {
                json!({ "do": "answer_dialog", "accept": accept, "text": text.as_ref().map(typed) })
            }
            Action::ChooseFile { path } => {
                json!({ "do": "choose_file", "path": self.text(&path.to_string_lossy()) })
            }
            Action::Wait { time } => json!({ "do": "wait", "seconds": time.as_secs_f64() }),
        }
    }

    pub fn effect(&self, effect: &Effect) -> stored::Effect {
        match effect {
            Effect::Seen(text) => stored::Effect::Seen(self.text(text)),
            Effect::Missing(text) => stored::Effect::Missing(self.text(text)),
            Effect::Rejected(text) => stored::Effect::Rejected(self.text(text)),
        }
    }
}

fn modifier(modifier: &Modifier) -> &'static str {
    match modifier {
        Modifier::Control => "control",
        Modifier::Shift => "shift",
        Modifier::Alt => "alt",
        Modifier::Meta => "meta",
    }
}

/// JSON has no NaN, and a line with one would not read back.
fn score(score: f32) -> f32 {
    if score.is_finite() { (score * 1e4).round() / 1e4 } else { 0.0 }
}
